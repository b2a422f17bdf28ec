// The answer of a fault model, which a diagnosis counts the matches of. Its rules say all but its route.
#pragma once
#include "checks/screen/answer.h"

PORTABLE uint32_t routed_value(struct rules r, struct operands x) {
    if (r.route == ROUTE_F32)
        return evaluate(r, x).nearest;
    if (r.screen != SCREEN_FMA)
        return from_f64(r.screen == SCREEN_FROM_I64 ? (double)(int64_t)x.a : (double)x.a).odd;
    if (r.route == ROUTE_F64)
        return from_f64((double)widen(r.format, x.a) * widen(r.format, x.b) + widen(r.format, x.c)).odd;
    r.screen = SCREEN_MUL;
    struct operands terms = operands_of(unclamped_answer(r, x), x.c, 0);
    r.screen = SCREEN_ADD;
    return evaluate_for_rounding(r, terms);
}

PORTABLE uint16_t routed_answer(struct rules r, struct operands x) {
    return clamped(r, narrow(r, routed_value(r, x)));
}
