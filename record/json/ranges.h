// A row's keys for where its failures lie, and for the ranges of input that follow from that.
#pragma once
#include "record/record.h"
#include <jansson.h>

void add_ranges(json_t *object, const struct row *row);
bool read_ranges(const json_t *object, struct outcome *outcome, GError **error);
