// Operations evaluated in binary32 or binary64, and delivered as binary32.
//
// Rounding to odd (truncate, then set the last bit if anything was lost) keeps a value on the same side of
// every number with a zero last bit. So a result rounded to odd in 24 bits rounds to 22 bits or fewer, in any
// mode, as the true result does, and its spare bits are the residual.
#pragma once
#include "checks/screen/rules.h"
#include "enumerators/input_kinds.h"

static const uint32_t F32_SIGN = 0x80000000u, F32_INFINITY = 0x7f800000u, F32_MIN_NORMAL = 0x00800000u;

// What to add to a format's exponent field, in place, to get binary32's. Zero for bf16.
PORTABLE uint32_t rebias(struct encoding format) {
    return (uint32_t)(127 - exponent_bias(format)) << 23;
}

PORTABLE float widen(struct encoding format, uint64_t bits) {
    uint32_t top = (uint32_t)bits << (32 - format.width);
    if (!rebias(format))
        return f32_of(top);
    uint32_t shifted = (top & ~F32_SIGN) >> (32 - format.width - spare_bits(format));
    uint32_t normal = shifted + rebias(format), infinity = (uint32_t)infinity_code(format)
                                                           << spare_bits(format);
    // A subnormal is the normal number with the same fraction in the lowest binade, less the hidden bit.
    uint32_t subnormal = f32_bits(f32_of(normal + F32_MIN_NORMAL) - f32_of(rebias(format) + F32_MIN_NORMAL));
    uint32_t magnitude = (int32_t)shifted < (int32_t)F32_MIN_NORMAL ? subnormal : normal;
    return f32_of(magnitude | ((int32_t)shifted >= (int32_t)infinity ? F32_INFINITY : 0) | (top & F32_SIGN));
}

struct wide {
    uint32_t nearest, odd;
    uint32_t beyond; // 1 for a finite result of 2^128 or more; `odd` is then binary32's largest, or infinity
};

PORTABLE struct wide exactly(uint32_t bits) {
    struct wide w = {bits, bits, 0};
    return w;
}

PORTABLE double f64_magnitude(double x) {
    return f64_of(f64_bits(x) << 1 >> 1);
}

// The conversion only proposes a neighbour: which side it fell on, and whether it was exact, is checked.
PORTABLE struct wide from_f64(double x) {
    float nearest = (float)x;
    double size = f64_magnitude(x), rounded = f64_magnitude(nearest);
    uint32_t above = rounded > size, below = rounded < size, large = size >= 0x1p128;
    struct wide w = {f32_bits(nearest), (f32_bits(nearest) - above) | above | below, large & above};
    return w;
}

// An exact zero sum is -0 when rounding down and +0 otherwise. Negating the terms and the sum gives the
// former.
PORTABLE float flipped(float x, uint32_t flip) {
    return f32_of(f32_bits(x) ^ flip);
}

// Knuth's two-sum gives the rounding error exactly. It is NaN when the sum is not finite.
PORTABLE struct wide sum(float a, float b, uint32_t flip) {
    a = flipped(a, flip);
    b = flipped(b, flip);
    float s = a + b, b_part = s - a, error = (a - (s - b_part)) + (b - b_part);
    uint32_t bits = f32_bits(s) ^ flip, inward = (f32_bits(s) ^ f32_bits(error)) >> 31;
    uint32_t inexact = f32_of(f32_bits(error) & ~F32_SIGN) > 0 ? 1 : 0;
    int32_t largest = larger((int32_t)(f32_bits(a) & ~F32_SIGN), (int32_t)(f32_bits(b) & ~F32_SIGN));
    uint32_t beyond = (((bits & ~F32_SIGN) == F32_INFINITY) & (largest < (int32_t)F32_INFINITY)) ? 1 : 0;
    struct wide w = {bits, (bits - (inward & inexact)) | inexact, beyond};
    return w;
}

// The product is exact in binary64. The sum need not be (bf16 terms lie up to 2^389 apart), so it is rounded
// to odd there too.
PORTABLE struct wide fused(float a, float b, float c, uint32_t flip) {
    double p = (double)flipped(a, flip) * b, q = flipped(c, flip);
    double s = p + q, q_part = s - p, error = (p - (s - q_part)) + (q - q_part);
    uint64_t bits = f64_bits(s), inward = (bits ^ f64_bits(error)) >> 63;
    uint64_t odd = f64_magnitude(error) > 0 ? (bits - inward) | 1 : bits;
    return from_f64(f64_of(odd ^ (uint64_t)flip << 32));
}

// Codes of numbers compare as these integers do, with -0 just below +0.
PORTABLE int16_t order_key(struct encoding format, uint16_t code) {
    int16_t top = (int16_t)(code << (16 - format.width));
    return (int16_t)(top < 0 ? top ^ 0x7fff : top);
}

