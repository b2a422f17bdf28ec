// A GPU counts the results that are a table's answers. Only a stretch where some are not is fetched, and
// judged on the host.
#include "checks/fault_model.h"
#include "formats/real.h"
#include "kernels/source.h"
#include "sweep/gpu/gpu.h"

enum { STRETCH = 1 << 26, LARGEST_TABLE = sizeof(uint32_t) << 21 };

// The range lies in one segment, and fits the buffers.
static bool run_chunk(const struct sweep *sweep, struct chunk *chunk, GError **error) {
    const struct gpu_source *source = gpu_source_of(sweep);
    const struct segment *segment = space_segment(sweep->space, sweep->start);
    bool stored = segment->kind != INPUTS_ALL || source->reads_operands;
    void *kernel = stored ? own_kernel(source->gpu, source_for_operands(), "conform_operands", error) : NULL;
    *chunk = source->gpu->buffers[0];
    chunk->a = stored ? chunk->a : 0;
    chunk->view = sweep->view;
    chunk->first = sweep->start - segment->start;
    struct operands_job operands = {*chunk, sweep->space->domain, segment->kind};
    return (!stored || (kernel && launch_tiles(source->gpu, kernel, sweep->count, 0, &operands, error))) &&
           source->apply(sweep, 0, chunk, error);
}

// It differs from the GPU's source in that the GPU makes the operands too.
struct fetched {
    struct source source;
    struct gpu_source *from;
};

static const void *fetch_results(const struct sweep *sweep, void *room, GError **error) {
    struct gpu_source *from = ((struct fetched *)sweep->source)->from;
    struct device *device = from->gpu->factory.device;
    struct sweep part = *sweep;
    struct chunk chunk;
    size_t bytes = part.count * storage_bytes(check_result(part.check));
    part.source = &from->source;
    bool fetched = run_chunk(&part, &chunk, error) &&
                   device->download(device, room, chunk.results, bytes, error) &&
                   device->fill(device, from->gpu->buffers[0].results, POISON_BYTE, bytes, error);
    return fetched ? room : NULL;
}

static bool count_matches(struct gpu_context *gpu, const struct table *table, const struct sweep *part,
                          struct audit *audit, atomic_word *matches, GError **error) {
    struct device *device = gpu->factory.device;
    struct encoding e = check_result(part->check);
    void *kernel = own_kernel(gpu, source_for_table_screen(), "conform_table_screen", error);
    struct table_job job = {.table = gpu->table,
                            .matches = gpu->tally,
                            .samples = audit ? gpu->samples : 0,
                            .shift = table->shift,
                            .bytes = storage_bytes(e),
                            .lanes = check_lanes(part->check),
                            .stratum_bits = audit ? audit->stratum_bits : 0,
                            .nan_sign = e.specials == SPECIALS_SIGN_NAN || part->check->contract.fixed_nan
                                            ? 0
                                            : (uint32_t)sign_bit(e),
                            .nan = e.specials == SPECIALS_NONE ? UINT32_MAX : (uint32_t)code_for_nan(e)};
    size_t sample_bytes = audit ? audit->count * sizeof *audit->samples : 0;
    bool ran = kernel && device->fill(device, gpu->tally, 0, sizeof *matches, error) &&
               (!audit || device->upload(device, gpu->samples, audit->samples, sample_bytes, error));
    for (job.index = part->start; ran && job.index < part->start + part->count; job.index += STORED_CHUNK) {
        struct sweep chunk =
            sweep_part(part, job.index, MIN(STORED_CHUNK, part->start + part->count - job.index));
        ran = run_chunk(&chunk, &job.chunk, error) && launch_tiles(gpu, kernel, chunk.count, 0, &job, error);
    }
    return ran && device->download(device, matches, gpu->tally, sizeof *matches, error) &&
           (!audit || device->download(device, audit->samples, gpu->samples, sample_bytes, error));
}

bool gpu_screen_by_table(struct screen *screen, const struct sweep *sweep, struct evidence *evidence,
                         GError **error) {
    struct gpu_context *gpu = gpu_source_of(sweep)->gpu;
    struct device *device = gpu->factory.device;
    const struct table *table = screen->on_host->table;
    struct fetched fetched = {{.results = fetch_results}, gpu_source_of(sweep)};
    bool swapped = screen->fault_model >> TRAIT_SWAPS_LANES & 1;
    bool screened =
        (gpu->table || device->allocate(device, LARGEST_TABLE, &gpu->table, error)) &&
        device->upload(device, gpu->table, table->answers, table->count * sizeof(uint32_t), error);
    for (uint64_t start = sweep->start, end = start + sweep->count; screened && start < end;) {
        const struct segment *segment = space_segment(sweep->space, start);
        struct sweep part =
            sweep_part(sweep, start, MIN(MIN(end, segment->start + segment->count) - start, STRETCH));
        atomic_word matches = 0;
        start += part.count;
        screened = swapped || count_matches(gpu, table, &part, evidence->audit, &matches, error);
        if (matches == part.count) {
            evidence->tally.exact += matches;
            sweep_advance(sweep, matches);
        } else {
            part.source = &fetched.source;
            screened = screened && screen_judge(screen, &part, evidence, error);
        }
    }
    return screened;
}
