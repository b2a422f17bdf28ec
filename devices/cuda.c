#include "devices/cuda.h"
#include "devices/library.h"
#include "devices/nvrtc.h"
#include <dlfcn.h>

// Symbols as cuda.h resolves them: the unversioned memory calls take 32-bit addresses.
#define DRIVER_FUNCTIONS(X)                                                                                  \
    X(init, "cuInit", (unsigned flags))                                                                      \
    X(error_name, "cuGetErrorName", (int, const char **))                                                    \
    X(error_string, "cuGetErrorString", (int, const char **))                                                \
    X(version, "cuDriverGetVersion", (int *))                                                                \
    X(count, "cuDeviceGetCount", (int *))                                                                    \
    X(get, "cuDeviceGet", (int *device, int ordinal))                                                        \
    X(name, "cuDeviceGetName", (char *, int size, int device))                                               \
    X(attribute, "cuDeviceGetAttribute", (int *, int attribute, int device))                                 \
    X(retain_context, "cuDevicePrimaryCtxRetain", (void **, int device))                                     \
    X(release_context, "cuDevicePrimaryCtxRelease_v2", (int device))                                         \
    X(set_context, "cuCtxSetCurrent", (void *))                                                              \
    X(create_stream, "cuStreamCreate", (void **, unsigned flags))                                            \
    X(load, "cuModuleLoadData", (void **, const void *image))                                                \
    X(unload, "cuModuleUnload", (void *))                                                                    \
    X(function, "cuModuleGetFunction", (void **, void *module, const char *))                                \
    X(allocate, "cuMemAlloc_v2", (device_address *, size_t))                                                 \
    X(fill, "cuMemsetD8_v2", (device_address, unsigned char, size_t))                                        \
    X(upload, "cuMemcpyHtoD_v2", (device_address, const void *, size_t))                                     \
    X(download, "cuMemcpyDtoH_v2", (void *, device_address, size_t))                                         \
    X(launch, "cuLaunchKernel",                                                                              \
      (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned shared, void *stream,    \
       void **arguments, void **extra))

enum { ERROR_STUB_LIBRARY = 34, ERROR_NO_DEVICE = 100, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

static struct driver { DRIVER_FUNCTIONS(LIBRARY_FIELD) } driver;

#define BINDING(field, symbol, parameters) {symbol, offsetof(struct driver, field)},
static const struct binding bindings[] = {DRIVER_FUNCTIONS(BINDING){0}};

struct gpu {
    struct device device;
    int handle;
    void *streams[STREAMS];
    struct nvrtc *nvrtc;
};

static bool succeeded(int status, const char *action, GError **error) {
    if (!status)
        return true;
    const char *name = NULL, *meaning = NULL;
    driver.error_name(status, &name);
    driver.error_string(status, &meaning);
    return fail(error, FAULT_SYSTEM, "CUDA could not %s: %s (%d): %s", action, name ? name : "unknown error",
                status, meaning ? meaning : "no description");
}

bool cuda_count(int *count, const char **why_none, GError **error) {
    static const char name[] = "libcuda.so.1";
    const char *reason = NULL;
    *count = 0;
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        // Any other complaint is about a driver that is there, or about a library that it needs.
        const char *complaint = dlerror();
        if (!g_str_has_prefix(complaint, "libcuda.so.1: cannot open shared object file: No such file"))
            return fail(error, FAULT_SYSTEM, "cannot load the NVIDIA driver: %s", complaint);
        reason = "no NVIDIA driver is installed (libcuda.so.1 was not found)";
    } else {
        if (!library_bind(library, name, bindings, &driver, error))
            return false;
        int status = driver.init(0);
        reason = status == ERROR_STUB_LIBRARY ? "libcuda.so.1 is the toolkit's link-time stub, not a driver"
                                              : "the NVIDIA driver sees no GPU";
        if (status != ERROR_STUB_LIBRARY && status != ERROR_NO_DEVICE &&
            !(succeeded(status, "start", error) && succeeded(driver.count(count), "count the GPUs", error)))
            return false;
    }
    if (why_none)
        *why_none = reason;
    return true;
}

