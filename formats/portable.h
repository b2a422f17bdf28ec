// Headers that include this one are compiled twice: as C for the CPU and as C++ for GPUs.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define PORTABLE static __device__ __forceinline__
#define leading_zeros(x) __clz((int)(x))
#define fused_f32 fmaf
#else
#define PORTABLE static inline __attribute__((always_inline))
#define leading_zeros(x) __builtin_clz(x)
#define fused_f32 __builtin_fmaf
#endif

#define BIT_CAST(name, To, From)                                                                             \
    PORTABLE To name(From from) {                                                                            \
        To to;                                                                                               \
        memcpy(&to, &from, sizeof to);                                                                       \
        return to;                                                                                           \
    }
BIT_CAST(f32_of, float, uint32_t)
BIT_CAST(f64_of, double, uint64_t)
BIT_CAST(f32_bits, uint32_t, float)
BIT_CAST(f64_bits, uint64_t, double)

PORTABLE int32_t smaller(int32_t a, int32_t b) {
    return a < b ? a : b;
}

PORTABLE int32_t larger(int32_t a, int32_t b) {
    return a > b ? a : b;
}
