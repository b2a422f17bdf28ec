// Counts the results of a tile that are a table's answers, and poisons them.
#include "checks/screen/table_class.h"
#include "kernels/gpu/tile.cuh"
#include "kernels/gpu/warp.cuh"

extern "C" __global__ void conform_table_screen(struct table_job job) {
    struct sample *sample =
        job.samples ? sample_near((struct sample *)job.samples, job.stratum_bits, job.index + tile_start())
                    : 0;
    uint32_t matches = 0;
    for (uint32_t place = threadIdx.x; place < GPU_TILE; place += GPU_THREADS) {
        uint32_t i = tile_start() + place,
                 got = (uint32_t)load_bits((const void *)job.chunk.results, job.bytes, i);
        struct operands x = job.chunk.a      ? stored_operands(job.chunk, 1, 4, i)
                            : job.lanes == 2 ? counted_operands(job.chunk, 1, 4, 2, place)
                                             : counted_operands(job.chunk, 1, 4, 1, place);
        uint32_t want = ((const uint32_t *)job.table)[table_class((uint32_t)x.a, job.shift)];
        matches += (want == job.nan ? got & ~job.nan_sign : got) == want;
        if (sample && sample->index == job.index + i)
            *sample = {sample->index, got, 0, 1};
        store_bits((void *)job.chunk.results, job.bytes, i, POISON_BYTE * 0x01010101u);
    }
    matches = warp_sum(matches);
    if (threadIdx.x % warpSize == 0)
        atomicAdd((atomic_word *)job.matches, (atomic_word)matches);
}
