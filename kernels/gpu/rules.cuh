// The host defines SCREEN, FORMAT, OPERAND, NEAREST_EVEN, LANES, CLAMPS and FLUSHES before a screen's text.
// The rest of the rules arrive with the launch.
#pragma once
#include "checks/screen/evidence.h"
#include "kernels/gpu/tile.cuh"
#include "kernels/gpu/warp.cuh"

PORTABLE struct rules specialised(struct rules r) {
    const struct encoding format = FORMAT, operand = OPERAND;
    r.screen = SCREEN;
    r.format = format;
    r.operand = operand;
    r.clamp.active = CLAMPS;
    r.round = ROUNDING_COUNT; // any mode: the rounder says which
    return NEAREST_EVEN ? with_rounding(r, ROUND_EVEN) : r;
}

PORTABLE struct operands given_operands(struct chunk chunk, struct rules r, bool stored, uint32_t place) {
    uint32_t arity = screen_arity(r), bytes = storage_bytes(r.operand);
    return stored ? stored_operands(chunk, arity, bytes, tile_start() + place)
                  : counted_operands(chunk, arity, bytes, LANES, place);
}

PORTABLE struct operands operands_at(struct chunk chunk, struct rules r, bool stored, uint32_t place) {
    struct operands x = given_operands(chunk, r, stored, place);
    return FLUSHES ? flush_all(r.operand, x) : x;
}

PORTABLE void poison_tile(struct chunk chunk, uint32_t first_group = 0) {
    const uint32_t word = POISON_BYTE * 0x01010101u;
    const uint4 poison = {word, word, word, word};
#pragma unroll
    for (uint32_t group = 0; group < GROUPS; group++)
        if (group >= first_group)
            *(uint4 *)((uint16_t *)chunk.results + tile_start() + place_in_tile(group, 0)) = poison;
}
