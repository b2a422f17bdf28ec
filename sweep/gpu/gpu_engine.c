// Chunks go round the streams, each with its own buffers: subject's kernel, then screen's kernel, with the
// results still in the GPU's cache. The host waits once a batch, and fetches only the tally.
#include "sweep/gpu/gpu_engine.h"
#include "checks/fault_model.h"
#include "kernels/source.h"
#include "record/record.h"
#include "sweep/other_calls.h"

_Static_assert((int)GPU_TILE == (int)TILE, "a thread block takes one tile");

static void prepare(struct engine *engine, const struct check *check, const struct space *space) {
    struct gpu_engine *gpu = (struct gpu_engine *)engine;
    if (check->op->array == ARRAY_FILL)
        own_kernel_prepare(gpu, source_for_fill_screen());
    if (check_is_tabled(check))
        own_kernel_prepare(gpu, source_for_table_screen());
    if (check_rules(check).screen == SCREEN_NONE)
        return;
    if (!space_is_exhaustive(space))
        own_kernel_prepare(gpu, source_for_operands());
    own_kernel_prepare(gpu, source_for_screen(check, 0));
}

bool launch_tiles(struct gpu_engine *gpu, void *kernel, uint64_t count, int stream, void *job,
                  GError **error) {
    struct device *device = gpu->engine.device;
    return device->launch(
        device, &(struct launch){kernel, (uint32_t)(count / TILE), GPU_THREADS, stream, job, 0}, error);
}

// The function may switch to another GPU, whether it succeeds or not.
bool gpu_call_function(struct device *device, const struct sweep *sweep, struct conform_batch *batch,
                       GError **error) {
    bool called = external_call(sweep->external, batch, error);
    return device->enter(device, called ? error : NULL) && called;
}

// An external function may leave its results elsewhere, so this can change the chunk.
bool apply_subject(struct gpu_engine *gpu, const struct sweep *sweep, uint64_t index, uint64_t count,
                   int stream, struct chunk *chunk, GError **error) {
    struct device *device = gpu->engine.device;
    if (!sweep->external)
        return launch_tiles(gpu, sweep->subject,
                            count * ((sweep->convention == CONVENTION_WHOLE_ARRAY) ? TILE / GPU_THREADS : 1),
                            stream, chunk, error);
    uint32_t arity = sweep->space->domain.arity;
    struct conform_batch batch = batch_of((struct conform_arrays){
        .x = chunk->a, .y = arity > 1 ? chunk->b : 0, .out = chunk->results, .n = count});
    batch.c = batch_of((struct conform_arrays){.x = arity > 2 ? chunk->c : 0}).a;
    void *room = batch.out;
    uint64_t unused = 0;
    // The copy waits for the operands, and for the screen of the function's last results.
    bool called = device->download(device, &unused, gpu->tally, sizeof unused, error) &&
                  gpu_call_function(device, sweep, &batch, error) &&
                  other_calls_amend(sweep->external->other_calls, index, count, &batch.out, room, error);
    chunk->results = (uint64_t)batch.out;
    return called &&
           (chunk->results % 16 == 0 ||
            fail(error, FAULT_SYSTEM, "on a GPU, the function's results must be aligned to 16 bytes"));
}

bool needs_stored_operands(const struct sweep *sweep) {
    return sweep->external || (sweep->convention == CONVENTION_WHOLE_ARRAY);
}

// The host makes these operands, so that a run with no screen compiles nothing but its subjects.
static bool upload_operands(struct device *device, const struct sweep *sweep, struct chunk chunk,
                            GError **error) {
    uint32_t bytes = storage_bytes(sweep->space->domain.operand), arity = sweep->space->domain.arity;
    size_t size = sweep->count * bytes;
    g_autofree char *arrays = g_malloc(3 * size);
    for (uint64_t i = 0; i < sweep->count; i++) {
        struct operands x = space_operands(sweep->space, sweep->start + i);
        store_bits(arrays, bytes, i, x.a);
        store_bits(arrays + size, bytes, i, x.b);
        store_bits(arrays + 2 * size, bytes, i, x.c);
    }
    return device->upload(device, chunk.a, arrays, size, error) &&
           (arity < 2 || device->upload(device, chunk.b, arrays + size, size, error)) &&
           (arity < 3 || device->upload(device, chunk.c, arrays + 2 * size, size, error));
}

