// Counts the results of a tile that a fault model gives too, as if they were exact.
#include "checks/screen/fault_model.h"
#include "kernels/gpu/rules.cuh"

extern "C" __global__ void __launch_bounds__(GPU_THREADS) conform_screen(struct screen_job job) {
    struct rules r = specialised(job.rules);
    uint32_t matches = 0;
#pragma unroll 1
    for (uint32_t i = 0; i < GROUPS * GROUP; i++) {
        uint32_t place = place_in_tile(i / GROUP, i % GROUP);
        struct operands x = operands_at(job.chunk, r, job.chunk.a != 0, place);
        uint16_t got = ((const uint16_t *)job.chunk.results)[tile_start() + (place ^ r.swapped_lanes)];
        matches += !mismatch(r, got, r.route ? routed_answer(r, x) : right_answer(r, x));
    }
    count((struct batch_tally *)job.tally, COUNTER_EXACT, matches);
    poison_tile(job.chunk);
}
