// Draws the numbers of matrix cases, and turns them into an operand's codes. A judge reads the codes, so a
// format that cannot hold a pattern only makes it weaker.
#pragma once
#include "enumerators/array_case.h"
#include "enumerators/squares32.h"
#include "formats/block_format.h"
#include "formats/doubles.h"

struct value_range {
    struct encoding encoding;
    int32_t zero_code; // of an integer element
    int least, most;   // the exponents of the normal powers of two that it holds
};

// Of a block format's elements, if `block` is set.
struct value_range value_range_of(struct encoding encoding, const struct block_format *block);

// The nearest power of two that leaves room for three times as much.
static inline double power_within(const struct value_range *range, int exponent) {
    return ldexp(1, MAX(MIN(exponent, range->most - 2), range->least));
}

// A finite number saturates.
static inline uint64_t nearest_code(const struct value_range *range, double x) {
    struct encoding e = range->encoding;
    if (e.kind == KIND_FLOAT)
        return real_round_or_saturate(e, real_of_double(x), ROUND_EVEN, isfinite(x));
    double most = (double)(all_bits(e) >> 1);
    return (uint64_t)((int64_t)rint(fmax(fmin(x, most), -most - 1)) + range->zero_code) & all_bits(e);
}

// A word for each place of each of a case's streams.
static inline uint32_t case_word(uint64_t seed, uint64_t stream, uint64_t line, uint64_t place) {
    return seeded_word(seed + stream, line << 21 | place);
}

static inline uint64_t seed_of_case(const struct array_domain *domain, const struct array_case *array_case) {
    return domain->seed + (array_case->variant << 16) + (array_case->pattern << 8);
}

static inline double sign_of_word(uint32_t word) {
    return (double)(word >> 30 & 2) - 1;
}

// 1, 2 or 3, of either sign. It is never 0, so every term counts.
static inline double small_integer(uint32_t word) {
    return sign_of_word(word) * (1 + (word & 0xffff) % 3);
}

// From 1 to 2, of either sign, with every bit of a binary32 fraction in use.
static inline double full_fraction(uint32_t word) {
    return sign_of_word(word) * (1 + (word & 0x7fffff) * 0x1p-23);
}

// A sum of three uniform numbers, with a variance of 1.
static inline double bell_shaped(uint32_t word) {
    return ((word & 0x3ff) + (word >> 10 & 0x3ff) + word * 0x1p-22 - 1535) * 0x1p-9;
}
