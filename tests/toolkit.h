// A vendor's real toolkit, with no GPU.
#pragma once
#include "devices/gpu/gpu.h"
#include "kernels/suite.h"
#include <criterion/criterion.h>

// Ends a test whose toolkit is missing. That is a skip, but for ROCm in CI a failure.
void do_without(enum language language, const char *reason);

// "sm_90" opens NVRTC, and "gfx942" hiprtc.
void open_toolkit(const char *target);
void open_toolkit_with_cache(const char *target, const char *cache);
void close_toolkit(void);

// Frees the source.
GBytes *compile_text(char *source, const char *const *flags, bool offline);

// Compiles one of conform's own kernels, and frees the source.
void expect_kernel(char *source, const char *kernel);

// Compiles every subject. Returns those that the target and its headers have.
GPtrArray *compile_suite(const struct suite *suite);
