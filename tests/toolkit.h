// A vendor's real toolkit, with no GPU. A test that opens one that is not installed is skipped.
#pragma once
#include "devices/gpu.h"
#include "kernels/suite.h"
#include <criterion/criterion.h>

// "sm_90" opens NVRTC, and "gfx942" hiprtc.
void open_toolkit(const char *target);
void close_toolkit(void);

// Compiles one of conform's own kernels, and frees the source.
void expect_kernel(char *source, const char *kernel);

// Compiles every subject. Returns those that the target and its headers have.
GPtrArray *compile_suite(const struct suite *suite);
