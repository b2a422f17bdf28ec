// The errors that a contract allows each step of a kernel, and how they compound. docs/row-bounds.md has the
// proofs.
#pragma once
#include "checks/check.h"
#include "formats/doubles.h"

// Bounds are worked out in binary64. This share of a bound is more than that work can lose.
static const double BOUND_MARGIN = 0x1p-40;

// Rounding to a format gives x (1 + d) + t, with |d| <= u and |t| <= tiny, unless |x| exceeds `largest`.
struct rounding_error {
    double u, tiny, largest;
};

struct rounding_error rounding_error_of(struct encoding e, bool nearest, bool flushes);

struct arithmetic {
    const struct check *check;
    struct encoding accumulator;
    struct rounding_error step;  // of any operation in the accumulator
    struct rounding_error stage; // of `stages_via`; it is no error at all without that term
    double function;             // takes the place of step.u for exp, log, rsqrt and a reciprocal
    bool nearest;                // steps round to nearest
    bool flushes;                // the accumulator may take its subnormal numbers for zero
};

// The accumulator is f32 unless the contract names another.
struct arithmetic arithmetic_of(const struct check *check);

// Why these terms make no sense, or NULL.
const char *problem_of_arithmetic(const struct check *check);

// The range of a positive number, or of a factor that multiplies one.
struct factor {
    double low, high;
};

// So many factors, each within `error` of 1. The range is widened by BOUND_MARGIN.
struct factor compounded(double error, double count);

static inline struct factor factor_times(struct factor a, struct factor b) {
    return (struct factor){a.low * b.low, a.high * b.high};
}

// (1 + u)^steps - 1, rounded up.
double growth(const struct arithmetic *a, double steps);

// The most additions that one of n terms goes through.
double tree_height(struct height depth, uint64_t n);

// The error of a sum over the sum of its terms' sizes, apart from underflow. Adding a zero does not round.
double sum_growth(const struct arithmetic *a, uint64_t n, uint64_t nonzero);

// The exponent of a finite number's lowest set bit. That of zero is above all others.
static inline int grain_of(double x) {
    struct real r = real_of_double(x);
    return r.class == REAL_FINITE ? r.exponent - 63 + __builtin_ctzll(r.significand) : INT16_MAX;
}

// Take terms that are multiples of 2^grain. Every partial sum of them, in any order, fits the accumulator if
// neither the positive nor the negative ones add up to more than this.
double exact_sum_limit(int grain, struct encoding accumulator, bool flushes);

// How far each operand may have moved before the first step, by `operands_via`, by a flush, or by being read
// into a narrower accumulator. It is infinite where that overflows, and 0 for an infinity or NaN. Returns the
// largest.
double operand_drifts(const struct arithmetic *a, struct encoding format, const double *x, uint64_t n,
                      double *drift);
