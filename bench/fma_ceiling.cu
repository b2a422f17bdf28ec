// The least that a check of bf16 fma triples can do, with subject and screen fused in one kernel. It times
// 2^40 triples with and without the screen. bench/kernels.sh counts the instructions of fma_sweep<SCREENED>.
// Usage: nvcc -O3 -arch=native bench/fma_ceiling.cu -o ceiling && ./ceiling
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cuda_bf16.h>

enum { CODES = 1 << 16, THREADS = 256, TIMED_ROWS = 256, FIRST_TIMED_ROW = 0x3f00 };
enum { BARE, SCREENED };

// Of the two binary32 neighbours, the odd one rounds to bf16 as the true result does.
static __device__ uint32_t right_answer(uint32_t a, uint32_t b, uint32_t c) {
    float x = __uint_as_float(a << 16), y = __uint_as_float(b << 16), z = __uint_as_float(c << 16);
    uint32_t below = __float_as_uint(__fmaf_rd(x, y, z)), above = __float_as_uint(__fmaf_ru(x, y, z));
    uint32_t odd = below & 1 ? below : above;
    return isnan(__uint_as_float(odd)) ? 0x7fff : (odd + 0x7fff + (odd >> 16 & 1)) >> 16;
}

// A row of blocks has one a, and a thread one b. The bare sweep adds up its results, so that they are used.
template <int MODE> __global__ void fma_sweep(uint32_t first_row, unsigned long long *total) {
    uint32_t a = first_row + blockIdx.y, b = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
#pragma unroll 16
    for (uint32_t c = 0; c < CODES; c++) {
        uint32_t got = __bfloat16_as_ushort(
            __hfma(__ushort_as_bfloat16(a), __ushort_as_bfloat16(b), __ushort_as_bfloat16(c)));
        sum += MODE == BARE ? got : got != right_answer(a, b, c);
    }
    if (MODE == BARE ? sum == 1 : sum)
        atomicAdd(total, (unsigned long long)sum);
}

static void must(cudaError_t status) {
    if (status) {
        fprintf(stderr, "ceiling: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

template <int MODE> static void time_sweep(const char *label, unsigned long long *total) {
    double best = INFINITY;
    for (int run = 0; run < 2; run++) {
        must(cudaMemset(total, 0, sizeof *total));
        must(cudaDeviceSynchronize());
        auto began = std::chrono::steady_clock::now();
        fma_sweep<MODE><<<dim3(CODES / THREADS, TIMED_ROWS), THREADS>>>(FIRST_TIMED_ROW, total);
        must(cudaGetLastError());
        must(cudaDeviceSynchronize());
        best = fmin(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
    }
    printf("%-18s %.3f s for 2^40, so %.0f s for 2^48\n", label, best, best * CODES / TIMED_ROWS);
}

int main() {
    unsigned long long *total = nullptr, mismatches = 0;
    must(cudaMalloc(&total, sizeof *total));
    time_sweep<BARE>("subject alone", total);
    time_sweep<SCREENED>("subject + screen", total);
    must(cudaMemcpy(&mismatches, total, sizeof mismatches, cudaMemcpyDeviceToHost));
    printf("%llu mismatches\n", mismatches);
    return mismatches != 0;
}
