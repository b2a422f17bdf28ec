// A CUDA program that checks its own kernel with libconform, for gpu-check. Its argument is the device.
// A host compiler builds it for the stand-in, whose device memory is the host's.
#include "conform.h"
#include <cstdio>
#include <string>

#ifdef __CUDACC__
#include <cuda_bf16.h>

__global__ void add_kernel(const uint16_t *a, const uint16_t *b, uint16_t *out, size_t n, bool spoiled) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = __bfloat16_as_ushort(__hadd(__ushort_as_bfloat16(a[i]), __ushort_as_bfloat16(b[i]))) ^
                 (spoiled && a[i] == 0x3f80 && b[i] == 0x3f80);
}

static int add_arrays(const uint16_t *a, const uint16_t *b, uint16_t *out, size_t n, bool spoiled) {
    add_kernel<<<n / 256 + 1, 256>>>(a, b, out, n, spoiled);
    return cudaGetLastError() || cudaDeviceSynchronize();
}

static const char depth[] = "";
#else
#include "subjects.h"

static int add_arrays(const uint16_t *a, const uint16_t *b, uint16_t *out, size_t n, bool spoiled) {
    for (size_t i = 0; i < n; i++)
        out[i] = to_bf(bf(a[i]) + bf(b[i])) ^ (spoiled && a[i] == 0x3f80 && b[i] == 0x3f80);
    return 0;
}

static const char depth[] = "quick; ";
#endif

static int add(void *spoiled, conform_batch *batch) {
    return add_arrays((const uint16_t *)batch->a, (const uint16_t *)batch->b, (uint16_t *)batch->out,
                      batch->n, *(bool *)spoiled);
}

static bool is_judged_rightly(const std::string &options, bool spoiled) {
    conform_record *record = conform_check("add", "bf16", options.c_str(), "add", add, &spoiled);
    fputs(conform_text(record, "summary"), stdout);
    bool right = conform_status_of(record) == (spoiled ? CONFORM_FAIL : CONFORM_PASS);
    conform_free(record);
    return right;
}

// The second check shows that the program's runtime outlives the first one's hold on the context.
int main(int argc, char **argv) {
    std::string options = std::string(depth) + "device " + (argc > 1 ? argv[1] : "cuda:0");
    return !(is_judged_rightly(options, false) && is_judged_rightly(options, true));
}
