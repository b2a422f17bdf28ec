#pragma once
#include "support/error.h"
#include <gmp.h>

// Reads a decimal or hex number exactly, as in 12, .5, 1e-8, 0x7f or 0x1.8p-3, and moves `text` past it.
bool literal_read(const char **text, mpq_ptr number, GError **error);
