// A block subject's coverage and scale rule, in its row of a record.
#pragma once
#include "record/record.h"
#include <jansson.h>

void add_block_evidence(json_t *object, const struct row *row);

// After the row's check and counts.
bool read_block_evidence(json_t *object, struct row *row, GError **error);
