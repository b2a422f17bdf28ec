// Compiles and loads conform's own GPU kernels, each once.
#include "kernels/embedded.h"
#include "sweep/gpu/gpu.h"

struct own_kernel {
    GBytes *image;
    struct module module;
    void *function;
};

void own_kernel_free(void *kernel) {
    g_bytes_unref(((struct own_kernel *)kernel)->image);
    g_free(kernel);
}

// The first caller for a source compiles it. Later ones get the entry, whose image is NULL until that is
// done.
static struct own_kernel *compile_once(struct gpu_context *gpu, const char *source, GError **error) {
    g_mutex_lock(&gpu->lock);
    struct own_kernel *kernel = g_hash_table_lookup(gpu->kernels, source);
    bool first = !kernel;
    if (first) {
        kernel = g_new0(struct own_kernel, 1);
        g_hash_table_insert(gpu->kernels, g_strdup(source), kernel);
    }
    g_mutex_unlock(&gpu->lock);
    // Compiling ahead drops its errors, so a caller that wants one tries again.
    if (first || (error && !kernel->image)) {
        struct device *device = gpu->factory.device;
        kernel->image = device->compile(
            device, &(struct unit){source, LANGUAGE_CXX, device->strict_flags, embedded_gpu_text, false},
            error);
    }
    return kernel;
}

void own_kernel_prepare(struct gpu_context *gpu, char *source) {
    compile_once(gpu, source, NULL);
    g_free(source);
}

void *own_kernel(struct gpu_context *gpu, char *source, const char *name, GError **error) {
    struct device *device = gpu->factory.device;
    struct own_kernel *kernel = compile_once(gpu, source, error);
    g_free(source);
    if (!kernel->image) {
        (*error)->code = FAULT_SYSTEM;
        g_prefix_error(error, "%s does not compile: ", name);
    } else if (!kernel->function && device->load(device, kernel->image, &kernel->module, error)) {
        kernel->function = device->symbol(device, &kernel->module, name);
        if (!kernel->function)
            fail(error, FAULT_SYSTEM, "the driver cannot find the kernel %s", name);
    }
    return kernel->function;
}
void own_kernels_unload(struct gpu_context *gpu) {
    GHashTableIter each;
    struct own_kernel *kernel = NULL;
    for (g_hash_table_iter_init(&each, gpu->kernels); g_hash_table_iter_next(&each, NULL, (void **)&kernel);)
        if (kernel->function)
            gpu->factory.device->unload(gpu->factory.device, &kernel->module);
}
