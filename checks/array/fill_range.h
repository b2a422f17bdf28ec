// A random fill that promises its range, and no particular values: the term `only_range`.
#pragma once
#include "checks/array/judge.h"

enum {
    FILL_UPPER_BOUND = FIRST_OWN_CAUSE,
    FILL_NEIGHBOUR,
    FILL_WRONG,
    FILL_LOWER_BOUND,
    FILL_OUT_OF_RANGE,
    FILL_NAN,
};

// Its output starts as this, which is NaN. The usual poison is a number that the range might hold.
enum { UNFILLED_BYTE = 0xff };

// In code_steps. It is empty if `least` is above `most`.
struct code_range {
    int64_t least, most;
};

// The numbers that pass: those of the interval, and a closed end's nearest number even if that is outside.
struct code_range fill_range_allowed(const struct check *check);

const char *problem_of_fill_range(const struct check *check);
void judge_fill_range(const struct check *check, uint64_t n, const void *out, struct array_tally *tally);
