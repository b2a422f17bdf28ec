#pragma once
#include "devices/device.h"

void cpu_describe(struct device_info *info);
struct device *cpu_open(const char *compiler);

// The parts that any device shares whose code runs in this process. With `apart`, the code gets libraries of
// its own.
bool cpu_name_compiler(struct device_info *info, const char *program, enum language language, GError **error);
bool cpu_load(GBytes *image, bool apart, struct module *module, GError **error);
void *cpu_symbol(struct device *device, const struct module *module, const char *name);