bool cuda_describe(int ordinal, struct device_info *info, GError **error) {
    static const char action[] = "describe the GPU";
    int handle = 0, major = 0, minor = 0, version = 0;
    *info = (struct device_info){.gpu = true, .ordinal = ordinal};
    if (!succeeded(driver.get(&handle, ordinal), action, error) ||
        !succeeded(driver.name(info->name, sizeof info->name, handle), action, error) ||
        !succeeded(driver.attribute(&major, CAPABILITY_MAJOR, handle), action, error) ||
        !succeeded(driver.attribute(&minor, CAPABILITY_MINOR, handle), action, error) ||
        !succeeded(driver.version(&version), action, error))
        return false;
    g_snprintf(info->id, sizeof info->id, "cuda:%d", ordinal);
    g_snprintf(info->target, sizeof info->target, "sm_%d%d", major, minor);
    // The API gives only the CUDA version that the driver supports. Its own release is in its file's name.
    Dl_info library = {0};
    g_autofree char *path = dladdr((void *)driver.init, &library) ? realpath(library.dli_fname, NULL) : NULL;
    const char *release = path ? g_strrstr(path, ".so.") : NULL;
    release = release && strchr(release + 4, '.') ? release + 4 : NULL;
    g_snprintf(info->driver, sizeof info->driver, "%s%sfor CUDA %d.%d", release ? release : "",
               release ? " " : "", version / 1000, version % 1000 / 10);
    return true;
}

static bool find_compiler(struct device *device, enum language language, GError **error) {
    (void)language;
    struct gpu *gpu = (struct gpu *)device;
    if (!gpu->nvrtc)
        gpu->nvrtc = nvrtc_open(error);
    return gpu->nvrtc && nvrtc_describe(gpu->nvrtc, &device->info, error);
}

static GBytes *compile(struct device *device, const struct unit *unit, GError **error) {
    return nvrtc_compile(((struct gpu *)device)->nvrtc, device->info.target, unit, error);
}

static bool load(struct device *device, GBytes *image, struct module *module, GError **error) {
    if (succeeded(driver.load(&module->handle, g_bytes_get_data(image, NULL)), "load a kernel", error))
        return true;
    g_prefix_error(error, "with %s and driver %s: ", device->info.compiler, device->info.driver);
    return false;
}

static void *symbol(struct device *device, const struct module *module, const char *name) {
    (void)device;
    void *function = NULL;
    return driver.function(&function, module->handle, name) ? NULL : function;
}

static void unload(struct device *device, struct module *module) {
    (void)device;
    driver.unload(module->handle);
}

// Releasing the context frees its memory, streams and modules.
static void close_device(struct device *device) {
    struct gpu *gpu = (struct gpu *)device;
    driver.release_context(gpu->handle);
    nvrtc_close(gpu->nvrtc);
    g_free(gpu);
}

static bool allocate(struct device *device, size_t bytes, device_address *address, GError **error) {
    (void)device;
    return succeeded(driver.allocate(address, bytes), "allocate memory", error);
}

static bool fill(struct device *device, device_address address, uint8_t byte, size_t bytes, GError **error) {
    (void)device;
    return succeeded(driver.fill(address, byte, bytes), "fill memory", error);
}

static bool upload(struct device *device, device_address to, const void *from, size_t bytes, GError **error) {
    (void)device;
    return succeeded(driver.upload(to, from, bytes), "copy to the GPU", error);
}

// A kernel's fault surfaces here, at the first call that waits for it.
static bool download(struct device *device, void *to, device_address from, size_t bytes, GError **error) {
    (void)device;
    return succeeded(driver.download(to, from, bytes), "finish the kernels and fetch their results", error);
}

static bool launch(struct device *device, const struct launch *l, GError **error) {
    void *arguments[] = {l->argument}, *stream = ((struct gpu *)device)->streams[l->stream];
    return succeeded(driver.launch(l->kernel, l->blocks, 1, 1, l->threads, 1, 1, 0, stream, arguments, NULL),
                     "launch a kernel", error);
}

struct device *cuda_open(int ordinal, GError **error) {
    g_autofree struct gpu *gpu = g_new0(struct gpu, 1);
    gpu->device = (struct device){.find_compiler = find_compiler,
                                  .compile = compile,
                                  .load = load,
                                  .symbol = symbol,
                                  .unload = unload,
                                  .close = close_device,
                                  .allocate = allocate,
                                  .fill = fill,
                                  .upload = upload,
                                  .download = download,
                                  .launch = launch};
    void *context = NULL;
    bool ready = cuda_describe(ordinal, &gpu->device.info, error) &&
                 succeeded(driver.get(&gpu->handle, ordinal), "open the GPU", error) &&
                 succeeded(driver.retain_context(&context, gpu->handle), "create a context", error) &&
                 succeeded(driver.set_context(context), "use the context", error);
    // Streams made with no flags keep order with the null stream, which is where copies and fills go.
    for (int i = 0; ready && i < STREAMS; i++)
        ready = succeeded(driver.create_stream(&gpu->streams[i], 0), "create a stream", error);
    return ready ? (struct device *)g_steal_pointer(&gpu) : NULL;
}
