// Putting runs of one plan together: shards, and a run with the one that it resumes.
#pragma once
#include "record/record.h"

// What keeps two records from being parts of one run, in words; NULL if nothing. The caller frees it.
char *records_mismatch(const struct record *a, const struct record *b);

// Reads the shards one at a time. They must be all those of one run, each once, and finished.
bool merge_shards(char *const *places, struct record *merged, GError **error);
