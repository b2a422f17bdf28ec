// The functions that a formula can call.
#pragma once
#include "operations/formula/formula.h"

struct formula_function {
    uint32_t arity;
    struct formula_step step; // the one step that it is, but for its operands; or else
    const char *text;         // a formula in a, b and c
    char *const *params;      // of that formula, as in params.h; NULL for none
};

// In any letter case.
bool formula_function_find(const char *name, struct formula_function *function);

void formula_function_names(GPtrArray *names);
