// Which inputs a thread takes.
#pragma once
#include "kernels/gpu/jobs.h"

PORTABLE uint32_t place_in_tile(uint32_t group, uint32_t k) {
    return (group * GPU_THREADS + threadIdx.x) * GROUP + k;
}

PORTABLE uint32_t tile_start() {
    return blockIdx.x * GPU_TILE;
}

// Within a tile of INPUTS_ALL only the last operand moves, which lets the compiler hoist work on the others.
PORTABLE struct operands counted_operands(struct chunk chunk, uint32_t arity, uint32_t bytes, uint32_t lanes,
                                          uint32_t place) {
    struct operands x = digits_of(arity, 8 * bytes, (chunk.first + tile_start()) / lanes);
    uint32_t call = place / lanes;
    x = arity == 1   ? operands_of((uint32_t)x.a + call, 0, 0)
        : arity == 2 ? operands_of(x.a, (uint32_t)x.b + call, 0)
                     : operands_of(x.a, x.b, (uint32_t)x.c + call);
    return place % lanes ? high_lane_of(arity, 8 * bytes, x) : x;
}

PORTABLE struct operands stored_operands(struct chunk chunk, uint32_t arity, uint32_t bytes, uint32_t i) {
    return operands_of(load_bits((const void *)chunk.a, bytes, i),
                       arity > 1 ? load_bits((const void *)chunk.b, bytes, i) : 0,
                       arity > 2 ? load_bits((const void *)chunk.c, bytes, i) : 0);
}
