#pragma once
#include "reports/repro/repro.h"

// For a witness that has a length. `allowed` is a condition on `got`.
void append_long_call_program(GString *text, const struct repro *repro, const char *allowed);
