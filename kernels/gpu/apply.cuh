// Runs a subject on a tile. This is all of conform that is compiled with the user's flags, and it has no
// floating-point arithmetic for them to change.
#pragma once
#include "kernels/gpu/tile.cuh"

template <class Result, Result (*subject)(uint64_t, uint64_t, uint64_t)>
PORTABLE void apply(struct chunk chunk, uint32_t arity, uint32_t bytes) {
    Result *results = (Result *)chunk.results + tile_start();
    if (chunk.a || arity * bytes > 4) {
#pragma unroll 1
        for (uint32_t place = threadIdx.x; place < GPU_TILE; place += GPU_THREADS) {
            struct operands x = stored_operands(chunk, arity, bytes, place);
            results[place] = subject(x.a, x.b, x.c);
        }
        return;
    }
#pragma unroll 1
    for (uint32_t group = 0; group < GROUPS; group++) {
        group_of<Result> out;
#pragma unroll
        for (uint32_t k = 0; k < GROUP; k++) {
            struct operands x = counted_operands(chunk, arity, bytes, place_in_tile(group, k));
            out.lane[k] = subject(x.a, x.b, x.c);
        }
        *(group_of<Result> *)(results + place_in_tile(group, 0)) = out;
    }
}
