// From a formula's text to its steps. The language is described in docs/formulas.md.
#pragma once
#include "operations/formula/formula.h"

extern const char *const operand_names[]; // a, b and c

// `variables` ends with NULL, and numbers them. `params` is NULL or as in params.h. An error in the text
// takes three lines: the reason, the text, and a caret.
struct formula *formula_parse(const char *text, const char *const *variables, const char *params,
                              GError **error);

// A formula in a, b and c that need not use every parameter. NULL if it does not parse. Given a format, the
// result of each call and operator is rounded to it, but neither constants nor the steps inside a built-in.
struct formula *formula_parse_variant(const char *text, const char *params, const struct format *calls_round);
