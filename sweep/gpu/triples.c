// Drives kernels/gpu/triples.cuh, and leaves to the separate kernels what that cannot take.
#include "sweep/gpu/gpu.h"

// A launch takes about a millisecond on a large GPU, far below any display's watchdog on a small one.
static const uint64_t LAUNCH = UINT64_C(1) << 30, BATCH = UINT64_C(1) << 36;
_Static_assert((1 << 30) / TRIPLES_BLOCK <= CHUNK / TILE, "each thread has a word of scratch");

static bool run_batch(struct gpu_context *gpu, const struct sweep *part, const struct audit *audit,
                      struct batch_counts *counts, GError **error) {
    struct device *device = gpu->factory.device;
    struct triples_job job = {.rules = check_rules(part->check),
                              .batch_start = part->start,
                              .stratum_bits = audit->stratum_bits,
                              .tally = gpu->tally,
                              .samples = gpu->samples};
    bool ran = device->fill(device, gpu->tally, 0, sizeof *counts, error);
    for (uint64_t offset = 0; ran && offset < part->count; offset += LAUNCH) {
        int stream = (int)(offset / LAUNCH % STREAMS);
        uint32_t blocks = (uint32_t)(MIN(LAUNCH, part->count - offset) / TRIPLES_BLOCK);
        job.index = part->start + offset;
        job.scratch = gpu->buffers[stream].scratch;
        ran = device->launch(
            device, &(struct launch){gpu_source_of(part)->triples, blocks, GPU_THREADS, stream, &job, 0},
            error);
    }
    return ran && device->download(device, counts, gpu->tally, sizeof *counts, error);
}

static bool add_queued(struct gpu_context *gpu, const struct sweep *part, uint64_t count,
                       struct evidence *evidence, GError **error) {
    g_autofree atomic_word *queue = fetch_queue(gpu, count, error);
    if (!queue)
        return false;
    struct rules rules = check_rules(part->check);
    for (uint64_t i = 0; i < count; i++)
        if (queue[i] >> 16 >= part->count ||
            !tally_screen(&evidence->tally, evidence->error_map, part->check, &rules, part->space,
                          (struct indexed_result){part->start + (queue[i] >> 16), queue[i] & 0xffff}))
            return fail(error, FAULT_SYSTEM,
                        "the GPU's screen refused a right result, or its tally was overwritten");
    return true;
}

static bool screen_in_batches(struct gpu_context *gpu, const struct sweep *sweep, uint64_t batch,
                              struct evidence *evidence, GError **error);

// A part that overflowed the queue goes again in smaller batches, and last to the separate kernels. The
// subject runs again, so it must be inexact again.
static bool screen_again(struct gpu_context *gpu, const struct sweep *part, struct evidence *evidence,
                         GError **error) {
    uint64_t exact_before = evidence->tally.exact;
    return (part->count > LARGEST_BATCH ? screen_in_batches(gpu, part, LARGEST_BATCH, evidence, error)
                                        : gpu_screen_separately(part, 0, evidence, error)) &&
           (part->count - (evidence->tally.exact - exact_before) > UNSETTLED_CAPACITY / 2 ||
            fail(error, FAULT_SYSTEM,
                 "over %d of the results from input %ju were not exact, and most were when it ran again",
                 UNSETTLED_CAPACITY, (uintmax_t)part->start));
}

static bool screen_in_batches(struct gpu_context *gpu, const struct sweep *sweep, uint64_t batch,
                              struct evidence *evidence, GError **error) {
    struct sweep part = *sweep;
    for (uint64_t end = sweep->start + sweep->count; part.start < end; part.start += part.count) {
        struct batch_counts counts;
        part.count = MIN(batch, end - part.start);
        if (!run_batch(gpu, &part, evidence->audit, &counts, error))
            return false;
        if (counts.unsettled > UNSETTLED_CAPACITY) {
            if (!screen_again(gpu, &part, evidence, error))
                return false;
            continue;
        }
        for (int copy = 0; copy < COUNTER_COPIES; copy++)
            evidence->tally.exact += counts.counters[copy][COUNTER_EXACT];
        if (!add_queued(gpu, &part, counts.unsettled, evidence, error))
            return false;
        sweep_advance(sweep, part.count);
    }
    return true;
}

bool gpu_screen_triples(const struct sweep *sweep, struct evidence *evidence, GError **error) {
    struct gpu_context *gpu = gpu_source_of(sweep)->gpu;
    uint64_t end = sweep->start + sweep->count, walked = MIN(end, sweep->space->segments->count);
    struct sweep head = *sweep, middle = *sweep, tail = *sweep;
    middle.start = MIN((sweep->start + TRIPLES_BLOCK - 1) / TRIPLES_BLOCK * TRIPLES_BLOCK, end);
    tail.start = MAX(walked / TRIPLES_BLOCK * TRIPLES_BLOCK, middle.start);
    head.count = middle.start - head.start;
    middle.count = tail.start - middle.start;
    tail.count = end - tail.start;
    return gpu_screen_separately(&head, 0, evidence, error) &&
           screen_in_batches(gpu, &middle, BATCH, evidence, error) &&
           gpu_screen_separately(&tail, 0, evidence, error);
}
