// What CUDA's driver API and HIP's runtime have in common. cuda.c and hip.c give the rest.
#pragma once
#include "devices/gpu/rtc.h"

// clang-format off
#define DRIVER_FUNCTIONS(X) \
    X(init, "cuInit", "hipInit", (unsigned flags)) \
    X(error_name, "cuGetErrorName", "hipDrvGetErrorName", (int, const char **)) \
    X(error_string, "cuGetErrorString", "hipDrvGetErrorString", (int, const char **)) \
    X(version, "cuDriverGetVersion", "hipDriverGetVersion", (int *)) \
    X(count, "cuDeviceGetCount", "hipGetDeviceCount", (int *)) \
    X(get, "cuDeviceGet", "hipDeviceGet", (int *device, int ordinal)) \
    X(name, "cuDeviceGetName", "hipDeviceGetName", (char *, int size, int device)) \
    X(create_stream, "cuStreamCreate", "hipStreamCreateWithFlags", (void **, unsigned flags)) \
    X(destroy_stream, "cuStreamDestroy_v2", "hipStreamDestroy", (void *)) \
    X(load, "cuModuleLoadData", "hipModuleLoadData", (void **, const void *image)) \
    X(unload, "cuModuleUnload", "hipModuleUnload", (void *)) \
    X(function, "cuModuleGetFunction", "hipModuleGetFunction", (void **, void *module, const char *)) \
    X(allocate, "cuMemAlloc_v2", "hipMalloc", (device_address *, size_t)) \
    X(release, "cuMemFree_v2", "hipFree", (device_address)) \
    X(fill, "cuMemsetD8_v2", "hipMemsetD8", (device_address, unsigned char, size_t)) \
    X(upload, "cuMemcpyHtoD_v2", "hipMemcpyHtoD", (device_address, const void *, size_t)) \
    X(download, "cuMemcpyDtoH_v2", "hipMemcpyDtoH", (void *, device_address, size_t)) \
    X(launch, "cuLaunchKernel", "hipModuleLaunchKernel", \
      (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned shared, void *stream, \
       void **arguments, void **extra))
// clang-format on
#define DRIVER_FIELD(field, cuda, hip, parameters) LIBRARY_FIELD(field, "", parameters)

struct driver {
    const char *vendor;
    DRIVER_FUNCTIONS(DRIVER_FIELD)
};

enum { ERROR_NO_DEVICE = 100 };

// What a thread's calls go to.
union context {
    void *cuda;
    int hip_ordinal;
};

struct back_end {
    const char *prefix; // of its devices' names
    const struct driver *driver;
    const char *const *strict_flags;

    // Having no driver or no GPU is a count of 0, with the reason. A driver that fails is an error.
    bool (*count)(int *count, const char **why_none, GError **);
    // These come after `count`. The first adds the target, the driver and the language.
    bool (*describe)(int handle, struct device_info *, GError **);
    bool (*retain)(int ordinal, union context *, GError **);
    void (*release)(int ordinal); // may be NULL
    bool (*current)(union context *, GError **);
    bool (*select)(union context, GError **);
    bool (*allow_shared)(void *kernel, uint32_t bytes, GError **); // NULL if no kernel has to ask
    struct rtc *(*open_compiler)(struct device_info *, GError **);
};

extern const struct back_end cuda_back_end, hip_back_end;

// Turns a driver's status into an error such as "CUDA could not ACTION: ...".
bool driver_succeeded(const struct driver *driver, int status, const char *action, GError **error);

bool gpu_describe(const struct back_end *back_end, int ordinal, struct device_info *info, GError **error);
struct device *gpu_open(const struct back_end *back_end, const struct device_info *info, GError **error);
