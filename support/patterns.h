#pragma once
#include <stdbool.h>

// Whether a name is, or matches, one of a null-ended list of globs. Letter case is ignored, and NULL matches
// all.
bool matches_any(char **patterns, const char *name);
