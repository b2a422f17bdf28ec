// Files built into the program by cmake/embed.cmake. Each list ends with a null name.
#pragma once
#include "devices/device.h"

extern const struct header embedded_suites[];   // by suite name
extern const struct header embedded_gpu_text[]; // by the name that kernels include it under
extern const struct header embedded_page[];     // the reports' styles and scripts
extern const struct header embedded_usage[];

// NULL if the list has no such file.
const char *embedded_text(const struct header *files, const char *name);
