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

// A format with no NaN takes its largest number for one.
PORTABLE uint64_t code_for_nan(struct encoding e) {
    return e.specials == SPECIALS_SIGN_NAN ? sign_bit(e)
           : e.specials == SPECIALS_NONE   ? largest_code(e)
                                           : (all_bits(e) & ~sign_bit(e)) >> e.padding << e.padding;
}

// Of a format that has one.
PORTABLE uint64_t code_for_infinity(struct encoding e) {
    return largest_code(e) + code_unit(e);
}

// The exponent of the lowest normal binade, and the bits that follow the leading one.
PORTABLE int32_t least_exponent(struct encoding e) {
    return (e.specials != SPECIALS_SCALE) - exponent_bias(e);
}

PORTABLE int32_t kept_fraction(struct encoding e) {
    return (int32_t)e.fraction_bits - e.padding;
}

// Inline because a full selftest calls these some 10^11 times.
PORTABLE struct real real_decode(struct encoding e, uint64_t bits) {
    struct real x = {.negative = e.kind != KIND_UNSIGNED && (bits & sign_bit(e))};
    uint64_t integer = x.negative ? -bits & all_bits(e) : bits;
    int32_t scale = 0;
    if (e.kind == KIND_FLOAT) {
        uint64_t magnitude = (bits & ~sign_bit(e)) >> e.padding << e.padding;
        if (magnitude > largest_code(e) || (e.specials == SPECIALS_SIGN_NAN && bits == sign_bit(e))) {
            x.class = has_infinity(e) && magnitude == code_for_infinity(e) ? REAL_INFINITE : REAL_NAN;
            return x;
        }
        int32_t field = larger((int32_t)(magnitude >> e.fraction_bits), e.specials != SPECIALS_SCALE);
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

PORTABLE struct real real_of_double(double value) {
    const struct encoding f64 = {KIND_FLOAT, 64, 52};
    return real_decode(f64, f64_bits(value));
}

// A finite nonzero magnitude, as the code at or below it and the part of an ulp left over (times 2^64).
// Past the largest binade it counts as just short of infinity, which rounds rightly in every mode.
struct split {
    uint64_t code, rest;
};

static const uint64_t HALF_ULP = UINT64_C(1) << 63;

PORTABLE uint64_t shifted_to_odd(uint64_t bits, int32_t shift) {
    shift = smaller(shift, 63);
    return bits >> shift | (bits << 1 << (63 - shift) != 0);
}

PORTABLE struct split real_split(struct encoding e, struct real x) {
    const struct split past = {largest_code(e), UINT64_MAX};
    int32_t field = x.exponent + exponent_bias(e);
    if (field >= 1 << exponent_bits(e))
        return past;
    struct split s = {(uint64_t)larger(field, 0), field < 0 ? 0 : x.significand << 1};
    if (e.specials != SPECIALS_SCALE) {
        int32_t dropped = 63 - kept_fraction(e) + larger(1 - field, 0);
        if (dropped >= 64)
            return (struct split){0, shifted_to_odd(x.significand, dropped - 64)};
        uint64_t binades = (uint64_t)larger(field - 1, 0) * min_normal_code(e);
        s = (struct split){binades + (x.significand >> dropped << e.padding),
                           x.significand << (64 - dropped)};
    }
    return s.code > past.code ? past : s;
}

PORTABLE bool rounds_up(struct encoding e, struct split s, bool negative, enum rounding mode) {
    bool odd = s.code & code_unit(e);
    switch (mode) {
    case ROUND_EVEN: return (s.rest > HALF_ULP) | ((s.rest == HALF_ULP) & odd);
    case ROUND_AWAY: return s.rest >= HALF_ULP;
    case ROUND_DOWN: return s.rest && negative;
    case ROUND_UP: return s.rest && !negative;
    case ROUND_ODD: return s.rest && !odd && s.code < largest_code(e);
    default: return false;
    }
}

// Overflow is judged after rounding. It gives infinity, or else NaN, or else the largest number. Saturation
// gives the largest number, but the FNUZ formats still take an infinite input to NaN. A scale has no sign, so
// it takes the size. In other formats with no sign, a negative number gives NaN, or zero where they saturate.
PORTABLE uint64_t real_round_or_saturate(struct encoding e, struct real x, enum rounding mode,
                                         bool saturate) {
    uint64_t sign = x.negative ? sign_bit(e) : 0, code = x.class == REAL_INFINITE ? UINT64_MAX : 0;
    bool sign_is_nan = e.specials == SPECIALS_SIGN_NAN;
    if (x.class == REAL_NAN)
        return code_for_nan(e);
    if (e.no_sign && x.negative && x.class != REAL_ZERO)
        return saturate || e.specials == SPECIALS_NONE ? 0 : code_for_nan(e);
    if (x.class == REAL_FINITE) {
        struct split s = real_split(e, x);
        code = s.code + rounds_up(e, s, sign, mode) * code_unit(e);
    }
    if (code <= largest_code(e))
        return sign_is_nan && !code ? 0 : sign | code;
    if (has_infinity(e))
        return sign | (saturate ? largest_code(e) : code_for_infinity(e));
    if (e.specials == SPECIALS_NONE || (saturate && !(sign_is_nan && x.class == REAL_INFINITE)))
        return sign | largest_code(e);
    return code_for_nan(e);
}

PORTABLE uint64_t real_round(struct encoding e, struct real x, enum rounding mode) {
    return real_round_or_saturate(e, x, mode, false);
}

// Whether a size is above the format's largest number by a whole ulp or more.
bool is_beyond(struct encoding e, struct real x);

// Rounded, if it has more than 53 bits.
double real_value(struct real x);

bool is_nan(struct encoding e, uint64_t bits);
bool is_signalling(struct encoding e, uint64_t bits);
bool is_subnormal(struct encoding e, uint64_t bits);
uint64_t flush_subnormal(struct encoding e, uint64_t bits);

// Decimal text that tells the value from its neighbours.
enum { REAL_TEXT_SIZE = 32 };
void real_print(struct encoding e, uint64_t bits, char text[REAL_TEXT_SIZE]);
