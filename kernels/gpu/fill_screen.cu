// Counts the elements of a fill's arena that hold what they should: right answers, and poison around them.
#include "kernels/gpu/tile.cuh"
#include "kernels/gpu/warp.cuh"

extern "C" __global__ void conform_fill_screen(struct fill_job job) {
    uint32_t bytes = job.rule.narrowing.format.width / 8, right = 0;
    uint32_t poison = POISON_BYTE * (bytes == 2 ? 0x0101u : 0x01010101u);
    for (uint64_t i = tile_start() + threadIdx.x; i < tile_start() + GPU_TILE && i < job.total;
         i += GPU_THREADS) {
        uint64_t place = i - job.first;
        right += load_bits((const void *)job.arena, bytes, i) ==
                 (place < job.count ? fill_answer(job.rule, job.offset + place) : poison);
    }
    right = warp_sum(right);
    if (threadIdx.x % warpSize == 0)
        atomicAdd((atomic_word *)job.right, (atomic_word)right);
}
