// The definitions in builtin.yaml, as text.
#pragma once
#include "support/error.h"
#include <stdint.h>

struct builtin {
    const char *name, *text;
    uint32_t arity;
    char **params; // names and default values by turns, as in params.h
};

// Ends with a null name.
const struct builtin *builtin_formulas(void);

// In any letter case; NULL when there is none.
const struct builtin *builtin_find(const char *name);