static bool collect(struct engine *engine, const struct sweep *sweep, void *results, GError **error) {
    struct gpu_engine *gpu = (struct gpu_engine *)engine;
    struct device *device = engine->device;
    struct chunk chunk = gpu->buffers[0];
    chunk.view = sweep->view;
    size_t bytes = sweep->count * storage_bytes(check_result(sweep->check));
    return upload_operands(device, sweep, chunk, error) &&
           apply_subject(gpu, sweep, sweep->start, sweep->count, 0, &chunk, error) &&
           device->download(device, results, chunk.results, bytes, error) &&
           device->fill(device, gpu->buffers[0].results, POISON_BYTE, bytes, error);
}

// Part of one segment.
struct batch {
    const struct sweep *sweep;
    const struct segment *segment;
    uint64_t start, count;
    void *operands_kernel, *screen_kernel; // the first is NULL where operands come from the index
};

static bool launch_batch(struct gpu_engine *gpu, struct batch b, GError **error) {
    struct device *device = gpu->engine.device;
    const struct sweep *sweep = b.sweep;
    struct screen_job job = {.rules = fault_model_rules(sweep->check, sweep->fault_model),
                             .detailed = sweep->detailed,
                             .thorough = sweep->thorough,
                             .tally = gpu->tally,
                             .stratum_bits = sweep->audit ? sweep->audit->stratum_bits : 0,
                             .samples = sweep->audit ? gpu->samples : 0};
    uint64_t step = b.operands_kernel ? STORED_CHUNK : CHUNK;
    for (uint64_t offset = 0; offset < b.count; offset += step) {
        uint64_t count = MIN(step, b.count - offset);
        int stream = (int)(offset / step % STREAMS);
        job.index = b.start + offset;
        job.offset = (uint32_t)offset;
        job.chunk = gpu->buffers[stream];
        job.chunk.a = b.operands_kernel ? job.chunk.a : 0;
        job.chunk.view = sweep->view;
        job.chunk.first = job.index - b.segment->start;
        struct operands_job operands = {job.chunk, sweep->space->domain, b.segment->family};
        bool launched =
            (!b.operands_kernel || launch_tiles(gpu, b.operands_kernel, count, stream, &operands, error)) &&
            (sweep->replay ? device->upload(device, job.chunk.results,
                                            (const uint16_t *)sweep->replay + (job.index - sweep->start),
                                            2 * count, error)
                           : apply_subject(gpu, sweep, job.index, count, stream, &job.chunk, error)) &&
            launch_tiles(gpu, b.screen_kernel, count, stream, &job, error);
        if (!launched)
            return false;
    }
    // The screen of counted operands poisons only enough for another launch of the same kind.
    for (uint64_t i = 0; !b.operands_kernel && i < STREAMS && i * CHUNK < b.count; i++)
        if (!device->fill(device, gpu->buffers[i].results, POISON_BYTE, 2 * MIN(b.count, CHUNK), error))
            return false;
    return true;
}

static struct indexed_result unpack(struct batch b, atomic_word packed_result) {
    return (struct indexed_result){b.start + (packed_result >> 16), packed_result & 0xffff};
}

static void add_counts(struct batch b, const struct batch_counts *counts, struct tally *tally) {
    for (int copy = 0; copy < COUNTER_COPIES; copy++) {
        tally->exact += counts->counters[copy][COUNTER_EXACT];
        tally->referrals += counts->counters[copy][COUNTER_REFERRALS];
        for (int bin = 0; bin < BIN_COUNT; bin++)
            tally->counts[bin] += counts->counters[copy][bin];
    }
    for (int bin = 0; bin < BIN_COUNT; bin++)
        for (int i = 0; i < WITNESSES_PER_BIN && counts->first[bin][i]; i++)
            tally_witness(tally, bin, unpack(b, ~counts->first[bin][i]));
}

