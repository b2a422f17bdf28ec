// OpenCL's promises depend on what a device says about itself.
#pragma once
#include "kernels/suite.h"

// Fits to the device the built-in suite's subjects, and any others that have the profile `opencl`, and
// gives array subjects work-groups that it can run. `flags`
// are the user's, each with any number of options, and may be NULL.
void opencl_fit_suite(struct suite *suite, const struct opencl_claims *claims, char *const *flags);

// For --typed: the one subject's f16 values are of the type half.
void opencl_type_halves(struct suite *suite);
