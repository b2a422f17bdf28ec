// Just enough of CUDA C++ for conform's kernel text to run on the host, one thread at a time, in warps of
// one.
#pragma once
#include <cmath>
#include <cstdint>
#include <cstring>
#ifdef STANDIN_VENDOR_HEADERS
#include <cuda_bf16.h> // their host code, before __CUDACC_RTC__ would select the device's
#else
struct alignas(16) uint4 {
    unsigned x, y, z, w;
};
#endif

#undef __device__
#undef __global__
#undef __forceinline__
#undef __launch_bounds__
#define __device__
#define __global__
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...)
#define __CUDACC_RTC__

static struct { unsigned x; } threadIdx, blockIdx;
static const int warpSize = 1;
static bool trapped;

static inline int __clz(int x) {
    return x ? __builtin_clz(x) : 32;
}

static inline unsigned __shfl_xor_sync(unsigned, unsigned, int) {
    __builtin_trap(); // a warp of one has no other lane
}

static inline void __trap() {
    trapped = true;
}

static inline unsigned long long atomicAdd(unsigned long long *word, unsigned long long n) {
    return (*word += n) - n;
}

static inline unsigned long long atomicMax(unsigned long long *word, unsigned long long n) {
    unsigned long long old = *word;
    *word = old > n ? old : n;
    return old;
}

struct standin_kernel {
    size_t argument_size;
    bool (*run)(const void *argument, unsigned blocks, unsigned threads);
};

// Last thread first: a GPU promises no order, and the witnesses must not depend on one.
template <class Argument, void (*kernel)(Argument)>
static bool standin_run(const void *argument, unsigned blocks, unsigned threads) {
    for (blockIdx.x = blocks; blockIdx.x--;)
        for (threadIdx.x = threads; threadIdx.x--;)
            kernel(*static_cast<const Argument *>(argument));
    return !trapped;
}

// nvrtc.c puts this before each kernel.
#define STANDIN_KERNEL(name, Argument)                                                                       \
    extern "C" void name(Argument);                                                                          \
    extern "C" const standin_kernel standin_##name = {sizeof(Argument), standin_run<Argument, name>};
