// A device behind an OpenCL driver, which compiles its subjects. devices/opencl/queue.h runs them.
#pragma once
#include "devices/opencl/loader.h"

struct opencl_device {
    struct device device;
    struct opencl_handles handles;
    cl_context context;
    char *identity;
    GMutex lock;          // over the programs, and over the arguments of every kernel
    GHashTable *programs; // by image
};

// A symbol of such a device is a cl_kernel.
struct device *opencl_open(const struct device_info *info, GError **error);
