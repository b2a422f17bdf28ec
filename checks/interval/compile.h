// From a formula's steps to the instructions that enclose it.
#pragma once
#include "checks/interval/emit.h"

// The instructions up to `first_result` enclose the formula. Any that follow enclose it again, in a slower
// way that copes with more, and the last of them gives what both ways prove. Neither result is an input or a
// constant.
struct compiled {
    GArray *instructions;
    uint32_t first_result;
};

// The first FORMULA_MOST_VARIABLES inputs are the variables. Those that follow are the `given` steps.
struct compiled interval_compile(const struct formula *formula, uint32_t signing, const uint32_t *given,
                                 uint32_t given_count);
