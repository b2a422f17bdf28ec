// The sources of a GPU: a compiled subject, the caller's function, and results that are sent up from the
// host.
#include "checks/family.h"
#include "kernels/source.h"
#include "sweep/array/arena.h"
#include "sweep/gpu/gpu.h"

// Larger inputs are not fetched back to see whether they changed. The smaller cases show that.
enum { MOST_REFETCHED = 1 << 20 };

struct subject_source {
    struct gpu_source base;
    struct loaded code;
};

struct function_source {
    struct gpu_source base;
    struct function *function;
};

struct upload_source {
    struct gpu_source base;
    struct source *host;
};

// The host makes these operands, so that a run with no screen compiles nothing but its subjects.
static bool upload_operands(struct device *device, const struct sweep *sweep, struct chunk chunk,
                            GError **error) {
    const struct domain *d = &sweep->space->domain;
    const device_address places[] = {chunk.a, chunk.b, chunk.c};
    g_autofree uint64_t *arrays = g_new(uint64_t, 3 * sweep->count);
    struct block block;
    const union lanes *const lanes[] = {&block.a, &block.b, &block.c};
    for (uint64_t i = 0; i < sweep->count; i += BLOCK) {
        block_fill_plain(sweep->space, sweep->start + i, &block);
        for (uint32_t k = 0; k < MIN(d->arity, 3); k++) {
            size_t bytes = storage_bytes(d->operands[k]);
            memcpy((char *)(arrays + k * sweep->count) + i * bytes, lanes[k], BLOCK * bytes);
        }
    }
    for (uint32_t k = 0; k < MIN(d->arity, 3); k++)
        if (!device->upload(device, places[k], arrays + k * sweep->count,
                            sweep->count * storage_bytes(d->operands[k]), error))
            return false;
    return true;
}

static const void *copy_back(const struct sweep *sweep, void *room, GError **error) {
    const struct gpu_source *source = gpu_source_of(sweep);
    struct device *device = source->gpu->factory.device;
    struct sweep tiles = sweep_part(sweep, sweep->start, (sweep->count + TILE - 1) / TILE * TILE);
    struct chunk chunk = source->gpu->buffers[0];
    chunk.view = sweep->view;
    size_t bytes = tiles.count * storage_bytes(check_result(sweep->check));
    bool copied = upload_operands(device, &tiles, chunk, error) && source->apply(&tiles, 0, &chunk, error) &&
                  device->download(device, room, chunk.results, bytes, error) &&
                  device->fill(device, source->gpu->buffers[0].results, POISON_BYTE, bytes, error);
    return copied ? room : NULL;
}

static struct gpu_source gpu_source(struct source_factory *factory) {
    return (struct gpu_source){{.any_input = true, .results = copy_back, .screen_in_place = gpu_screen_open},
                               (struct gpu_context *)factory};
}

static const struct loaded *code_of(const struct sweep *sweep) {
    return &((const struct subject_source *)sweep->source)->code;
}

// A subject that takes long calls has a thread for each element.
static bool launch_on_tiles(const struct sweep *sweep, int stream, struct chunk *chunk, GError **error) {
    const struct loaded *code = code_of(sweep);
    return launch_tiles(gpu_source_of(sweep)->gpu, code->entry,
                        sweep->count * (code->long_call ? TILE / GPU_THREADS : 1), stream, chunk, error);
}

// Any thread may be the caller. Memory is freed with the device, so it grows in few steps.
static bool make_room(struct gpu_context *gpu, size_t size, GError **error) {
    struct device *device = gpu->factory.device;
    if (!device->enter(device, error))
        return false;
    if (size > gpu->arena_capacity && !device->allocate(device, 2 * size + ARENA_SLACK, &gpu->arena, error))
        return false;
    gpu->arena_capacity = size > gpu->arena_capacity ? 2 * size : gpu->arena_capacity;
    return true;
}

