// A block subject's scale rule and coverage, in words.
#pragma once
#include "record/record.h"

// "floor", or "ceil, where the contract says floor". Empty for a row with no scales to judge. The caller
// frees it.
char *scale_rule_text(const struct row *row);

// What the walk of a factored row held, and otherwise empty. The caller frees it.
char *walked_text(const struct row *row);