PORTABLE int16_t magnitude_of(struct encoding format, uint16_t code) {
    return (int16_t)(code & (uint16_t)nan_code(format));
}

PORTABLE bool code_is_nan(struct encoding format, uint16_t code) {
    return magnitude_of(format, code) > (int16_t)infinity_code(format);
}

PORTABLE uint16_t extreme(struct rules r, uint16_t a, uint16_t b) {
    uint16_t chosen = (order_key(r.format, a) > order_key(r.format, b)) == (r.screen == SCREEN_MAX) ? a : b;
    uint16_t kept = (uint16_t)(r.keeps_nan * nan_code(r.format));
    chosen = code_is_nan(r.format, b) ? a | kept : chosen;
    return code_is_nan(r.format, a) ? b | kept : chosen;
}

// From 2^53 up, rounding an integer to odd at its twelfth bit leaves 43 to 53 bits, which binary64 holds.
PORTABLE double from_long_magnitude(uint64_t n) {
    uint64_t odd = n >> 53 ? (n | ((n & 0x7ff) + 0x7ff)) & ~(uint64_t)0x7ff : n;
    return (double)odd;
}

PORTABLE double from_long(uint64_t n) {
    return f64_of(f64_bits(from_long_magnitude((int64_t)n < 0 ? 0 - n : n)) | n >> 63 << 63);
}

PORTABLE struct wide evaluate(struct rules r, struct operands x) {
    float a = widen(r.format, x.a), b = widen(r.format, x.b);
    switch (r.screen) {
    case SCREEN_ADD: return sum(a, b, r.rounder.zero_flip);
    case SCREEN_SUB: return sum(a, flipped(b, F32_SIGN), r.rounder.zero_flip);
    // A product of f16 numbers is exact in binary32; one of bf16 numbers can leave its range.
    case SCREEN_MUL: return rebias(r.format) ? exactly(f32_bits(a * b)) : from_f64((double)a * b);
    // An inexact quotient of 11-bit numbers is at least 2^-36 of itself from any 25-bit number.
    case SCREEN_DIV: return from_f64((double)a / b);
    case SCREEN_FMA:
        return rebias(r.format) ? sum(a * b, widen(r.format, x.c), r.rounder.zero_flip)
                                : fused(a, b, widen(r.format, x.c), r.rounder.zero_flip);
    case SCREEN_FROM_F32: return exactly((uint32_t)x.a);
    case SCREEN_FROM_I32: return from_f64((int32_t)x.a);
    case SCREEN_FROM_U32: return from_f64((double)(int32_t)((uint32_t)x.a ^ F32_SIGN) + 0x1p31);
    case SCREEN_FROM_F64: return from_f64(f64_of(x.a));
    case SCREEN_FROM_I64: return from_f64(from_long(x.a));
    case SCREEN_FROM_U64: return from_f64(from_long_magnitude(x.a));
    default: return exactly(f32_bits(widen(r.format, extreme(r, (uint16_t)x.a, (uint16_t)x.b))));
    }
}

// From 2^24 up, rounding an integer to odd at its ninth bit leaves 17 to 24 bits, which binary32 holds.
PORTABLE uint32_t from_magnitude(uint32_t n) {
    uint32_t high = (n | ((n & 0xff) + 0xff)) >> 8;
    return n >> 24 ? f32_bits((float)(int32_t)high) + (8u << 23) : f32_bits((float)(int32_t)n);
}

// The cheapest binary32 value that rounds as the true result does. For + - * / to nearest even, that is
// binary32's own result: rounding twice is harmless from 2p + 2 bits (Figueroa; Roux).
PORTABLE uint32_t evaluate_for_rounding(struct rules r, struct operands x) {
    float a = widen(r.format, x.a), b = widen(r.format, x.b);
    uint32_t n = (uint32_t)x.a;
    if (r.screen == SCREEN_FROM_U32)
        return from_magnitude(n);
    if (r.screen == SCREEN_FROM_I32)
        return from_magnitude((int32_t)n < 0 ? 0 - n : n) | (n & F32_SIGN);
    if (r.round == ROUND_EVEN)
        switch (r.screen) {
        case SCREEN_ADD: return f32_bits(a + b);
        case SCREEN_SUB: return f32_bits(a - b);
        case SCREEN_MUL: return f32_bits(a * b);
        case SCREEN_DIV: return f32_bits(a / b);
        default: break;
        }
    struct wide w = evaluate(r, x);
    return r.screen == SCREEN_ADD || r.screen == SCREEN_SUB ? w.odd - w.beyond : w.odd;
}
