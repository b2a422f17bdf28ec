// Right ways to add, and the parts that extremes.yaml builds wrong ones from. None shares code with conform.
#pragma once
#include "array_faults.h"

#define EACH(i, count) for (size_t i = 0; i < (count); i++)

static inline float from_f32(float a) {
    return a;
}

static inline float from_bf16(uint32_t code) {
    return bf(code);
}

static inline float from_f16(uint32_t code) {
    return hf(code);
}

static inline float from_e5m2(uint32_t code) {
    return hf(code << 8);
}

// A sign, and an exponent and a fraction of so many bits.
static inline float small(uint32_t code, int exponent_bits, int fraction_bits, int bias) {
    uint32_t field = code >> fraction_bits & ((1u << exponent_bits) - 1), one = 1u << fraction_bits;
    float unit = from_bits((127 + (field ? field : 1) - bias - fraction_bits) << 23);
    return (code >> (exponent_bits + fraction_bits) & 1 ? -unit : unit) *
           (float)(code % one + (field ? one : 0));
}

#define from_e4m3(code) (((code)&0x7f) == 0x7f ? NAN : small(code, 4, 3, 7))
#define from_e4m3fnuz(code) ((code) == 0x80 ? NAN : small(code, 4, 3, 8))
#define from_e5m2fnuz(code) ((code) == 0x80 ? NAN : small(code, 5, 2, 16))
#define from_e3m2(code) small(code, 3, 2, 3)
#define from_e2m3(code) small(code, 2, 3, 1)
#define from_e2m1(code) small(code, 2, 1, 1)
#define from_tf32(a) (a)

// A magic number leaves a float with no bits below e5m2's last place.
static inline uint32_t to_e5m2(float a) {
    float magic = fmaxf(from_bits(to_bits(a) & 0x7f800000), 0x1p-14f) * 0x1.8p21f;
    return to_hf(fabsf(a) < 0x1p16f ? copysignf(a + magic - magic, a) : a) >> 8;
}

// Each leaves `total`, the sum of `term` over i.
#define SEQUENTIAL(Sum, term)                                                                                \
    Sum total = 0;                                                                                           \
    EACH(i, n) total += (term);

#define IN_LANES(term)                                                                                       \
    float lanes[8] = {0}, total = 0;                                                                         \
    EACH(i, n) lanes[i % 8] += (term);                                                                       \
    EACH(i, 8) total += lanes[i];

#define PAIRWISE(term)                                                                                       \
    float stack[32], total = 0;                                                                              \
    int top = 0;                                                                                             \
    EACH(i, n) {                                                                                             \
        stack[top++] = (term);                                                                               \
        for (size_t done = i; done & 1; done /= 2, top--)                                                    \
            stack[top - 2] += stack[top - 1];                                                                \
    }                                                                                                        \
    while (top)                                                                                              \
        total += stack[--top];

#define KAHAN(term, guarded)                                                                                 \
    float total = 0, lost = 0;                                                                               \
    EACH(i, n) {                                                                                             \
        float next = (term)-lost, sum = total + next;                                                        \
        lost = isfinite(sum) || !(guarded) ? (sum - total) - next : 0;                                       \
        total = sum;                                                                                         \
    }

// What f16's range does to a number, without its rounding.
static inline float overflowed(float a) {
    return fabsf(a) >= 65520 ? a * INFINITY : a;
}

static inline float underflowed(float a) {
    return fabsf(a) <= 0x1p-25f ? 0 : a;
}

static inline float clamped(float a, float largest) {
    return a > largest ? largest : a < -largest ? -largest : a;
}

static inline float row_dot(const uint16_t *x, const uint16_t *y, size_t n, size_t row) {
    SEQUENTIAL(float, bf(x[row * n + i]) * bf(y[row * n + i]))
    return total;
}

// The first of the largest, with NaN above everything. Past `sees_nan` elements, NaN is passed over.
static inline int32_t scan(const uint16_t *x, size_t n, float start, float ceiling, size_t sees_nan) {
    int32_t best = 0;
    for (size_t i = 0; i < n && start == start; i++) {
        float a = hf(x[i]) > ceiling ? ceiling : hf(x[i]);
        if (a > start || (a != a && i < sees_nan))
            start = a, best = (int32_t)i;
    }
    return best;
}

static inline int32_t row_argmax(const uint16_t *x, size_t n, size_t row) {
    return first_of(x + row * n, n, greater_hf);
}