static bool add_worst(struct gpu_engine *gpu, struct batch b, atomic_word place, struct tally *tally,
                      GError **error) {
    struct device *device = gpu->engine.device;
    uint64_t span = (uint32_t)~place % WORST_SLOTS;
    atomic_word worst = 0;
    if (place && !device->download(device, &worst,
                                   gpu->tally + offsetof(struct batch_tally, worst) + span * sizeof worst,
                                   sizeof worst, error))
        return false;
    if (worst)
        tally_worst(tally, error_of_key(b.sweep->check->format->encoding, (uint32_t)(worst >> 32)),
                    unpack(b, span << 32 | ((uint32_t)worst ^ 0xffff0000u)));
    return true;
}

atomic_word *fetch_queue(struct gpu_engine *gpu, uint64_t count, GError **error) {
    struct device *device = gpu->engine.device;
    g_autofree atomic_word *queue = g_new(atomic_word, count + 1);
    return !count || device->download(device, queue, gpu->tally + offsetof(struct batch_tally, unsettled),
                                      count * sizeof *queue, error)
               ? g_steal_pointer(&queue)
               : NULL;
}

static bool add_unsettled(struct gpu_engine *gpu, struct batch b, uint64_t unsettled, struct tally *tally,
                          GError **error) {
    const struct check *check = b.sweep->check;
    g_autofree atomic_word *queue = fetch_queue(gpu, unsettled, error);
    if (!queue)
        return false;
    for (uint64_t i = 0; i < unsettled; i++) {
        struct indexed_result s = unpack(b, queue[i]);
        if (s.index >= b.start + b.count)
            return fail(error, FAULT_SYSTEM, "the GPU's tally was overwritten");
        struct operands x = space_operands(b.sweep->space, s.index);
        uint16_t verdict = tally_settle(tally, check, x, s);
        if (b.sweep->error_map && verdict)
            error_map_place(b.sweep->error_map, check_operand(check)->encoding, operation_arity(check->op),
                            (struct inexact){s.index, s.got, x, verdict, 0});
    }
    return true;
}

static bool add_listed(struct gpu_engine *gpu, struct batch b, uint64_t count, struct failure_sink *sink,
                       GError **error) {
    struct device *device = gpu->engine.device;
    if (!count || !failure_sink_is_open(sink))
        return true;
    if (count > MOST_LISTED) {
        sink->count = MOST_LISTED + 1;
        return true;
    }
    g_autofree atomic_word *listed = g_new(atomic_word, count);
    if (!device->download(device, listed, gpu->tally + offsetof(struct batch_tally, listed),
                          count * sizeof *listed, error))
        return false;
    for (uint64_t i = 0; i < count; i++) {
        struct indexed_result s = unpack(b, listed[i] << 16 >> 16);
        if (s.index >= b.start + b.count || listed[i] >> 48 >= CAUSE_COUNT)
            return fail(error, FAULT_SYSTEM, "the GPU's tally was overwritten");
        failure_sink_add(sink, s.index, s.got, listed[i] >> 48);
    }
    return true;
}

static bool add_error_map(struct gpu_engine *gpu, struct error_map *error_map, GError **error) {
    struct device *device = gpu->engine.device;
    g_autofree struct error_map *fetched = g_new(struct error_map, 1);
    if (error_map && !device->download(device, fetched, gpu->tally + offsetof(struct batch_tally, error_map),
                                       sizeof *fetched, error))
        return false;
    if (error_map)
        error_map_merge(error_map, fetched, 1);
    return true;
}

// A subject that fails only now and then must not pass by its second run.
static bool check_rerun(const struct tally *before, const struct tally *forgotten, const struct tally *after,
                        GError **error) {
    uint64_t failing = sum_of_causes(before->counts);
    return sum_of_causes(after->counts) > failing ||
           (sum_of_causes(forgotten->counts) == failing && forgotten->exact == after->exact) ||
           fail(error, FAULT_SYSTEM, "it gave other results when the same inputs were run again");
}

