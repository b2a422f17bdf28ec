// A diff in words.
#pragma once
#include "record/diff.h"

extern const char *const change_names[CHANGE_KINDS];

// One line. The caller frees it.
char *difference_text(const struct diff *diff, enum change change, guint i);