static bool launch_subject(struct gpu_context *gpu, void *kernel, const struct sweep *sweep,
                           const struct array_case *array_case, const struct layout *l, GError **error) {
    struct device *device = gpu->factory.device;
    const struct array_terms *terms = &sweep->check->array;
    struct array_domain domain = array_domain_of(sweep->check, 0);
    struct array_case part = *array_case;
    part.m = code_of(sweep)->takes_rows ? array_case->m : 1;
    part.blocks = grid_of(&domain) == GRID_ROWS ? part.m : array_case->blocks;
    for (uint64_t row = 0; row < array_case->m; row += part.m) {
        struct conform_arrays call = call_arguments(l, sweep->check, &part, gpu->arena, row);
        if (row && terms->workspace && !device->fill(device, call.workspace, 0, terms->workspace, error))
            return false;
        for (; call.stage < MAX(terms->stages, 1); call.stage++)
            if (!device->launch(device,
                                &(struct launch){kernel, (uint32_t)part.blocks, (uint32_t)part.threads, 0,
                                                 &call, (uint32_t)terms->shared_bytes},
                                error))
                return false;
    }
    return true;
}

static bool upload_arena(struct gpu_context *gpu, const struct arena *arena, GError **error) {
    struct device *device = gpu->factory.device;
    return make_room(gpu, arena->layout.end, error) &&
           device->upload(device, gpu->arena, arena->bytes, arena->layout.end, error);
}

static bool call_kernel(void *kernel, const struct sweep *sweep, const struct array_case *array_case,
                        struct arena *arena, GError **error) {
    struct gpu_context *gpu = gpu_source_of(sweep)->gpu;
    struct device *device = gpu->factory.device;
    const struct layout *l = &arena->layout;
    size_t from = l->inputs_end > MOST_REFETCHED ? l->inputs_end : 0;
    return upload_arena(gpu, arena, error) && launch_subject(gpu, kernel, sweep, array_case, l, error) &&
           device->download(device, arena->bytes + from, gpu->arena + from, l->end - from, error);
}

static bool call_subject(const struct sweep *sweep, const struct array_case *array_case, struct arena *arena,
                         GError **error) {
    return call_kernel(code_of(sweep)->entry, sweep, array_case, arena, error);
}

static bool call_long(const struct sweep *sweep, const struct array_case *array_case, struct arena *arena,
                      GError **error) {
    return call_kernel(code_of(sweep)->long_call, sweep, array_case, arena, error);
}

// The kernel counts what is right, so one that never ran passes nothing.
static bool screen_fill(const struct sweep *sweep, const struct array_case *array_case, bool *exact,
                        GError **error) {
    struct gpu_context *gpu = gpu_source_of(sweep)->gpu;
    struct device *device = gpu->factory.device;
    struct layout l = layout_of(sweep->check, array_case, 0);
    if (sweep->check->array.half_open || sweep->check->array.only_range || sweep->check->array.workspace)
        return true;
    void *kernel = make_room(gpu, l.end, error)
                       ? own_kernel(gpu, source_for_fill_screen(), "conform_fill_screen", error)
                       : NULL;
    uint32_t bytes = element_bytes(sweep->check->format->encoding);
    struct fill_job job = {fill_rule_of(sweep->check, array_case->key),
                           array_case->offset,
                           l.results[0].start / bytes,
                           array_case->n,
                           l.end / bytes,
                           gpu->arena,
                           gpu->tally};
    atomic_word right = 0;
    bool ran =
        kernel && device->fill(device, gpu->arena, POISON_BYTE, l.end, error) &&
        device->fill(device, gpu->tally, 0, sizeof right, error) &&
        launch_subject(gpu, code_of(sweep)->entry, sweep, array_case, &l, error) &&
        device->launch(
            device, &(struct launch){kernel, (uint32_t)(job.total / GPU_TILE + 1), GPU_THREADS, 0, &job, 0},
            error) &&
        device->download(device, &right, gpu->tally, sizeof right, error);
    *exact = right == job.total;
    return ran;
}

