#include "devices/gpu/gpu.h"

struct gpu {
    struct device device;
    const struct back_end *back_end;
    union context own, callers;
    void *streams[STREAMS];
    GArray *allocations;
    struct rtc *rtc;
};

static const struct driver *driver_of(const struct device *device) {
    return ((const struct gpu *)device)->back_end->driver;
}

#define CALL(device, function, action, error, ...)                                                           \
    driver_succeeded(driver_of(device), driver_of(device)->function(__VA_ARGS__), action, error)

bool driver_succeeded(const struct driver *driver, int status, const char *action, GError **error) {
    if (!status)
        return true;
    const char *name = NULL, *meaning = NULL;
    driver->error_name(status, &name);
    driver->error_string(status, &meaning);
    return fail(error, FAULT_SYSTEM, "%s could not %s: %s (%d): %s", driver->vendor, action,
                name ? name : "unknown error", status, meaning ? meaning : "no description");
}

bool gpu_describe(const struct back_end *back_end, int ordinal, struct device_info *info, GError **error) {
    const struct driver *driver = back_end->driver;
    int handle = 0;
    *info = (struct device_info){.gpu = true, .ordinal = ordinal};
    g_snprintf(info->id, sizeof info->id, "%s:%d", back_end->prefix, ordinal);
    return driver_succeeded(driver, driver->get(&handle, ordinal), "find the GPU", error) &&
           driver_succeeded(driver, driver->name(info->name, sizeof info->name, handle), "name the GPU",
                            error) &&
           back_end->describe(handle, info, error);
}

static bool find_compiler(struct device *device, enum language language, GError **error) {
    (void)language;
    struct gpu *gpu = (struct gpu *)device;
    if (!gpu->rtc)
        gpu->rtc = gpu->back_end->open_compiler(&device->info, error);
    return gpu->rtc != NULL;
}

static GBytes *compile(struct device *device, const struct unit *unit, GError **error) {
    return rtc_compile(((struct gpu *)device)->rtc, unit, error);
}

static bool load(struct device *device, GBytes *image, struct module *module, GError **error) {
    if (CALL(device, load, "load a kernel", error, &module->handle, g_bytes_get_data(image, NULL)))
        return true;
    g_prefix_error(error, "with %s and driver %s: ", device->info.compiler, device->info.driver);
    return false;
}

static void *symbol(struct device *device, const struct module *module, const char *name) {
    void *function = NULL;
    return driver_of(device)->function(&function, module->handle, name) ? NULL : function;
}

static void unload(struct device *device, struct module *module) {
    driver_of(device)->unload(module->handle);
}

static bool enter(struct device *device, GError **error) {
    const struct gpu *gpu = (struct gpu *)device;
    return gpu->back_end->select(gpu->own, error);
}

static void close_device(struct device *device) {
    struct gpu *gpu = (struct gpu *)device;
    for (guint i = 0; i < gpu->allocations->len; i++)
        driver_of(device)->release(g_array_index(gpu->allocations, device_address, i));
    for (int i = 0; i < STREAMS && gpu->streams[i]; i++)
        driver_of(device)->destroy_stream(gpu->streams[i]);
    gpu->back_end->select(gpu->callers, NULL);
    if (gpu->back_end->release)
        gpu->back_end->release(device->info.ordinal);
    g_array_unref(gpu->allocations);
    g_clear_pointer(&gpu->rtc, rtc_close);
    g_free(gpu);
}

static bool allocate(struct device *device, size_t bytes, device_address *address, GError **error) {
    return CALL(device, allocate, "allocate memory", error, address, bytes) &&
           g_array_append_vals(((struct gpu *)device)->allocations, address, 1);
}

static bool fill(struct device *device, device_address address, uint8_t byte, size_t bytes, GError **error) {
    return CALL(device, fill, "fill memory", error, address, byte, bytes);
}

static bool upload(struct device *device, device_address to, const void *from, size_t bytes, GError **error) {
    return CALL(device, upload, "copy to the GPU", error, to, from, bytes);
}

// A kernel's fault surfaces here, at the first call that waits for it.
static bool download(struct device *device, void *to, device_address from, size_t bytes, GError **error) {
    return CALL(device, download, "finish the kernels and fetch their results", error, to, from, bytes);
}

static bool launch(struct device *device, const struct launch *l, GError **error) {
    const struct gpu *gpu = (struct gpu *)device;
    void *arguments[] = {l->argument}, *stream = gpu->streams[l->stream];
    if (l->shared_bytes && gpu->back_end->allow_shared &&
        !gpu->back_end->allow_shared(l->kernel, l->shared_bytes, error))
        return false;
    return CALL(device, launch, "launch a kernel", error, l->kernel, l->blocks, 1, 1, l->threads, 1, 1,
                l->shared_bytes, stream, arguments, NULL);
}

struct device *gpu_open(const struct back_end *back_end, const struct device_info *info, GError **error) {
    union context own, callers;
    if (!back_end->current(&callers, error) || !back_end->retain(info->ordinal, &own, error))
        return NULL;
    struct gpu *gpu = g_new(struct gpu, 1);
    *gpu = (struct gpu){.device = {.info = *info,
                                   .find_compiler = find_compiler,
                                   .compile = compile,
                                   .load = load,
                                   .symbol = symbol,
                                   .unload = unload,
                                   .close = close_device,
                                   .strict_flags = back_end->strict_flags,
                                   .enter = enter,
                                   .allocate = allocate,
                                   .fill = fill,
                                   .upload = upload,
                                   .download = download,
                                   .launch = launch},
                        .back_end = back_end,
                        .own = own,
                        .callers = callers,
                        .allocations = g_array_new(false, false, sizeof(device_address))};
    bool ready = enter(&gpu->device, error);
    // Streams made with no flags keep order with the null stream, which is where copies and fills go.
    for (int i = 0; ready && i < STREAMS; i++)
        ready = CALL(&gpu->device, create_stream, "create a stream", error, &gpu->streams[i], 0);
    if (ready)
        return &gpu->device;
    close_device(&gpu->device);
    return NULL;
}
