// Real numbers, decoded from and rounded to any format with integer arithmetic.
#pragma once
#include "formats/encoding.h"

enum real_class { REAL_ZERO, REAL_FINITE, REAL_INFINITE, REAL_NAN };

// When finite: significand * 2^(exponent - 63), with the significand's top bit set. A value that needs more
// than 64 bits is truncated and has its lowest bit set, which rounds to 62 bits or fewer as the value does.
struct real {
    uint64_t significand;
    int32_t exponent;
    uint8_t class;
    bool negative;
};

// Inline because a full selftest calls these some 10^11 times.
PORTABLE struct real real_decode(struct encoding e, uint64_t bits) {
    struct real x = {.negative = e.kind != KIND_UNSIGNED && (bits & sign_bit(e))};
    uint64_t integer = x.negative ? -bits & all_bits(e) : bits;
    int32_t scale = 0;
    if (e.kind == KIND_FLOAT) {
        uint64_t magnitude = bits & ~sign_bit(e);
        if (magnitude >= infinity_code(e)) {
            x.class = magnitude == infinity_code(e) ? REAL_INFINITE : REAL_NAN;
            return x;
        }
        int32_t field = larger((int32_t)(magnitude >> e.fraction_bits), 1);
        integer = magnitude - (uint64_t)(field - 1) * min_normal_code(e);
        scale = field - exponent_bias(e) - (int32_t)e.fraction_bits;
    }
    if (integer) {
        int shift = __builtin_clzll(integer);
        x.class = REAL_FINITE;
        x.significand = integer << shift;
        x.exponent = scale + 63 - shift;
    }
    return x;
}

// A finite nonzero magnitude, as the code at or below it and the part of an ulp left over (times 2^64).
// Past the largest binade it counts as just short of infinity, which rounds rightly in every mode.
struct split {
    uint64_t code, rest;
};

static const uint64_t HALF_ULP = UINT64_C(1) << 63;

PORTABLE struct split real_split(struct encoding e, struct real x) {
    int32_t field = x.exponent + exponent_bias(e);
    if (x.exponent > exponent_bias(e))
        return (struct split){infinity_code(e) - 1, UINT64_MAX};
    int32_t dropped = 63 - (int32_t)e.fraction_bits + larger(1 - field, 0);
    if (dropped >= 64)
        return (struct split){0, dropped == 64 ? x.significand : 1};
    uint64_t binades = (uint64_t)larger(field - 1, 0) * min_normal_code(e);
    return (struct split){binades + (x.significand >> dropped), x.significand << (64 - dropped)};
}

PORTABLE bool rounds_up(struct split s, bool negative, enum rounding mode) {
    switch (mode) {
    case ROUND_EVEN: return (s.rest > HALF_ULP) | ((s.rest == HALF_ULP) & (s.code & 1));
    case ROUND_AWAY: return s.rest >= HALF_ULP;
    case ROUND_DOWN: return s.rest && negative;
    case ROUND_UP: return s.rest && !negative;
    case ROUND_ODD: return s.rest && !(s.code & 1);
    default: return false;
    }
}

PORTABLE uint64_t real_round(struct encoding e, struct real x, enum rounding mode) {
    uint64_t sign = x.negative ? sign_bit(e) : 0;
    if (x.class == REAL_NAN)
        return nan_code(e);
    if (x.class != REAL_FINITE)
        return sign | (x.class == REAL_INFINITE ? infinity_code(e) : 0);
    struct split s = real_split(e, x);
    return sign | (s.code + rounds_up(s, x.negative, mode));
}

// Rounded, if it has more than 53 bits.
double real_value(struct real x);

bool is_nan(struct encoding e, uint64_t bits);
bool is_signalling(struct encoding e, uint64_t bits);
bool is_subnormal(struct encoding e, uint64_t bits);
uint64_t flush_subnormal(struct encoding e, uint64_t bits);

// Decimal text that tells the value from its neighbours.
enum { REAL_TEXT_SIZE = 32 };
void real_print(struct encoding e, uint64_t bits, char text[REAL_TEXT_SIZE]);
