// The devices of this machine, by name and by number.
#pragma once
#include "devices/device.h"

// `name` is a number from device_list, "cpu", "cuda:N", "hip:N", "opencl:N", "emulated:TARGET" or "all".
bool device_find(const char *name, struct device_info *info, GError **error);

// `compiler` replaces the CPU's, and may be NULL.
struct device *device_open(const char *name, const char *compiler, GError **error);

// Appends a struct device_info for each OpenCL device. These have no numbers, and nothing else loads their
// drivers.
bool device_list_opencl(GArray *infos, GError **error);

// Appends a struct device_info for each GPU and then the CPU. Fails if a GPU driver is installed but does not
// work, since the numbering would then be a guess.
bool device_list(GArray *infos, GError **error);
