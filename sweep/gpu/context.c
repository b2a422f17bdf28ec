// Readies a GPU: its buffers, and the kernels that are conform's own.
#include "kernels/source.h"
#include "sweep/gpu/gpu.h"

static void prepare(struct source_factory *factory, const struct check *check, bool stored_operands) {
    struct gpu_context *gpu = (struct gpu_context *)factory;
    if (operation_prototype(check->op)->keyed)
        own_kernel_prepare(gpu, source_for_fill_screen());
    if (check_is_tabled(check))
        own_kernel_prepare(gpu, source_for_table_screen());
    if (check_screen(check) == SCREEN_NONE)
        return;
    if (stored_operands)
        own_kernel_prepare(gpu, source_for_operands());
    own_kernel_prepare(gpu, source_for_screen(check, 0));
}

static void close_factory(struct source_factory *factory) {
    struct gpu_context *gpu = (struct gpu_context *)factory;
    own_kernels_unload(gpu);
    g_hash_table_unref(gpu->kernels);
    g_mutex_clear(&gpu->lock);
    g_free(gpu);
}

// Results start out poisoned, and whoever reads them poisons them again.
static bool allocate_buffers(struct device *device, struct chunk *buffers, GError **error) {
    return device->allocate(device, STORED_CHUNK * sizeof(uint64_t), &buffers->a, error) &&
           device->allocate(device, STORED_CHUNK * sizeof(uint16_t), &buffers->b, error) &&
           device->allocate(device, STORED_CHUNK * sizeof(uint16_t), &buffers->c, error) &&
           device->allocate(device, CHUNK * sizeof(uint16_t), &buffers->results, error) &&
           device->allocate(device, sizeof(uint64_t) * CHUNK / TILE * GPU_THREADS, &buffers->scratch,
                            error) &&
           device->fill(device, buffers->results, POISON_BYTE, CHUNK * sizeof(uint16_t), error);
}

struct source_factory *gpu_factory_open(struct device *device, GError **error) {
    g_autofree struct gpu_context *gpu = g_new0(struct gpu_context, 1);
    gpu->factory = (struct source_factory){
        device,  device->info.target, gpu_subject_source, gpu_function_source, gpu_upload_source,
        prepare, close_factory};
    bool ready = device->info.gpu && device->find_compiler(device, LANGUAGE_CXX, error) &&
                 device->allocate(device, sizeof(struct batch_tally), &gpu->tally, error) &&
                 device->allocate(device, MAX_SAMPLES * sizeof(struct sample), &gpu->samples, error);
    for (int i = 0; ready && i < STREAMS; i++)
        ready = allocate_buffers(device, &gpu->buffers[i], error);
    if (!ready)
        return NULL;
    g_mutex_init(&gpu->lock);
    gpu->kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, own_kernel_free);
    return (struct source_factory *)g_steal_pointer(&gpu);
}
