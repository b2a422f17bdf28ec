// The scale that each rule gives a block, and the element that a quotient becomes.
//
// Quotients are taken in binary64, and that decides them exactly. A dividend has at most 46 bits, and so has
// the product of a divisor and a rounding boundary. Two such numbers are equal or differ by 2^-46 of their
// size, so the rounded quotient is on a boundary only if the true one is, and is otherwise on the same side
// of it.
#pragma once
#include "formats/block_format.h"
#include "formats/real.h"

// Real code takes a quotient in binary32, through reciprocals and in any order. This covers seven roundings,
// since (1 - u)^-7 < 1 + 8u for u = 2^-24.
static const double QUOTIENT_SLACK = 0x1p-21;

struct scaling {
    const struct block_format *block;
    double tensor_scale; // 1 where the format has none
    double least_amax;   // 0 for the format's own
};

// `low` and `high` are the magnitudes that a quotient within the slack would give.
struct scale_range {
    uint32_t want, low, high;
};

// `largest` is the block's first element of the largest magnitude, which is finite.
struct scale_range scale_by_rule(struct scaling scaling, enum scale_rule rule, double largest);

// The same for each rule that has a bit.
void scales_by_rules(struct scaling scaling, uint32_t rules, double largest,
                     struct scale_range ranges[SCALE_RULES]);

// What a block's elements are divided by, given its scale's code.
double divisor_of(struct scaling scaling, uint32_t scale, double largest);

// The code for a quotient that is not NaN. It saturates, and never gives an integer's most negative code.
uint32_t element_code(const struct block_format *block, enum rounding round, enum tie_rule ties,
                      double quotient);

// The magnitudes of the elements and of the midpoints between them, rising from 0. Midpoints are the odd
// ones.
uint32_t landmark_count(const struct block_format *block);
double landmark(const struct block_format *block, uint32_t i);

// The exponent of a size, which is -1023 for zero.
static inline int32_t binade_of_double(double size) {
    return (int32_t)(f64_bits(size) >> 52) - 1023;
}

static inline bool is_power_of_two(double value) {
    return f64_bits(value) << 12 == 0;
}
