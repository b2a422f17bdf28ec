#include "kernels/source.h"
#include "sweep/gpu/gpu_engine.h"

// Larger inputs are not fetched back to see whether they changed. The smaller cases show that.
enum { MOST_REFETCHED = 1 << 20 };

// Any thread may be the caller. Memory is freed with the device, so it grows in few steps.
static bool make_room(struct gpu_engine *gpu, size_t size, GError **error) {
    struct device *device = gpu->engine.device;
    if (!device->enter(device, error))
        return false;
    if (size > gpu->arena_capacity && !device->allocate(device, 2 * size + ARENA_SLACK, &gpu->arena, error))
        return false;
    gpu->arena_capacity = size > gpu->arena_capacity ? 2 * size : gpu->arena_capacity;
    return true;
}

static bool launch_subject(struct gpu_engine *gpu, const struct sweep *sweep,
                           const struct array_case *array_case, const struct layout *l, GError **error) {
    struct device *device = gpu->engine.device;
    const struct array_terms *terms = &sweep->check->array;
    struct array_domain domain = array_domain_of(sweep->check, 0);
    struct array_case part = *array_case;
    part.m = sweep->takes_rows ? array_case->m : 1;
    part.blocks = grid_of(&domain) == GRID_ROWS ? part.m : array_case->blocks;
    for (uint64_t row = 0; row < array_case->m; row += part.m) {
        struct conform_arrays call = call_arguments(l, sweep->check, &part, gpu->arena, row);
        if (row && terms->workspace && !device->fill(device, call.workspace, 0, terms->workspace, error))
            return false;
        for (; call.stage < MAX(terms->stages, 1); call.stage++)
            if (!device->launch(device,
                                &(struct launch){sweep->subject, (uint32_t)part.blocks,
                                                 (uint32_t)part.threads, 0, &call,
                                                 (uint32_t)terms->shared_bytes},
                                error))
                return false;
    }
    return true;
}

// Outputs that the function left in memory of its own come straight from there, and its own stream may not
// wait for the upload, so the first copy does.
static bool call_external(struct gpu_engine *gpu, const struct sweep *sweep,
                          const struct array_case *array_case, struct arena *arena, GError **error) {
    struct device *device = gpu->engine.device;
    const struct layout *l = &arena->layout;
    bool done = device->download(device, arena->bytes, gpu->arena, 1, error);
    for (uint64_t row = 0; done && row < array_case->m; row++) {
        struct conform_batch batch = batch_of(call_arguments(l, sweep->check, array_case, gpu->arena, row));
        struct conform_batch host =
            batch_of(call_arguments(l, sweep->check, array_case, (uint64_t)arena->bytes, row));
        done = gpu_call_function(device, sweep, &batch, error) &&
               (!host.out ||
                device->download(device, host.out, (uint64_t)batch.out, l->row_size[REGION_OUT], error)) &&
               (!host.indices || device->download(device, host.indices, (uint64_t)batch.indices,
                                                  l->row_size[REGION_INDICES], error));
    }
    return done;
}

bool gpu_call_array(struct engine *engine, const struct sweep *sweep, const struct array_case *array_case,
                    struct arena *arena, GError **error) {
    struct gpu_engine *gpu = (struct gpu_engine *)engine;
    struct device *device = engine->device;
    const struct layout *l = &arena->layout;
    size_t from = l->inputs_end > MOST_REFETCHED ? l->inputs_end : 0;
    if (!make_room(gpu, l->end, error) || !device->upload(device, gpu->arena, arena->bytes, l->end, error))
        return false;
    if (sweep->external)
        return call_external(gpu, sweep, array_case, arena, error);
    return launch_subject(gpu, sweep, array_case, l, error) &&
           device->download(device, arena->bytes + from, gpu->arena + from, l->end - from, error);
}

// The kernel counts what is right, so one that never ran passes nothing.
bool gpu_screen_fill(struct engine *engine, const struct sweep *sweep, const struct array_case *array_case,
                     bool *exact, GError **error) {
    struct gpu_engine *gpu = (struct gpu_engine *)engine;
    struct device *device = engine->device;
    struct layout l = layout_of(sweep->check, array_case);
    if (sweep->external || sweep->check->array.half_open || sweep->check->array.workspace)
        return true;
    void *kernel = make_room(gpu, l.end, error)
                       ? own_kernel(gpu, source_for_fill_screen(), "conform_fill_screen", error)
                       : NULL;
    uint32_t bytes = element_bytes(sweep->check->format->encoding);
    struct fill_job job = {fill_rule_of(sweep->check, array_case->key),
                           array_case->offset,
                           l.start[REGION_OUT] / bytes,
                           array_case->n,
                           l.end / bytes,
                           gpu->arena,
                           gpu->tally};
    atomic_word right = 0;
    bool ran =
        kernel && device->fill(device, gpu->arena, POISON_BYTE, l.end, error) &&
        device->fill(device, gpu->tally, 0, sizeof right, error) &&
        launch_subject(gpu, sweep, array_case, &l, error) &&
        device->launch(
            device, &(struct launch){kernel, (uint32_t)(job.total / GPU_TILE + 1), GPU_THREADS, 0, &job, 0},
            error) &&
        device->download(device, &right, gpu->tally, sizeof right, error);
    *exact = right == job.total;
    return ran;
}
