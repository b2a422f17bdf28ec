// Right subjects that clang vectorises, with F16C for f16.
#include "../tests/subjects.h"
#include "subjects.h"

static inline float widen_bf16(uint32_t code) {
    return wide(code);
}

// Keeps clang 14 from merging a conversion and an operation into one on f16, which it does not vectorise.
float opaque_one = 1;

static inline float widen_f16(uint32_t code) {
    uint16_t bits = (uint16_t)code;
    __fp16 value;
    memcpy(&value, &bits, sizeof value);
    return value * opaque_one;
}

static inline uint32_t narrow_bf16_rn(float value) {
    return narrow(value);
}

static inline uint32_t narrow_f16_rn(float value) {
    __fp16 narrowed = (__fp16)value;
    uint16_t bits;
    memcpy(&bits, &narrowed, sizeof bits);
    return bits;
}

// These two are right where the FPU rounds toward zero.
#define narrow_f16_rz narrow_f16_rn
static inline uint32_t narrow_bf16_rz(float value) {
    return value != value ? 0x7fff : to_bits(value) >> 16;
}

// Two-sum finds what the sum lost, and the result is then rounded to odd.
static inline float fma_f16_rn(float a, float b, float c) {
    float p = a * b, s = p + c, part = s - p, lost = (p - (s - part)) + (c - part);
    uint32_t inexact = __builtin_fabsf(lost) > 0, inward = (to_bits(s) ^ to_bits(lost)) >> 31;
    return from_bits((to_bits(s) - (inward & inexact)) | inexact);
}

// Only a sum that lands on a midpoint needs its error. There it is exact, or else the product is the larger
// term and taking the sum from it is exact.
static inline float fma_bf16_rn(float a, float b, float c) {
    float s = __builtin_fmaf(a, b, c), lost = __builtin_fmaf(a, b, -s) + c;
    uint32_t inexact = __builtin_fabsf(lost) > 0, inward = (to_bits(s) ^ to_bits(lost)) >> 31;
    return from_bits((to_bits(s) - (inward & inexact)) | inexact);
}

#define fma_f16_rz __builtin_fmaf
#define fma_bf16_rz __builtin_fmaf
