// Inputs for packed calls. Each lane meets all inputs of a kind, and the other lane holds something else.
#pragma once
#include "enumerators/input_kinds.h"

// x -> mx + k with m and k odd is a bijection that changes every x, since (m - 1)x + k is odd.
PORTABLE struct operands high_lane_of(uint32_t arity, uint32_t width, struct operands low) {
    uint32_t mask = ~0u >> (32 - width);
    return operands_of(((uint32_t)low.a * 0x2c1b3c6du + 0x7f4a7c15u) & mask,
                       arity > 1 ? ((uint32_t)low.b * 0x9e37u + 0x3a5du) & mask : 0,
                       arity > 2 ? ((uint32_t)low.c * 0x6b43u + 0x1d2fu) & mask : 0);
}

// With one operand, every pair of special values. With more, there are too many pairs, and they are drawn.
PORTABLE struct operands lane_specials(struct domain d, uint64_t i) {
    uint64_t k = d.arity > 1 ? seeded_word(d.seed, i) : i >> (i & 1 ? 1 + SPECIAL_BITS : 1);
    return specials(d, k);
}

// A kind's length is a multiple of this, so the high lane can walk each such run backwards.
enum { LANE_RUN = 8192 };

// In a walk of a domain, the high lane is so far ahead of the low one.
PORTABLE uint64_t high_lane_lead(struct domain d) {
    return leading_count(d) * codes_count(last_codes(d)) / 8 * 3 + 1;
}

PORTABLE struct operands input_operands(struct domain d, uint32_t kind, uint64_t i) {
    if (kind == INPUTS_LANE_SPECIALS)
        return confined(d, kind, lane_specials(d, i));
    bool high = d.packed & i & 1;
    uint64_t call = i >> d.packed;
    if (high && kind != INPUTS_ALL)
        call = kind == INPUTS_WITHIN ? call + high_lane_lead(d) : call ^ (LANE_RUN - 1);
    struct operands x = confined(d, kind, operands_of_kind(d, kind, call));
    return high && kind == INPUTS_ALL ? high_lane_of(d.arity, d.operand.width, x) : x;
}
