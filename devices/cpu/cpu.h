#pragma once
#include "devices/device.h"

void cpu_describe(struct device_info *info);
struct device *cpu_open(const char *compiler);
