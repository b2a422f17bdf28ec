// The shared libraries that the loader has found for a dlopen handle.
#pragma once
#include <stdint.h>

// The path of the one with this name in the handle's namespace, or in the program's for NULL. NULL if there
// is none.
const char *linked_path(void *handle, const char *name);

// The paths of all that the handle needs, directly or not, and of all that were preloaded, one to a line. The
// text is interned.
const char *linked_paths(void *handle);

// A digest of those libraries.
uint64_t linked_digest(void *handle);
