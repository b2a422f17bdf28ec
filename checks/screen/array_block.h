// The vector loops of the binary64 screen for arrays. array_block.c is built once for each instruction set,
// and every build gives the same bits. docs/row-bounds.md proves their errors.
#pragma once
#include "formats/encoding.h"

// What is known of each result of a group. The true value is base + rest if the slack is 0, and otherwise
// strictly nearer to that than the slack, which covers rounding `rest` once more. Before its last rounding, a
// result may lie `below` or `above` the true value by so much. A true infinity or NaN is in `base`.
struct enclosed {
    double *base, *rest, *slack, *below, *above;
};

// high + low is within `slack` of the true sum, which is 0 if no addition rounded. `size` is the sum of the
// terms' sizes, with a relative error of at most 2^-36 for 2^20 terms.
struct wide_sum {
    double high, low, slack, size;
};

// An exponential has a relative error of under EXP_ERROR. One whose argument is under LEAST_EXP_ARGUMENT is
// given as 0, and is less than DROPPED_EXP. Arguments are at most 700, and are not NaN.
static const double EXP_ERROR = 0x1p-50, LEAST_EXP_ARGUMENT = -400, DROPPED_EXP = 0x1p-576;

// A share is this for a result that is surely exact, and NaN for one that the screen cannot class.
static const double SHARE_OF_EXACT = -1;

struct sieve {
    struct encoding format;
    enum rounding round;
    double least_normal, largest;
    double flushed; // a zero passes for any size under this
};

// A line for `dots` or `distances` is padded with zeros to so many numbers.
PORTABLE uint64_t padded_length(uint64_t length) {
    return (length + 7) / 8 * 8;
}

struct array_loops {
    // From any signed floating-point format of up to 32 bits. Bits that are no code give NaN.
    void (*decode)(struct encoding e, const void *codes, uint64_t n, double *restrict values);
    void (*exponentials)(double *values, uint64_t n); // in place
    struct wide_sum (*sum)(const double *terms, uint64_t n);
    // Gives each result its share of what is allowed, which is over 1 if it lies outside, and its error in
    // ulps.
    void (*sift)(const struct sieve *sieve, const struct enclosed *enclosed, const double *got, uint64_t n,
                 double *restrict shares, double *restrict ulps);

    // For each of `count` lines, the plain sum of its products with `other`, and that of their sizes.
    void (*dots)(const double *lines, uint64_t count, uint64_t length, const double *other,
                 double *restrict sums, double *restrict sizes);
    // For each line, the weighted sum of its numbers' distances from its centre.
    void (*distances)(const double *lines, uint64_t count, uint64_t length, const double *weights,
                      const double *centres, double *restrict sums);
};

extern const struct array_loops array_loops_plain, array_loops_avx2, array_loops_avx512;

// Knuth's two-sum: what rounding a + b to `sum` has lost.
PORTABLE double lost_in_sum(double a, double b, double sum) {
    double part = sum - a;
    return (a - (sum - part)) + (b - part);
}
