// A polynomial that encloses a function over a run of neighbouring inputs, and its evaluation in binary64.
#pragma once
#include "checks/enclosure/encloser.h"

enum { MOST_DEGREE = 12 };

// Over the run, the function stays on one side of the line (constant + slope * k) / divisor, where k counts
// inputs from the middle. That settles a value such as sin(2^-100), which lies just below its operand. All
// three are so short that the line, and its test, are exact in binary64.
struct anchor {
    double constant, slope, divisor; // the last is 0 if there is no anchor
    double grid; // adding and then subtracting this rounds a value to the anchor's last place
    int side;    // 1 for above, -1 for below and 0 for on the line
};

// The input k places from the middle has t = k / half_count.
struct run_polynomial {
    double coefficients[MOST_DEGREE + 1];
    double radius; // covers the remainder and every rounding of the evaluation, strictly
    double half_count;
    int degree, block_degree; // a block needs fewer terms about its own middle
    struct anchor anchor;
};

// For the block whose first input is `first` places from the middle.
typedef void polynomial_function(const struct run_polynomial *p, double first, struct true_values *values);
polynomial_function polynomial_enclose_plain, polynomial_enclose_avx2, polynomial_enclose_avx512;
