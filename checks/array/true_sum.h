// The exact sum of a row's terms, and what an error bound needs to know of them.
#pragma once
#include "checks/check.h"

// Products of binary32 numbers span 2^256 down to 2^-298, and a binary64 old value lies within that.
enum { SUM_PRECISION = 704 };

struct true_sum {
    mpfr_t positive, negative; // the sizes of the finite terms of each sign, added up
    mpfr_t flushable;          // and of those that have a subnormal factor
    int grain;                 // every term is a multiple of 2^grain
    int top; // the largest exponent that a matrix unit sees: a subnormal factor has the format's least
    bool nan, plus_infinity, minus_infinity, only_minus_zeros;
    bool flushed_infinity; // an infinity meets a subnormal factor
};

// `y` is NULL for a sum.
void true_sum_init(struct true_sum *sum, struct encoding e, const void *x, const void *y, uint64_t n);
void true_sum_clear(struct true_sum *sum);
