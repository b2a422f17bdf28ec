// The kernels of subjects that take arrays. Their code is at the kernel's outermost level, which is the only
// place where OpenCL C can declare __local memory.
#pragma once
#include "kernels/suite.h"

// Such a kernel's last argument is a struct conform_arrays whose addresses count from the start of the first
// buffer. A device may lack double, so each scalar's place holds a float's bits or an integer. This declares
// that struct.
extern const char opencl_arrays_declaration[];

void append_opencl_array_kernel(GString *text, const struct subject *subject, int k);

// For code that applies an operation on single values to arrays. The first takes a window of inputs, as any
// other subject's does, in pieces that are numbered in the second dimension. The second makes one long call.
void append_opencl_elementwise_kernels(GString *text, const struct subject *subject, int k);
