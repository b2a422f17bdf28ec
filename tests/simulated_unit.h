// A matrix unit on bf16, in integers, with the parameters BLOCK, BITS, NEAREST and FLUSH. It shares no code
// with conform's model.
#pragma once
#include "subjects.h"

struct term {
    int64_t significand; // with 23 fraction bits
    int exponent;
};

static inline struct term term_of(uint32_t bits) {
    int field = (int)(bits >> 23 & 255);
    int64_t size = field ? (bits & 0x7fffff) | 0x800000 : FLUSH ? 0 : bits & 0x7fffff;
    return (struct term){bits >> 31 ? -size : size, (field ? field : 1) - 127};
}

static inline float one_block(const uint16_t *x, const uint16_t *y, size_t n, float sum) {
    struct term terms[BLOCK + 1] = {term_of(to_bits(sum))};
    int top = terms[0].significand ? terms[0].exponent : -400;
    double special = isfinite(sum) ? 0 : sum;
    for (size_t i = 0; i < n; i++) {
        struct term a = term_of((uint32_t)x[i] << 16), b = term_of((uint32_t)y[i] << 16);
        terms[i + 1] = (struct term){a.significand * b.significand / (1 << 23), a.exponent + b.exponent};
        top = terms[i + 1].significand && terms[i + 1].exponent > top ? terms[i + 1].exponent : top;
        special += a.exponent > 127 || b.exponent > 127 ? (double)bf(x[i]) * bf(y[i]) : 0;
    }
    int64_t total = 0;
    for (size_t i = 0; i <= n; i++) {
        int shift = top - terms[i].exponent + 43 - BITS;
        total += shift > 60 || !terms[i].significand
                     ? 0
                     : terms[i].significand * (1 << 20) / ((int64_t)1 << shift);
    }
    int binade = ilogb((double)(total ? total : 1)) + top - BITS,
        last = (binade < -126 ? -126 : binade) - (BITS < 23 ? BITS : 23);
    double places = total ? ldexp((double)total, top - BITS - last) : 0;
    float result = (float)ldexp(NEAREST ? rint(places) : trunc(places), total ? last : 0);
    return special != 0 ? (float)special : FLUSH && fabsf(result) < 0x1p-126f ? 0 : result;
}

static inline void unit_dot(const uint16_t *x, const uint16_t *y, size_t n, float *out) {
    for (size_t i = 0; i < n; i += BLOCK)
        *out = one_block(x + i, y + i, n - i < BLOCK ? n - i : BLOCK, *out);
}
