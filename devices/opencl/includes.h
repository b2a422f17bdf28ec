// A driver is given one text with every header in it. It cannot say which files it read, and some drivers
// cache a program by its own text alone, so otherwise a run could be about a header's older contents.
#pragma once
#include "support/error.h"

// These headers of the C library may be included, and add nothing: kernels/gpu/opencl/ has what stands for
// them. The list ends with NULL.
extern const char *const opencl_empty_headers[];

// Puts each header in the place of its #include line. A line that cannot be followed becomes an #error, which
// does no harm where an #if leaves it out. `folders` ends with NULL.
char *opencl_include_headers(const char *source, const char *const *folders, GError **error);
