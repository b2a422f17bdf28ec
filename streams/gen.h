// Writes a space's operands, for a simulator or a test bench to run.
#pragma once
#include "checks/check.h"
#include "enumerators/array_cases.h"
#include <stdio.h>

enum layout_kind { LAYOUT_TEXT, LAYOUT_CSV, LAYOUT_BINARY };

// With `answers`, each case ends with its right result. Stops at the first write that fails. Returns how many
// of a formula's answers are undecided, and so only the likeliest.
uint64_t write_cases(FILE *out, const struct check *check, const struct space *space, enum layout_kind layout,
                     bool answers);

// Each case's numbers and arrays, as text or as bytes.
void write_array_cases(FILE *out, const struct check *check, const struct array_cases *cases, bool binary);

// Capitals at the format's full width, as TestFloat has them. Text ends with a separator.
char *put_value(char *at, struct encoding e, uint64_t bits, enum layout_kind layout);
