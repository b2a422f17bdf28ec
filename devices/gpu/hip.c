// AMD GPUs, through the HIP runtime of ROCm 6 or later.
#include "devices/gpu/gpu.h"
#include "devices/gpu/hip_properties.h"
#include "devices/toolkit.h"
#include <dlfcn.h>
#include <errno.h>
#include <unistd.h>

#define HIP_FUNCTIONS(X)                                                                                     \
    X(properties, "hipGetDevicePropertiesR0600", (struct hip_properties *, int ordinal))                     \
    X(get_device, "hipGetDevice", (int *ordinal))                                                            \
    X(set_device, "hipSetDevice", (int ordinal))

enum { ERROR_INVALID_DEVICE = 101 };

static struct hip {
    struct driver driver;
    HIP_FUNCTIONS(LIBRARY_FIELD)
} hip = {.driver.vendor = "HIP"};

#define COMMON(field, cuda, symbol, parameters) {symbol, offsetof(struct hip, driver.field)},
#define OWN(field, symbol, parameters) {symbol, offsetof(struct hip, field)},
static const struct binding bindings[] = {DRIVER_FUNCTIONS(COMMON) HIP_FUNCTIONS(OWN){0}};

static bool succeeded(int status, const char *action, GError **error) {
    return driver_succeeded(&hip.driver, status, action, error);
}

static bool load_runtime(const char *path, GError **error) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return library ? library_bind(library, path, bindings, &hip, error)
                   : fail(error, FAULT_SYSTEM, "cannot load the HIP runtime: %s", dlerror());
}

static bool count_gpus(int *count, const char **why_none, GError **error) {
    g_autofree char *path = toolkit_library(LANGUAGE_HIP, "libamdhip64.so");
    *count = 0;
    *why_none = "no HIP runtime is installed (libamdhip64 was not found; ROCM_PATH names ROCm's folder)";
    if (!path)
        return true;
    // Distributions install the runtime on machines with no AMD GPU, where its state is of no concern.
    int obstacle = access("/dev/kfd", R_OK | W_OK) ? errno : 0;
    bool driverless = obstacle == ENOENT;
    *why_none = "AMD's driver is not loaded (there is no /dev/kfd)";
    if (!load_runtime(path, driverless ? NULL : error))
        return driverless;
    int status = hip.driver.init(0);
    // This is hipInit's word for any failure of the layer beneath it.
    bool stalled = status == ERROR_INVALID_DEVICE;
    status = status ? status : hip.driver.count(count);
    if (!stalled && status != ERROR_NO_DEVICE)
        return succeeded(status, "count the GPUs", error);
    *count = 0;
    if (obstacle == EACCES)
        return fail(
            error, FAULT_SYSTEM,
            "AMD's driver is loaded, but this user may not open /dev/kfd; join its group, usually 'render'");
    if (stalled)
        return driverless ||
               fail(error, FAULT_SYSTEM, "ROCm could not start (hipInit gave 101); rocminfo may say why");
    *why_none = "the HIP runtime sees no GPU";
    return true;
}

static bool describe(int handle, struct device_info *info, GError **error) {
    (void)handle;
    struct hip_properties properties = {0};
    int version = 0;
    if (!succeeded(hip.properties(&properties, info->ordinal), "describe the GPU", error) ||
        !succeeded(hip.driver.version(&version), "give its version", error))
        return false;
    info->language = LANGUAGE_HIP;
    g_strlcpy(info->target, properties.target, sizeof info->target);
    g_snprintf(info->driver, sizeof info->driver, "HIP %d.%d.%d", version / 10000000, version / 100000 % 100,
               version % 100000);
    return true;
}

static bool retain(int ordinal, union context *context, GError **error) {
    (void)error;
    context->hip_ordinal = ordinal;
    return true;
}

static bool current(union context *context, GError **error) {
    return succeeded(hip.get_device(&context->hip_ordinal), "name the current GPU", error);
}

static bool select_gpu(union context context, GError **error) {
    return succeeded(hip.set_device(context.hip_ordinal), "open the GPU", error);
}

static const char *const strict_flags[] = {"-ffp-contract=off", "-fno-gpu-flush-denormals-to-zero",
                                           "-fhip-fp32-correctly-rounded-divide-sqrt", NULL};

const struct back_end hip_back_end = {.prefix = "hip",
                                      .driver = &hip.driver,
                                      .strict_flags = strict_flags,
                                      .count = count_gpus,
                                      .describe = describe,
                                      .retain = retain,
                                      .current = current,
                                      .select = select_gpu,
                                      .open_compiler = hiprtc_open};
