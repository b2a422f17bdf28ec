// Writes a space's operands, for a simulator or a test bench to run.
#pragma once
#include "checks/check.h"
#include <stdio.h>

enum layout_kind { LAYOUT_TEXT, LAYOUT_CSV, LAYOUT_BINARY };

// With `answers`, each case ends with its right result. Stops at the first write that fails.
void write_cases(FILE *out, const struct check *check, const struct space *space, enum layout_kind layout,
                 bool answers);
