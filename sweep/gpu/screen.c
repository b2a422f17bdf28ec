// Chunks go round the streams, each with its own buffers: subject's kernel, then screen's kernel, with the
// results still in the GPU's cache. The host waits once a batch, and fetches only the tally.
#include "checks/fault_model.h"
#include "kernels/source.h"
#include "record/record.h"
#include "sweep/gpu/gpu.h"

_Static_assert((int)GPU_TILE == (int)TILE, "a thread block takes one tile");

// Part of one segment.
struct batch {
    const struct sweep *sweep;
    uint32_t fault_model;
    struct evidence *evidence;
    const struct segment *segment;
    uint64_t start, count;
    void *operands_kernel, *screen_kernel; // the first is NULL where operands come from the index
};

static bool launch_batch(struct gpu_context *gpu, struct batch b, GError **error) {
    struct device *device = gpu->factory.device;
    const struct sweep *sweep = b.sweep;
    struct screen_job job = {.rules = fault_model_rules(sweep->check, b.fault_model),
                             .detailed = b.evidence->detailed,
                             .thorough = b.evidence->thorough,
                             .tally = gpu->tally,
                             .stratum_bits = b.evidence->audit ? b.evidence->audit->stratum_bits : 0,
                             .samples = b.evidence->audit ? gpu->samples : 0};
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
        struct operands_job operands = {job.chunk, sweep->space->domain, b.segment->kind};
        struct sweep part = sweep_part(sweep, job.index, count);
        bool launched =
            (!b.operands_kernel || launch_tiles(gpu, b.operands_kernel, count, stream, &operands, error)) &&
            gpu_source_of(sweep)->apply(&part, stream, &job.chunk, error) &&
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

static bool add_worst(struct gpu_context *gpu, struct batch b, atomic_word place, struct tally *tally,
                      GError **error) {
    struct device *device = gpu->factory.device;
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

atomic_word *fetch_queue(struct gpu_context *gpu, uint64_t count, GError **error) {
    struct device *device = gpu->factory.device;
    g_autofree atomic_word *queue = g_new(atomic_word, count + 1);
    return !count || device->download(device, queue, gpu->tally + offsetof(struct batch_tally, unsettled),
                                      count * sizeof *queue, error)
               ? g_steal_pointer(&queue)
               : NULL;
}

static bool add_unsettled(struct gpu_context *gpu, struct batch b, uint64_t unsettled, struct tally *tally,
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
        if (b.evidence->error_map && verdict)
            error_map_place(b.evidence->error_map, operand_encoding(check, 0), operation_arity(check->op),
                            (struct inexact){s.index, s.got, x, verdict, 0});
    }
    return true;
}

static bool add_listed(struct gpu_context *gpu, struct batch b, uint64_t count, struct failure_sink *sink,
                       GError **error) {
    struct device *device = gpu->factory.device;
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

static bool add_error_map(struct gpu_context *gpu, struct error_map *error_map, GError **error) {
    struct device *device = gpu->factory.device;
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

static bool screen_batch(struct gpu_context *gpu, struct batch b, struct tally *tally, GError **error) {
    struct device *device = gpu->factory.device;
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
    return tally->exact - exact_before == b.count || b.fault_model ||
           (add_worst(gpu, b, counts.worst_span, tally, error) &&
            add_listed(gpu, b, counts.listed, tally->failures, error) &&
            add_unsettled(gpu, b, counts.unsettled, tally, error) &&
            add_error_map(gpu, b.evidence->error_map, error));
}

bool gpu_screen_separately(const struct sweep *sweep, uint32_t fault_model, struct evidence *evidence,
                           GError **error) {
    struct gpu_context *gpu = gpu_source_of(sweep)->gpu;
    struct batch b = {sweep, fault_model, evidence};
    uint64_t end = sweep->start + sweep->count;
    for (b.start = sweep->start; b.start < end; b.start += b.count) {
        b.segment = space_segment(sweep->space, b.start);
        b.count = MIN(MIN(end, b.segment->start + b.segment->count) - b.start, LARGEST_BATCH);
        bool stored = b.segment->kind != INPUTS_ALL || gpu_source_of(sweep)->reads_operands;
        b.screen_kernel =
            own_kernel(gpu, source_for_screen(sweep->check, b.fault_model), "conform_screen", error);
        b.operands_kernel = stored && b.screen_kernel
                                ? own_kernel(gpu, source_for_operands(), "conform_operands", error)
                                : NULL;
        if (!b.screen_kernel || (stored && !b.operands_kernel) ||
            !screen_batch(gpu, b, &evidence->tally, error))
            return false;
    }
    return true;
}

static bool judge_on_gpu(struct screen *screen, const struct sweep *sweep, struct evidence *evidence,
                         GError **error) {
    struct gpu_context *gpu = gpu_source_of(sweep)->gpu;
    struct device *device = gpu->factory.device;
    struct audit *audit = evidence->audit;
    size_t sample_bytes = audit ? audit->count * sizeof *audit->samples : 0;
    bool fused = gpu_source_of(sweep)->triples && audit && sweep->space->segments->kind == INPUTS_ALL;
    return (!audit || device->upload(device, gpu->samples, audit->samples, sample_bytes, error)) &&
           (fused ? gpu_screen_triples(sweep, evidence, error)
                  : gpu_screen_separately(sweep, screen->fault_model, evidence, error)) &&
           (!audit || device->download(device, audit->samples, gpu->samples, sample_bytes, error));
}

// The vector screens and the tables have twins here. For any other, the results are copied back.
struct screen *gpu_screen_open(struct source *source, const struct check *check, struct screen *on_host) {
    (void)source;
    struct screen screen = {on_host->table ? gpu_screen_by_table : judge_on_gpu, on_host->fault_model,
                            .audited = true, .second = UINT64_C(1) << 32, .on_host = on_host};
    return on_host->table || (on_host->audited && check_screen(check) != SCREEN_NONE)
               ? g_memdup2(&screen, sizeof screen)
               : NULL;
}
