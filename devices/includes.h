// A run-time compiler cannot say which headers it read, so the cache key gets every header that it could have
// read.
#pragma once
#include <glib.h>
#include <stdbool.h>

// Appends the source and all files that it may include, whatever the #if lines say and on whichever search
// path they lie. Returns false if that cannot be known, because a macro names a header.
bool includes_describe(const char *source, const char *const *options, GString *material);
