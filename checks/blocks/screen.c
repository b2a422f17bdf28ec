#include "checks/blocks/screen.h"
#include <math.h>

// An integer is rounded as a float would be whose subnormals are all the integers under 256.
struct code_rounding code_rounding_of(const struct check *check) {
    const struct block_format *b = check->format->block;
    struct encoding e = b->element;
    enum rounding round = check->contract.round;
    enum tie_rule ties = round == ROUND_AWAY           ? TIE_AWAY
                         : check->array.block.tie_rule ? check->array.block.tie_rule
                                                       : b->ties;
    bool is_float = e.kind == KIND_FLOAT, is_nearest = round == ROUND_EVEN || round == ROUND_AWAY;
    struct code_rounding r = {is_float ? e.fraction_bits : 8,
                              (uint32_t)(127 + (is_float ? least_exponent(e) : 8 + ilogb(b->step))),
                              .away_if_odd = is_nearest && ties == TIE_EVEN,
                              .is_nearest = is_nearest,
                              .is_float = is_float,
                              .sign_bit = is_float ? (uint32_t)sign_bit(e) : 0,
                              .zero_code = (uint32_t)b->zero_code,
                              .all_bits = (uint32_t)all_bits(e)};
    for (int negative = 0; negative < 2; negative++) {
        uint32_t last = element_code(b, ROUND_EVEN, TIE_USUAL, negative ? -INFINITY : INFINITY);
        r.limits[negative] = f32_bits((float)fabs(block_element_value(b, last)));
        r.thresholds[negative] = is_nearest ? 0.5f : round == (negative ? ROUND_DOWN : ROUND_UP) ? 0 : 1;
        r.away_if_equal[negative] = is_nearest && (ties == TIE_AWAY || (ties == TIE_UP && !negative));
    }
    return r;
}

float screen_factor(double divisor) {
    if (!(fabs(divisor) >= 0x1p-127 && fabs(divisor) <= 0x1p126))
        return 0;
    return f32_of(f32_bits((float)(1 / divisor)) | !is_power_of_two(divisor));
}

// Rounding is monotonic, so if the last small magnitude has the code of zero, all of them have.
struct plain_elements plain_elements_of(const struct quantizer *q, double divisor, uint32_t largest) {
    double first_tie = fabs(landmark(q->scaling.block, 1) * divisor);
    struct plain_elements p = {(uint16_t)real_round(q->source, real_of_double(first_tie), ROUND_ZERO),
                               largest & 0x7fff};
    for (uint32_t negative = 0; negative < 2; negative++) {
        p.small_codes[negative] = (uint16_t)right_code(q, divisor, negative << 15);
        p.largest_codes[negative] = (uint16_t)right_code(q, divisor, negative << 15 | p.largest);
        if (p.small_end &&
            right_code(q, divisor, negative << 15 | (p.small_end - 1u)) != p.small_codes[negative])
            p.small_end = 0;
    }
    return p;
}
