// A GPU counts the results that are a table's answers. Only a stretch where some are not is fetched, and
// judged on the host.
#include "checks/fault_model.h"
#include "formats/real.h"
#include "kernels/source.h"
#include "sweep/fed.h"
#include "sweep/gpu/gpu_engine.h"

enum { STRETCH = 1 << 26, LARGEST_TABLE = sizeof(uint32_t) << 21 };

struct gpu_feed {
    struct feed feed;
    struct gpu_engine *gpu;
    const struct sweep *whole;
};

static const void *replay_from(const struct sweep *sweep, uint64_t index) {
    return (const char *)sweep->replay + (index - sweep->start) * storage_bytes(check_result(sweep->check));
}

// The range lies in one segment, and fits the buffers.
static bool run_chunk(struct gpu_engine *gpu, const struct sweep *sweep, struct table_job *job,
                      uint64_t count, GError **error) {
    const struct segment *segment = space_segment(sweep->space, job->index);
    bool stored = segment->family != INPUTS_ALL || needs_stored_operands(sweep);
    void *kernel = stored ? own_kernel(gpu, source_for_operands(), "conform_operands", error) : NULL;
    job->chunk = gpu->buffers[0];
    job->chunk.a = stored ? job->chunk.a : 0;
    job->chunk.view = sweep->view;
    job->chunk.first = job->index - segment->start;
    struct operands_job operands = {job->chunk, sweep->space->domain, segment->family};
    struct device *device = gpu->engine.device;
    return (!stored || (kernel && launch_tiles(gpu, kernel, count, 0, &operands, error))) &&
           (sweep->replay ? device->upload(device, job->chunk.results, replay_from(sweep, job->index),
                                           count * job->bytes, error)
                          : apply_subject(gpu, sweep, job->index, count, 0, &job->chunk, error));
}

static const void *fetch_results(struct feed *feed, const struct sweep *part, void *room, GError **error) {
    const struct sweep *whole = ((struct gpu_feed *)feed)->whole;
    if (whole->replay)
        return replay_from(whole, part->start);
    struct gpu_engine *gpu = ((struct gpu_feed *)feed)->gpu;
    struct device *device = gpu->engine.device;
    struct table_job job = {.index = part->start};
    size_t bytes = part->count * storage_bytes(check_result(part->check));
    bool fetched = run_chunk(gpu, part, &job, part->count, error) &&
                   device->download(device, room, job.chunk.results, bytes, error) &&
                   device->fill(device, gpu->buffers[0].results, POISON_BYTE, bytes, error);
    return fetched ? room : NULL;
}

static bool count_matches(struct gpu_engine *gpu, const struct sweep *part, atomic_word *matches,
                          GError **error) {
    struct device *device = gpu->engine.device;
    struct encoding e = check_result(part->check);
    struct audit *audit = part->audit;
    void *kernel = own_kernel(gpu, source_for_table_screen(), "conform_table_screen", error);
    struct table_job job = {.table = gpu->table,
                            .matches = gpu->tally,
                            .samples = audit ? gpu->samples : 0,
                            .shift = part->table->shift,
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
        uint64_t count = MIN(STORED_CHUNK, part->start + part->count - job.index);
        ran = run_chunk(gpu, part, &job, count, error) && launch_tiles(gpu, kernel, count, 0, &job, error);
    }
    return ran && device->download(device, matches, gpu->tally, sizeof *matches, error) &&
           (!audit || device->download(device, audit->samples, gpu->samples, sample_bytes, error));
}

bool gpu_screen_by_table(struct gpu_engine *gpu, const struct sweep *sweep, struct tally *tally,
                         GError **error) {
    struct device *device = gpu->engine.device;
    struct gpu_feed feed = {{fetch_results, false}, gpu, sweep};
    struct engine *host = fed_engine_open(&feed.feed, 1, error);
    bool screened = host && (gpu->table || device->allocate(device, LARGEST_TABLE, &gpu->table, error)) &&
                    device->upload(device, gpu->table, sweep->table->answers,
                                   sweep->table->count * sizeof(uint32_t), error);
    for (struct sweep part = *sweep; screened && part.start < sweep->start + sweep->count;
         part.start += part.count) {
        const struct segment *segment = space_segment(sweep->space, part.start);
        atomic_word matches = 0;
        part.count =
            MIN(MIN(sweep->start + sweep->count, segment->start + segment->count) - part.start, STRETCH);
        part.replay = sweep->replay ? replay_from(sweep, part.start) : NULL;
        bool swapped = sweep->fault_model >> TRAIT_SWAPS_LANES & 1;
        screened = swapped || count_matches(gpu, &part, &matches, error);
        if (matches == part.count) {
            tally->exact += matches;
            sweep_advance(sweep, matches);
        } else {
            screened = screened && host->screen(host, &part, tally, error);
        }
    }
    if (host)
        host->close(host);
    return screened;
}
