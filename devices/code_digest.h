// Digests that change whenever what they stand for could behave otherwise.
#pragma once
#include <glib.h>
#include <stdint.h>

// Of the bytes and, for a shared object, of the environment variables that it may read.
uint64_t digest_of_code(GBytes *code);

// The same for a file, of its names for a folder, and 0 for anything else or nothing.
uint64_t digest_of_file(const char *path);
