// NVIDIA GPUs, through the driver API. Symbols are as cuda.h resolves them: the unversioned memory calls take
// 32-bit addresses.
#include "devices/gpu/gpu.h"

#define CUDA_FUNCTIONS(X)                                                                                    \
    X(attribute, "cuDeviceGetAttribute", (int *, int attribute, int device))                                 \
    X(retain_context, "cuDevicePrimaryCtxRetain", (void **, int device))                                     \
    X(release_context, "cuDevicePrimaryCtxRelease_v2", (int device))                                         \
    X(get_context, "cuCtxGetCurrent", (void **))                                                             \
    X(set_context, "cuCtxSetCurrent", (void *))                                                              \
    X(set_attribute, "cuFuncSetAttribute", (void *function, int attribute, int value))

enum { ERROR_STUB_LIBRARY = 34, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76, MOST_DYNAMIC_SHARED = 8 };

static struct cuda {
    struct driver driver;
    CUDA_FUNCTIONS(LIBRARY_FIELD)
} cuda = {.driver.vendor = "CUDA"};

#define COMMON(field, symbol, hip, parameters) {symbol, offsetof(struct cuda, driver.field)},
#define OWN(field, symbol, parameters) {symbol, offsetof(struct cuda, field)},
static const struct binding bindings[] = {DRIVER_FUNCTIONS(COMMON) CUDA_FUNCTIONS(OWN){0}};

static bool succeeded(int status, const char *action, GError **error) {
    return driver_succeeded(&cuda.driver, status, action, error);
}

static bool count_gpus(int *count, const char **why_none, GError **error) {
    static const char name[] = "libcuda.so.1";
    *count = 0;
    *why_none = "no NVIDIA driver is installed (libcuda.so.1 was not found)";
    void *library = NULL;
    if (!library_open_if_installed(name, "the NVIDIA driver", &library, error))
        return false;
    if (!library)
        return true;
    if (!library_bind(library, name, bindings, &cuda, error))
        return false;
    int status = cuda.driver.init(0);
    *why_none = status == ERROR_STUB_LIBRARY ? "libcuda.so.1 is the toolkit's link-time stub, not a driver"
                                             : "the NVIDIA driver sees no GPU";
    return status == ERROR_STUB_LIBRARY || status == ERROR_NO_DEVICE ||
           (succeeded(status, "start", error) &&
            succeeded(cuda.driver.count(count), "count the GPUs", error));
}

static bool describe(int handle, struct device_info *info, GError **error) {
    static const char action[] = "describe the GPU";
    int major = 0, minor = 0, version = 0;
    if (!succeeded(cuda.attribute(&major, CAPABILITY_MAJOR, handle), action, error) ||
        !succeeded(cuda.attribute(&minor, CAPABILITY_MINOR, handle), action, error) ||
        !succeeded(cuda.driver.version(&version), action, error))
        return false;
    info->language = LANGUAGE_CUDA;
    info->newest_cuda = version / 1000;
    g_snprintf(info->target, sizeof info->target, "sm_%d%d", major, minor);
    // The API gives only the CUDA version that the driver supports.
    g_autofree char *release = library_release((void *)cuda.driver.init);
    g_snprintf(info->driver, sizeof info->driver, "%s%sfor CUDA %d.%d", release, *release ? " " : "",
               version / 1000, version % 1000 / 10);
    return true;
}

static bool retain(int ordinal, union context *context, GError **error) {
    int handle = 0;
    return succeeded(cuda.driver.get(&handle, ordinal), "open the GPU", error) &&
           succeeded(cuda.retain_context(&context->cuda, handle), "create a context", error);
}

static void release(int ordinal) {
    int handle = 0;
    if (!cuda.driver.get(&handle, ordinal))
        cuda.release_context(handle);
}

static bool current(union context *context, GError **error) {
    return succeeded(cuda.get_context(&context->cuda), "name the current context", error);
}

static bool select_gpu(union context context, GError **error) {
    return succeeded(cuda.set_context(context.cuda), "use the context", error);
}

// Unless it asks, a kernel's static and dynamic shared memory have one allowance between them.
static bool allow_shared(void *kernel, uint32_t bytes, GError **error) {
    return succeeded(cuda.set_attribute(kernel, MOST_DYNAMIC_SHARED, (int)bytes),
                     "give a kernel its shared memory", error);
}

static const char *const strict_flags[] = {"--std=c++17", "--fmad=false", "--ftz=false", "--prec-div=true",
                                           NULL};

const struct back_end cuda_back_end = {.prefix = "cuda",
                                       .driver = &cuda.driver,
                                       .strict_flags = strict_flags,
                                       .count = count_gpus,
                                       .describe = describe,
                                       .retain = retain,
                                       .release = release,
                                       .current = current,
                                       .select = select_gpu,
                                       .allow_shared = allow_shared,
                                       .open_compiler = nvrtc_open};
