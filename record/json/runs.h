// Lists of numbers as short text: "0*12 5 7*3" is twelve zeros, a five and three sevens.
#pragma once
#include "support/error.h"
#include <stdint.h>

char *runs_text(const uint64_t *values, size_t count);

// Fills at most `room` values, and says how many in `count`, which may be NULL. No text is no values.
bool runs_parse(const char *text, uint64_t *values, size_t room, size_t *count, GError **error);

// The same, of each value's step from the one before it. A step of +k is written as 2k, and one of -k as 2k
// - 1.
char *steps_text(const uint64_t *values, size_t count);
bool steps_parse(const char *text, uint64_t *values, size_t room, size_t *count, GError **error);
