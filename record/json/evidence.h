// The part of a record's row that lets a later run be compared with it: which results failed, and which
// inputs a file had.
#pragma once
#include "record/record.h"
#include <jansson.h>

// A record lists no more failing results than this, so that it stays small enough to read. `room` is what is
// left of it.
enum { MOST_LISTED_IN_ALL = 1 << 21 };

void add_evidence(json_t *object, const struct row *row, uint64_t *room);

// After the row's outcome has been read.
bool read_evidence(const json_t *object, struct row *row, uint64_t *room, GError **error);
