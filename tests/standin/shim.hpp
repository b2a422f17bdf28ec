// Just enough of CUDA C++ and HIP for conform's kernel text to run on the host. The compiler's stand-in
// defines STANDIN_WAVE, and STANDIN_HIP for HIP.
#pragma once
#include "threads.hpp"
#include <cfenv>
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
#define __shared__ static

#ifdef STANDIN_HIP
#define __HIPCC_RTC__
template <class T> static inline T __shfl_xor(T value, int distance) {
#else
#define __CUDACC_RTC__
template <class T> static inline T __shfl_xor_sync(unsigned, T value, int distance) {
#endif
    return standin::from_lane(value, threadIdx.x % warpSize ^ distance);
}

static inline void __syncthreads() {
    standin::wait_at(standin::block_barrier, blockDim.x);
}

static inline int __clz(int x) {
    return x ? __builtin_clz(x) : 32;
}

// What the kernel text has as PTX. That promises no particular NaN, so this gives an awkward one.
template <int mode> __attribute__((noipa)) static uint32_t directed_fma(uint32_t a, uint32_t b, uint32_t c) {
    volatile union {
        uint32_t bits[3];
        float values[3];
    } x = {{a, b, c}};
    fesetround(mode);
    x.values[0] = std::fma(x.values[0], x.values[1], x.values[2]);
    fesetround(FE_TONEAREST);
    return std::isnan(x.values[0]) ? ~0u : x.bits[0];
}

static inline uint32_t fma_to_odd(uint32_t a, uint32_t b, uint32_t c) {
    uint32_t down = directed_fma<FE_DOWNWARD>(a, b, c);
    return down & 1 ? down : directed_fma<FE_UPWARD>(a, b, c);
}

static inline uint32_t add_half_to_even(uint32_t x) {
    return x + 0x7fff + (x >> 16 & 1);
}

static inline bool either_is_nan(uint32_t x, uint32_t y) {
    return x << 1 > 0xff000000 || y << 1 > 0xff000000;
}

static inline void __trap() {
    standin::trapped = true;
}

template <class T> static inline T atomicAdd(T *word, T n) {
    T old = *word;
    *word += n;
    return old;
}

template <class T> static inline T atomicMax(T *word, T n) {
    T old = *word;
    *word = old > n ? old : n;
    return old;
}

struct standin_kernel {
    size_t argument_size;
    bool (*run)(const void *argument, unsigned blocks, unsigned threads);
};

template <class Argument, void (*kernel)(Argument)>
static bool standin_run(const void *argument, unsigned blocks, unsigned threads) {
    standin::body = [](const void *bytes) { kernel(*static_cast<const Argument *>(bytes)); };
    standin::body_argument = argument;
    gridDim.x = blocks;
    blockDim.x = threads;
    for (blockIdx.x = blocks; blockIdx.x--;)
        standin::run_block();
    return !standin::trapped;
}

// nvrtc.c puts this before each kernel.
#define STANDIN_KERNEL(name, Argument)                                                                       \
    extern "C" void name(Argument);                                                                          \
    extern "C" const standin_kernel standin_##name = {sizeof(Argument), standin_run<Argument, name>};
