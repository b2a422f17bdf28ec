// What reports say of stochastic rounding. The caller frees each text.
#pragma once
#include "record/witness.h"

// The input and its count, for a witness of bias.
char *bias_text(const struct row *row, const struct witness *w);

// Which inputs had their bias judged. It is empty for a row of another kind, and otherwise starts with "; ".
char *repeats_text(const struct row *row);

// The results that `explain` expects of an input.
char *chances_text(const struct check *check, struct operands x);

// The operands of the lane at fault.
struct operands witness_input(const struct row *row, const struct witness *w);
