// NVIDIA's run-time compiler. It needs no GPU and no driver.
#pragma once
#include "devices/device.h"

struct nvrtc *nvrtc_open(GError **error);
void nvrtc_close(struct nvrtc *nvrtc);

// Names the compiler and the toolkit in `info`; fails if they cannot compile for its target.
bool nvrtc_describe(const struct nvrtc *nvrtc, struct device_info *info, GError **error);

// A cubin for a target such as "sm_90".
GBytes *nvrtc_compile(const struct nvrtc *nvrtc, const char *target, const struct unit *unit, GError **error);