struct source *gpu_subject_source(struct source_factory *factory, struct loaded code) {
    struct subject_source s = {gpu_source(factory), code};
    s.base.source.convention = code.convention;
    s.base.source.call = call_subject;
    s.base.source.call_long = code.long_call ? call_long : NULL;
    s.base.source.screen_fill = screen_fill;
    s.base.apply = launch_on_tiles;
    s.base.reads_operands = code.long_call;
    s.base.triples = code.triples;
    return g_memdup2(&s, sizeof s);
}

// The function may switch to another GPU, whether it succeeds or not.
static bool call_function(const struct sweep *sweep, struct conform_batch *batch, GError **error) {
    const struct function_source *f = (const struct function_source *)sweep->source;
    struct device *device = f->base.gpu->factory.device;
    bool called = callback_call(&f->function->callback, batch, error);
    return device->enter(device, called ? error : NULL) && called;
}

static bool call_on_tiles(const struct sweep *sweep, int stream, struct chunk *chunk, GError **error) {
    (void)stream;
    const struct function_source *f = (const struct function_source *)sweep->source;
    struct device *device = f->base.gpu->factory.device;
    uint32_t arity = sweep->space->domain.arity;
    struct conform_batch batch = batch_of((struct conform_arrays){
        {chunk->a, arity > 1 ? chunk->b : 0, arity > 2 ? chunk->c : 0}, chunk->results, .n = sweep->count});
    void *room = batch.out;
    uint64_t unused = 0;
    // The copy waits for the operands, and for the screen of the function's last results.
    bool called =
        other_calls_make(f->function->other_calls, error) &&
        device->download(device, &unused, f->base.gpu->tally, sizeof unused, error) &&
        call_function(sweep, &batch, error) &&
        other_calls_amend(f->function->other_calls, sweep->start, sweep->count, &batch.out, room, error);
    chunk->results = (uint64_t)batch.out;
    return called &&
           (chunk->results % 16 == 0 ||
            fail(error, FAULT_SYSTEM, "on a GPU, the function's results must be aligned to 16 bytes"));
}

static bool download_result(const struct sweep *sweep, void *to, const void *from, size_t size,
                            GError **error) {
    struct device *device = gpu_source_of(sweep)->gpu->factory.device;
    return device->download(device, to, (uint64_t)from, size, error);
}

// Outputs that the function left in memory of its own come straight from there, and its own stream may not
// wait for the upload, so the first copy does.
static bool call_on_rows(const struct sweep *sweep, const struct array_case *array_case, struct arena *arena,
                         GError **error) {
    struct gpu_context *gpu = gpu_source_of(sweep)->gpu;
    struct device *device = gpu->factory.device;
    return upload_arena(gpu, arena, error) && device->download(device, arena->bytes, gpu->arena, 1, error) &&
           callback_answer_case(sweep, array_case, arena, gpu->arena, call_function, download_result, error);
}

struct source *gpu_function_source(struct source_factory *factory, struct function *function) {
    struct function_source f = {gpu_source(factory), function};
    f.base.source.call = call_on_rows;
    f.base.apply = call_on_tiles;
    f.base.reads_operands = true;
    return g_memdup2(&f, sizeof f);
}

static bool upload_results(const struct sweep *sweep, int stream, struct chunk *chunk, GError **error) {
    (void)stream;
    const struct upload_source *u = (const struct upload_source *)sweep->source;
    struct device *device = u->base.gpu->factory.device;
    struct sweep on_host = *sweep;
    on_host.source = u->host;
    return device->upload(device, chunk->results, u->host->results(&on_host, NULL, error),
                          sweep->count * storage_bytes(check_result(sweep->check)), error);
}

struct source *gpu_upload_source(struct source_factory *factory, struct source *host) {
    struct upload_source u = {gpu_source(factory), host};
    u.base.apply = upload_results;
    return g_memdup2(&u, sizeof u);
}
