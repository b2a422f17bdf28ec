#pragma once
#include "formats/format.h"

// NumPy's name for an element. The caller frees it.
char *format_dtype(const struct format *format);
