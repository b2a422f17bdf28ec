// One input, worked through for a person.
#pragma once
#include "checks/check.h"
#include "enumerators/array_cases.h"
#include <stdio.h>

// Bits, as in 0x3f80, or a number, which is rounded to nearest. `rounded` says whether that changed it.
bool parse_value(const char *text, struct encoding e, uint64_t *bits, bool *rounded, GError **error);

void explain_input(FILE *out, const struct check *check, struct operands x);

// Returns whether the contract allows the result.
bool explain_result(FILE *out, const struct check *check, struct operands x, uint64_t got);

// The first of the cases, at one place of `out`.
bool explain_case(FILE *out, const struct check *check, const struct array_cases *cases, uint64_t place,
                  GError **error);
