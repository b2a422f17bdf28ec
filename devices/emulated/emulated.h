// AMD's device code on the CPU: clang compiles HIP for a GPU as far as LLVM's IR, and that is compiled on for
// this processor. It has no number among the devices. docs/amd.md gives its limits.
#pragma once
#include "devices/device.h"
#include "devices/emulated/retarget.h"

// The name is as in "emulated:gfx942".
bool emulated_is_named(const char *name);
bool emulated_describe(const char *name, struct device_info *info, GError **error);

// `compiler` replaces ROCm's clang, and may be NULL.
struct device *emulated_open(const struct device_info *info, const char *compiler);
