// The terms that choose among the meanings of a row operation. All zero is the default.
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct fixed_eps {
    bool fixed; // otherwise each case has its own
    float value;
};

struct row_terms {
    struct fixed_eps eps;
    uint64_t correction;  // a variance is divided by n less this
    bool weight_plus_one; // a norm multiplies by 1 + weight
};
