// The bit layout of a number format, and the landmark codes that follow from it.
#pragma once
#include "formats/portable.h"

enum number_kind { KIND_FLOAT, KIND_SIGNED, KIND_UNSIGNED, KIND_COMPLEX };

// Which of a float's codes are NaN. Only the first kind always has infinities.
enum specials {
    SPECIALS_IEEE,
    SPECIALS_TOP_NAN,  // NaN is all ones below the sign
    SPECIALS_SIGN_NAN, // NaN takes the place of -0, and the usual bias is one more
    SPECIALS_NONE,
    SPECIALS_SCALE, // powers of two: no sign, no zero, and NaN is all ones
};

struct encoding {
    uint32_t kind;
    uint32_t width;
    uint32_t
        fraction_bits; // of a float, or of a complex number's part; the rest is a sign bit and the exponent
    uint16_t specials;
    uint16_t padding;    // so many of the lowest fraction bits are ignored
    int16_t bias_offset; // from the usual bias
    bool no_sign;        // a float with no sign bit, other than a scale
    bool top_infinity;   // outside SPECIALS_IEEE, the highest code that is not NaN is infinity
};

PORTABLE bool has_sign_bit(struct encoding e) {
    return e.specials != SPECIALS_SCALE && !e.no_sign;
}

PORTABLE bool has_infinity(struct encoding e) {
    return e.specials == SPECIALS_IEEE || e.top_infinity;
}

PORTABLE uint64_t all_bits(struct encoding e) {
    return ~(uint64_t)0 >> (64 - e.width);
}

PORTABLE uint64_t sign_bit(struct encoding e) {
    return (uint64_t)has_sign_bit(e) << (e.width - 1);
}

PORTABLE uint64_t min_normal_code(struct encoding e) {
    return (uint64_t)1 << e.fraction_bits;
}

// This and the next are for formats that pass is_ieee. formats/real.h knows every format.
PORTABLE uint64_t infinity_code(struct encoding e) {
    return sign_bit(e) - min_normal_code(e);
}

// All ones below the sign: CUDA's canonical NaN, and the one that conform prints as the right answer.
PORTABLE uint64_t nan_code(struct encoding e) {
    return sign_bit(e) - 1;
}

PORTABLE uint32_t exponent_bits(struct encoding e) {
    return e.width - e.fraction_bits - has_sign_bit(e);
}

PORTABLE int32_t exponent_bias(struct encoding e) {
    return (1 << (exponent_bits(e) - 1)) - (e.specials != SPECIALS_SIGN_NAN) + e.bias_offset;
}

// The step from one code to the next.
PORTABLE uint64_t code_unit(struct encoding e) {
    return (uint64_t)1 << e.padding;
}

PORTABLE uint64_t largest_code(struct encoding e) {
    uint64_t ones = all_bits(e) & ~sign_bit(e);
    return e.specials == SPECIALS_IEEE
               ? ones + 1 - min_normal_code(e) - code_unit(e)
               : ones - (e.specials == SPECIALS_TOP_NAN || e.specials == SPECIALS_SCALE) - e.top_infinity;
}

// Where a bias puts 1 out of range, this is the positive number nearest to it.
PORTABLE uint64_t one_code(struct encoding e) {
    int32_t bias = exponent_bias(e);
    if (bias < (e.specials != SPECIALS_SCALE))
        return e.specials == SPECIALS_SCALE ? 0
                                            : (uint64_t)1 << larger((int32_t)e.fraction_bits + bias - 1, 0);
    uint64_t code = (uint64_t)bias << e.fraction_bits;
    return code < largest_code(e) ? code : largest_code(e);
}

// Whether the width and the fraction bits say all that there is to say, as in IEEE 754. Integers pass too.
PORTABLE bool is_ieee(struct encoding e) {
    return e.specials == SPECIALS_IEEE && !e.padding && !e.bias_offset && !e.no_sign;
}

// Width alone does not tell, since a suite may define other 16-bit formats.
PORTABLE bool is_bf16_or_f16(struct encoding e) {
    return e.kind == KIND_FLOAT && e.width == 16 && is_ieee(e) &&
           (e.fraction_bits == 7 || e.fraction_bits == 10);
}

// A packed call gives a lane half a byte, or whole bytes.
PORTABLE uint32_t lane_bits(struct encoding e) {
    return e.width <= 4 ? 4 : (e.width + 7) / 8 * 8;
}

// Arrays hold narrow values, and the answers of compares, in 16 bits.
PORTABLE uint32_t storage_bytes(struct encoding e) {
    return e.width <= 16 ? 2 : e.width <= 32 ? 4 : e.width / 8;
}

PORTABLE uint64_t load_bits(const void *array, uint32_t bytes, uint64_t i) {
    if (bytes <= 2)
        return bytes == 2 ? ((const uint16_t *)array)[i] : ((const uint8_t *)array)[i];
    return bytes == 4 ? ((const uint32_t *)array)[i] : ((const uint64_t *)array)[i];
}

PORTABLE void store_bits(void *array, uint32_t bytes, uint64_t i, uint64_t bits) {
    if (bytes == 2)
        ((uint16_t *)array)[i] = (uint16_t)bits;
    else if (bytes == 1)
        ((uint8_t *)array)[i] = (uint8_t)bits;
    else if (bytes == 4)
        ((uint32_t *)array)[i] = (uint32_t)bits;
    else
        ((uint64_t *)array)[i] = bits;
}

// A float's codes in the order of their values, with both zeros at 0.
PORTABLE int64_t code_steps(struct encoding e, uint64_t bits) {
    int64_t steps = (int64_t)((bits & ~sign_bit(e)) >> e.padding);
    return bits & sign_bit(e) ? -steps : steps;
}

enum rounding {
    ROUND_EVEN,
    ROUND_ZERO,
    ROUND_DOWN,
    ROUND_UP,
    ROUND_AWAY,
    ROUND_ODD,
    ROUNDING_COUNT, // of the modes that have one right answer
    ROUND_STOCHASTIC = ROUNDING_COUNT,
};
