// A check's result format and contract, as constants for the vector code that judges by enclosures.
#pragma once
#include "checks/verdict.h"

// Codes leave out a format's padding. Pairs are for a positive and a negative true value. Flags are 0 or 1.
struct enclosure_rules {
    uint32_t bytes, padding, all_bits;
    uint32_t sign, largest;
    uint32_t rounds_up; // a bit for each value of 8 * negative + 4 * odd + 2 * half + sticky
    uint32_t nearest_even;
    uint32_t want_nan;
    struct allowance allowance;

    // For integers.
    uint32_t integer, frees_nan, frees_overflow;

    // For floats.
    uint32_t fraction_bits;
    int32_t least_exponent;
    uint32_t infinity; // a magnitude that no code has, if the format lacks one
    uint32_t ceiling;  // of a finite value's rounded magnitude; one past `largest` is an overflow
    uint32_t ieee, lacks_nan, one_zero;
    uint32_t nan, overflow[2]; // before any clamp
    uint32_t want_overflow[2], want_infinity[2];
    uint32_t least_kept, greatest, zeroes_negatives, clamps;
    uint32_t fixed_nan;
    uint32_t keeps_nan_bits;

    double ulp, steps;
    uint32_t has_ulp_alone; // and that is a constant
    uint32_t lower_ulp, exact_specials, bounds_specials;
};

struct check;
struct enclosure_rules enclosure_rules_of(const struct check *check);