static bool screen_batch(struct gpu_engine *gpu, struct batch b, struct tally *tally, GError **error) {
    struct device *device = gpu->engine.device;
    struct batch_counts counts;
    if (!device->fill(device, gpu->tally, 0, offsetof(struct batch_tally, unsettled), error) ||
        !launch_batch(gpu, b, error) || !device->download(device, &counts, gpu->tally, sizeof counts, error))
        return false;
    if (counts.unsettled > UNSETTLED_CAPACITY) {
        // More for MPFR than the queue holds: forget this batch and run it in halves.
        if (counts.unsettled > b.count)
            return fail(error, FAULT_SYSTEM, "the GPU's tally was overwritten");
        struct batch low = b, high = b;
        low.count = b.count / 2 / TILE * TILE;
        high.start += low.count;
        high.count -= low.count;
        struct tally before = *tally, forgotten = before;
        add_counts(b, &counts, &forgotten);
        return screen_batch(gpu, low, tally, error) && screen_batch(gpu, high, tally, error) &&
               check_rerun(&before, &forgotten, tally, error);
    }
    uint64_t exact_before = tally->exact;
    add_counts(b, &counts, tally);
    sweep_advance(b.sweep, b.count);
    return tally->exact - exact_before == b.count || b.sweep->fault_model ||
           (add_worst(gpu, b, counts.worst_span, tally, error) &&
            add_listed(gpu, b, counts.listed, tally->failures, error) &&
            add_unsettled(gpu, b, counts.unsettled, tally, error) &&
            add_error_map(gpu, b.sweep->error_map, error));
}

bool gpu_screen_separately(struct gpu_engine *gpu, const struct sweep *sweep, struct tally *tally,
                           GError **error) {
    struct batch b = {.sweep = sweep};
    uint64_t end = sweep->start + sweep->count;
    for (b.start = sweep->start; b.start < end; b.start += b.count) {
        b.segment = space_segment(sweep->space, b.start);
        b.count = MIN(MIN(end, b.segment->start + b.segment->count) - b.start, LARGEST_BATCH);
        bool stored = b.segment->family != INPUTS_ALL || needs_stored_operands(sweep);
        b.screen_kernel =
            own_kernel(gpu, source_for_screen(sweep->check, sweep->fault_model), "conform_screen", error);
        b.operands_kernel = stored && b.screen_kernel
                                ? own_kernel(gpu, source_for_operands(), "conform_operands", error)
                                : NULL;
        if (!b.screen_kernel || (stored && !b.operands_kernel) || !screen_batch(gpu, b, tally, error))
            return false;
    }
    return true;
}

static bool screen(struct engine *engine, const struct sweep *sweep, struct tally *tally, GError **error) {
    struct gpu_engine *gpu = (struct gpu_engine *)engine;
    struct device *device = engine->device;
    struct audit *audit = sweep->audit;
    if (sweep->table)
        return gpu_screen_by_table(gpu, sweep, tally, error);
    size_t sample_bytes = audit ? audit->count * sizeof *audit->samples : 0;
    bool fused = sweep->triples && audit && sweep->space->segments->family == INPUTS_ALL;
    return (!audit || device->upload(device, gpu->samples, audit->samples, sample_bytes, error)) &&
           (fused ? gpu_screen_triples : gpu_screen_separately)(gpu, sweep, tally, error) &&
           (!audit || device->download(device, audit->samples, gpu->samples, sample_bytes, error));
}

static void close_engine(struct engine *engine) {
    struct gpu_engine *gpu = (struct gpu_engine *)engine;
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

struct engine *gpu_engine_open(struct device *device, int jobs, GError **error) {
    g_autofree struct gpu_engine *gpu = g_new0(struct gpu_engine, 1);
    gpu->engine = (struct engine){device, jobs,           device->info.target, prepare,     collect,
                                  screen, gpu_call_array, gpu_screen_fill,     close_engine};
    bool ready = device->find_compiler(device, LANGUAGE_CXX, error) &&
                 device->allocate(device, sizeof(struct batch_tally), &gpu->tally, error) &&
                 device->allocate(device, MAX_SAMPLES * sizeof(struct sample), &gpu->samples, error);
    for (int i = 0; ready && i < STREAMS; i++)
        ready = allocate_buffers(device, &gpu->buffers[i], error);
    if (!ready)
        return NULL;
    g_mutex_init(&gpu->lock);
    gpu->kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, own_kernel_free);
    return (struct engine *)g_steal_pointer(&gpu);
}
