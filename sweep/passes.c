#include "sweep/passes.h"

// Every compare is true for one ordered relation and false for another, so the other lane needs no NaN.
struct pass pass_of(const struct check *check, uint32_t number) {
    struct pass pass = {.check = *check, .view.shift = number};
    if (!check_joins_lanes(check))
        return pass;
    bool high = number & 1, other_true = number < 2;
    uint32_t relations = other_true ? check->op->true_for : ~(uint32_t)check->op->true_for,
             relation = relations & -relations;
    uint32_t one = (uint32_t)one_code(check->format->encoding),
             two = one + (uint32_t)min_normal_code(check->format->encoding);
    uint32_t other_shift = high ? 0 : 16;
    pass.view = (struct conform_view){.shift = 16 - other_shift,
                                      .other_a = (relation == RELATION_GREATER ? two : one) << other_shift,
                                      .other_b = (relation == RELATION_LESS ? two : one) << other_shift};
    pass.check.op = other_true ? check->op : &operation_never;
    return pass;
}
