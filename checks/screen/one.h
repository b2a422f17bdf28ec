// The thorough screen put together for one result, as a GPU thread runs it. block.c takes the same steps an
// array at a time.
#pragma once
#include "checks/screen/evidence.h"

struct screening {
    uint32_t error_key;
    uint16_t verdict;
};

PORTABLE struct screening screen_one(struct rules r, struct operands x, uint16_t got) {
    struct screening s = {0, 0};
    uint16_t a = (uint16_t)x.a, b = (uint16_t)x.b, seen;
    if (r.screen == SCREEN_COMPARE) {
        if (!mismatch(r, got, compare(r, a, b)))
            return s;
        seen = compare_evidence(r, a, b, got);
    } else {
        struct wide w = evaluate(r, x);
        uint32_t position = true_position(r.format, w);
        if (r.clamp.active)
            position = clamped_position(r, position, unclamped_answer(r, x));
        seen =
            rounding_evidence(r, position_code(r.format, position), position_rest(r.format, position), got);
        if (!seen)
            return s;
        s.error_key = error_key(r.format, position, got);
        seen |= bound_evidence(r, s.error_key);
        if (r.clamp.active)
            seen |= clamp_evidence(r, unclamped_answer(r, x), got);
        if (r.via_f32)
            seen |= route_evidence(r, w, got);
        if (r.loose_order)
            seen |= order_evidence(r, a, b, got);
    }
    struct operands flushed = flush_all(r.operand, x);
    if (flushed.a != x.a || flushed.b != x.b || flushed.c != x.c)
        seen |= flush_evidence(r, right_answer(r, flushed), got);
    s.verdict = verdict_of(seen, r.allowance);
    return s;
}
