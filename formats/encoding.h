// The bit layout of a number format, and the landmark codes that follow from it.
#pragma once
#include "formats/portable.h"

enum number_kind { KIND_FLOAT, KIND_SIGNED, KIND_UNSIGNED, KIND_COMPLEX };

// Which of a float's codes are not ordinary numbers.
enum specials {
    SPECIALS_IEEE,
    SPECIALS_TOP_NAN,  // no infinity, and NaN is all ones below the sign
    SPECIALS_SIGN_NAN, // no infinity, NaN takes the place of -0, and the bias is one more
    SPECIALS_NONE,
    SPECIALS_SCALE, // powers of two: no sign, no zero, and NaN is all ones
};

struct encoding {
    uint32_t kind;
    uint32_t width;
    uint32_t
        fraction_bits; // of a float, or of a complex number's part; the rest is a sign bit and the exponent
    uint16_t specials;
    uint16_t padding; // so many of the lowest fraction bits are ignored
};

PORTABLE uint64_t all_bits(struct encoding e) {
    return ~(uint64_t)0 >> (64 - e.width);
}

PORTABLE uint64_t sign_bit(struct encoding e) {
    return (uint64_t)(e.specials != SPECIALS_SCALE) << (e.width - 1);
}

PORTABLE uint64_t min_normal_code(struct encoding e) {
    return (uint64_t)1 << e.fraction_bits;
}

// This and the screens are for SPECIALS_IEEE alone. formats/real.h knows every format.
PORTABLE uint64_t infinity_code(struct encoding e) {
    return sign_bit(e) - min_normal_code(e);
}

// All ones below the sign: CUDA's canonical NaN, and the one that conform prints as the right answer.
PORTABLE uint64_t nan_code(struct encoding e) {
    return sign_bit(e) - 1;
}

PORTABLE uint32_t exponent_bits(struct encoding e) {
    return e.width - e.fraction_bits - (e.specials != SPECIALS_SCALE);
}

PORTABLE int32_t exponent_bias(struct encoding e) {
    return (1 << (exponent_bits(e) - 1)) - (e.specials != SPECIALS_SIGN_NAN);
}

PORTABLE uint64_t one_code(struct encoding e) {
    return (uint64_t)exponent_bias(e) << e.fraction_bits;
}

// The formats that the vector screens take.
PORTABLE bool is_ieee(struct encoding e) {
    return e.specials == SPECIALS_IEEE && !e.padding;
}

// A packed call gives a 6-bit lane a byte.
PORTABLE uint32_t lane_bits(struct encoding e) {
    return e.width == 6 ? 8 : e.width;
}

// Arrays hold narrow values, and the answers of compares, in 16 bits.
PORTABLE uint32_t storage_bytes(struct encoding e) {
    return e.width <= 16 ? 2 : e.width / 8;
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

enum rounding { ROUND_EVEN, ROUND_ZERO, ROUND_DOWN, ROUND_UP, ROUND_AWAY, ROUND_ODD, ROUNDING_COUNT };
