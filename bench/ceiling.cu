// The least that a check of all 2^32 bf16 additions can do with subject and screen in separate kernels. It
// tries chunks that fit the second-level cache and chunks that do not, and gives each the best of five.
// Usage: nvcc -O3 -arch=native bench/ceiling.cu -o ceiling && ./ceiling
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda_bf16.h>

enum { THREADS = 256, GROUP = 8, LARGEST_CHUNK_BITS = 29 };

struct alignas(16) group {
    uint16_t sums[GROUP];
};

__global__ void add(uint32_t first, group *groups) {
    uint32_t thread = blockIdx.x * THREADS + threadIdx.x, pair = first + thread * GROUP;
    group made;
    for (int k = 0; k < GROUP; k++)
        made.sums[k] =
            __bfloat16_as_ushort(__hadd(__ushort_as_bfloat16(pair >> 16), __ushort_as_bfloat16(pair + k)));
    groups[thread] = made;
}

// binary32 has over twice bf16's precision, so rounding its sum again is right.
__global__ void screen(uint32_t first, const group *groups, unsigned *mismatches) {
    uint32_t thread = blockIdx.x * THREADS + threadIdx.x, pair = first + thread * GROUP, wrong = 0;
    group got = groups[thread];
    for (int k = 0; k < GROUP; k++) {
        float sum = __uint_as_float(pair & 0xffff0000) + __uint_as_float((pair + k) << 16);
        uint32_t bits = __float_as_uint(sum);
        wrong |= got.sums[k] ^ (sum != sum ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
    }
    if (wrong)
        atomicAdd(mismatches, 1);
}

static void must(cudaError_t status) {
    if (status) {
        fprintf(stderr, "ceiling: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

static double sweep_milliseconds(int chunk_bits, group *groups, unsigned *mismatches) {
    unsigned blocks = (1u << chunk_bits) / (THREADS * GROUP);
    must(cudaDeviceSynchronize());
    auto began = std::chrono::steady_clock::now();
    for (uint64_t first = 0; !(first >> 32); first += 1u << chunk_bits) {
        add<<<blocks, THREADS>>>((uint32_t)first, groups);
        screen<<<blocks, THREADS>>>((uint32_t)first, groups, mismatches);
    }
    must(cudaGetLastError());
    must(cudaDeviceSynchronize());
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count();
}

int main() {
    group *groups = nullptr;
    unsigned *mismatches = nullptr, found = 0;
    must(cudaMalloc(&groups, sizeof(uint16_t) << LARGEST_CHUNK_BITS));
    must(cudaMalloc(&mismatches, sizeof found));
    must(cudaMemset(mismatches, 0, sizeof found));
    for (int chunk_bits : {23, 24, (int)LARGEST_CHUNK_BITS}) {
        double best = INFINITY;
        for (int run = 0; run < 5; run++)
            best = fmin(best, sweep_milliseconds(chunk_bits, groups, mismatches));
        printf("split, in chunks of 2^%d: %.3f ms\n", chunk_bits, best);
    }
    must(cudaMemcpy(&found, mismatches, sizeof found, cudaMemcpyDeviceToHost));
    printf("%u mismatches\n", found);
    return found != 0;
}
