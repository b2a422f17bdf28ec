// What reports say of a block subject's failures.
#pragma once
#include "record/record.h"
#include <jansson.h>

// "x[1] = 0x3f40 (0.75) gave the code 0x1 (0.5) in out[0], want 0x2 (1); the block's largest is 0x40d0
// (6.5)". NULL where the witness is about no element of a block. The caller frees it.
char *block_witness_text(const struct row *row, const struct witness *w);

// The names of the map's rows and columns, for reports/page/plots.js.
json_t *block_axes_json(const struct check *check);
