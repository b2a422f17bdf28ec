#pragma once
#include "kernels/suite.h"

// Reads a suite's YAML. Headers are looked for in `folder` first, unless it is NULL.
struct suite *suite_parse(const char *path, const char *folder, const char *text, size_t size,
                          GError **error);

// A built-in suite by name, or else a file.
struct suite *suite_open(const char *name, GError **error);

// Opens a suite for the sake of its `formats` table alone.
bool suite_define_formats(const char *name, GError **error);
