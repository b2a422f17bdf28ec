#pragma once
#include "support/error.h"

// A file that people write by hand, of at most 4 MiB. The error starts "cannot read WHAT PATH".
char *read_small_file(const char *what, const char *path, size_t *size, GError **error);
