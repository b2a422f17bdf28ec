// NVIDIA GPUs, through the driver API.
#pragma once
#include "devices/device.h"

// Having no driver or no GPU is a count of 0, with the reason. A driver that fails is an error.
bool cuda_count(int *count, const char **why_none, GError **error);

// After cuda_count, for an ordinal below its count.
bool cuda_describe(int ordinal, struct device_info *info, GError **error);
struct device *cuda_open(int ordinal, GError **error);
