// The ICD loader, and the devices that its drivers offer. Nothing opens it until an OpenCL device is asked
// for.
#pragma once
#include "devices/device.h"
#include "devices/opencl/api.h"

extern struct opencl_api cl;

struct opencl_handles {
    cl_platform_id platform;
    cl_device_id device;
};

// Having no loader or no device is a count of 0, with the reason. A driver that fails is an error.
bool opencl_count(int *count, const char **why_none, GError **error);

// These come after opencl_count. Devices are numbered through the platforms, in the loader's order.
struct opencl_handles opencl_handles(int ordinal);
bool opencl_describe(int ordinal, struct device_info *info, GError **error);

// All that a driver says about which compiler and device it is, and the variables that it obeys. The caller
// frees it.
char *opencl_identity(struct opencl_handles handles);

// Fails, with the reason, for a device that cannot run conform's kernels.
bool opencl_check_usable(struct opencl_handles handles, const struct device_info *info, GError **error);

// Turns a status into an error such as "OpenCL could not ACTION: ...", with what the driver last reported.
bool opencl_succeeded(int32_t status, const char *action, GError **error);

// A context's callback, from any thread.
void opencl_take_report(const char *report, const void *data, size_t size, void *context);
