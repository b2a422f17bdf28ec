// Right and deliberately wrong subjects, in C that every device compiles. None shares code with conform.
#pragma once
#include <math.h>
#include <stdint.h>
#include <string.h>

static inline float from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t to_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double from_bits64(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float bf(uint32_t code) {
    return from_bits(code << 16);
}

static inline uint32_t to_bf(float value) {
    uint32_t bits = to_bits(value);
    return ((int32_t)(bits & 0x7fffffff) > 0x7f800000 ? 0x7fc00000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

static inline uint32_t chop_bf(float value) {
    return value != value ? 0x7fc0 : to_bits(value) >> 16;
}

static inline uint32_t flush_bf(uint32_t code) {
    return code & 0x7f80 ? code : code & 0x8000;
}

static inline float hf(uint32_t code) {
    uint32_t field = code >> 10 & 31, fraction = code & 1023;
    float size = field ? from_bits((field == 31 ? 255 : field + 112) << 23 | fraction << 13)
                       : (float)fraction * 0x1p-24f;
    return from_bits(to_bits(size) | (code & 0x8000) << 16);
}

// Lets the FPU round: adding 2^52 last places leaves a double with no bits below that place.
static inline uint32_t round_double(double value, int fraction_bits, int bias, int chop) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint32_t sign = (uint32_t)(bits >> 48) & 0x8000, infinity = (uint32_t)(2 * bias + 1) << fraction_bits;
    int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
    if (exponent > bias)
        return value != value ? 0x7fff : sign | (infinity - (chop && exponent != 1024));
    exponent = exponent < 1 - bias ? 1 - bias : exponent;
    double places = fabs(value) * from_bits64((uint64_t)(1023 - exponent + fraction_bits) << 52);
    uint32_t whole = (uint32_t)(chop ? places : (places + 0x1p52) - 0x1p52);
    return sign | (((uint32_t)(exponent + bias - 1) << fraction_bits) + whole);
}

static inline uint32_t to_hf(double value) {
    return round_double(value, 10, 15, 0);
}

static inline uint32_t chop_hf(double value) {
    return round_double(value, 10, 15, 1);
}

static inline uint32_t double_to_bf(double value) {
    return round_double(value, 7, 127, 0);
}

// The product is exact in a double. Where the sum is not, its odd neighbour on the true side cannot be a
// false tie.
static inline uint32_t fused_bf(uint32_t a, uint32_t b, uint32_t c) {
    double product = (double)bf(a) * bf(b), term = bf(c), sum = product + term;
    double lost = fabs(product) > fabs(term) ? term - (sum - product) : product - (sum - term);
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return double_to_bf(fabs(lost) > 0 && !(bits & 1) ? nextafter(sum, copysign(0x1p1000, lost)) : sum);
}

static inline uint32_t least_hf(uint32_t a, uint32_t b) {
    return hf(a) < hf(b) || hf(b) != hf(b) || (hf(a) == hf(b) && a > b) ? a : b;
}
