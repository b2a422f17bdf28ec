// Writes out a sampled kind's operands, so that no subject's kernel has to compile the enumerators.
#include "kernels/gpu/tile.cuh"

extern "C" __global__ void conform_operands(struct operands_job job) {
    uint32_t bytes = storage_bytes(job.domain.operand);
#pragma unroll 1
    for (uint32_t i = tile_start() + threadIdx.x; i < tile_start() + GPU_TILE; i += GPU_THREADS) {
        struct operands x = input_operands(job.domain, job.kind, job.chunk.first + i);
        store_bits((void *)job.chunk.a, bytes, i, x.a);
        if (job.domain.arity > 1) {
            store_bits((void *)job.chunk.b, bytes, i, x.b);
            store_bits((void *)job.chunk.c, bytes, i, x.c);
        }
    }
}
