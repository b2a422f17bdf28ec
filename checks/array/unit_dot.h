// The dot product that a model of a matrix unit computes.
#pragma once
#include "checks/array/unit.h"
#include "formats/encoding.h"

// c and the result are binary32.
struct dot_case {
    struct encoding e;
    const void *x, *y;
    uint64_t n;
    uint32_t c, got;
};

uint32_t unit_answer(const struct unit_model *model, const struct dot_case *dot);

// Either zero stands for the other, and any NaN for any other.
bool unit_matches(const struct unit_model *model, const struct dot_case *dot);
