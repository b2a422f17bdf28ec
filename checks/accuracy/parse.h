// Reads an error bound, which is a number or a formula.
#pragma once
#include "checks/accuracy/kind.h"
#include "support/error.h"

// Sets one of its outputs, and the other to 0 or NULL.
bool parse_bound_or_formula(const char *text, double *number, const struct bound_formula **formula,
                            GError **error);
