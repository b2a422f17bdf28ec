#pragma once
#include "reports/repro/repro.h"

// Ends run() with one call of a subject that takes arrays of inputs. `starts` has an entry for each variable.
void append_call_on_arrays(GString *text, const struct repro *repro, const uint32_t *starts, uint32_t length);

// For a witness that has a length. `allowed` is a condition on `got`.
void append_long_call_program(GString *text, const struct repro *repro, const char *allowed);
