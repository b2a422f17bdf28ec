// Runs a subject on a tile. This is compiled with the user's flags, and has no floating-point arithmetic for
// them to change.
#pragma once
#include "kernels/gpu/tile.cuh"

template <class Bits, int count> struct alignas(16) group_of { Bits call[count]; };

// `bytes` are those of one lane's first operand. Only a `countable` subject can be given INPUTS_ALL by its
// index.
template <class Result, Result (*subject)(struct conform_call), uint32_t arity, uint32_t bytes,
          uint32_t lanes, bool countable, uint32_t b_bytes, uint32_t c_bytes>
PORTABLE void apply(struct chunk chunk) {
    Result *results = (Result *)chunk.results;
    void *scratch = (uint64_t *)chunk.scratch + blockIdx.x * GPU_THREADS + threadIdx.x;
    if (chunk.a || !countable) {
#pragma unroll 1
        for (uint32_t place = threadIdx.x; place < GPU_TILE / lanes; place += GPU_THREADS) {
            uint32_t i = tile_start() / lanes + place;
            struct operands x =
                operands_of(load_bits((const void *)chunk.a, bytes * lanes, i),
                            arity > 1 ? load_bits((const void *)chunk.b, b_bytes * lanes, i) : 0,
                            arity > 2 ? load_bits((const void *)chunk.c, c_bytes * lanes, i) : 0);
            results[i] =
                subject({x.a, x.b, x.c, (const char *)chunk.a + i * bytes * lanes, scratch, chunk.view});
        }
        return;
    }
#pragma unroll 1
    for (uint32_t group = 0; group < GROUPS; group++) {
        group_of<Result, GROUP / lanes> out;
#pragma unroll
        for (uint32_t k = 0; k < GROUP; k += lanes) {
            struct operands x = counted_operands(chunk, arity, bytes, lanes, place_in_tile(group, k));
            if (lanes == 2) {
                struct operands high = high_lane_of(arity, 8 * bytes, x);
                x = operands_of(x.a | high.a << 8 * bytes % 64, x.b | high.b << 16, x.c | high.c << 16);
            }
            out.call[k / lanes] = subject({x.a, x.b, x.c, 0, scratch, chunk.view});
        }
        *(decltype(out) *)(results + (tile_start() + place_in_tile(group, 0)) / lanes) = out;
    }
}
