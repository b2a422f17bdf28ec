#include "formats/block_scale.h"
#include <math.h>

enum { WIDEST_POWER = 127 };

// The largest element is `target`, and the one that would follow it is so much more.
static double last_step(const struct block_format *b) {
    return b->element.kind == KIND_FLOAT ? ldexp(1, ilogb(b->target) - (int)b->element.fraction_bits)
                                         : b->step;
}

// With the maximum brought into the binade of the largest element, each rule either keeps that power of two
// or takes the next. TOSA differs from `even` only where NaN has taken the last code of that binade.
static bool takes_next_power(const struct block_format *b, enum scale_rule rule, double size, double binade) {
    if (rule == SCALE_TOSA && b->element.specials == SPECIALS_TOP_NAN)
        return size > b->target + last_step(b) / 2;
    switch (rule) {
    case SCALE_CEIL: return size > binade;
    case SCALE_EVEN:
    case SCALE_TOSA: return size >= 2 * binade - last_step(b) / 2;
    case SCALE_RCEIL:
    case SCALE_CLAMPED_RCEIL: return size > b->target;
    default: return false;
    }
}

static uint32_t power_scale(const struct block_format *b, enum scale_rule rule, double size) {
    int power = -WIDEST_POWER;
    if (size > 0) {
        power = ilogb(size) - ilogb(b->target);
        power += takes_next_power(b, rule, ldexp(size, -power), ldexp(1, ilogb(b->target)));
    }
    struct real scale = {HALF_ULP, smaller(larger(power, -WIDEST_POWER), WIDEST_POWER), REAL_FINITE};
    return (uint32_t)real_round(b->scale, scale, ROUND_EVEN);
}

static uint32_t narrowed(struct encoding e, double quotient) {
    return (uint32_t)real_round_or_saturate(e, real_of_double(quotient), ROUND_EVEN,
                                            e.specials != SPECIALS_IEEE);
}

// A scale that overflows to infinity may stop at the largest number instead, since neither is of any use.
static struct scale_range nearest_scale(struct encoding e, double largest, double divisor) {
    double slack = is_power_of_two(divisor) ? 0 : QUOTIENT_SLACK;
    uint32_t low = narrowed(e, fabs(largest * (1 - slack) / divisor));
    return (struct scale_range){narrowed(e, largest / divisor), low - (low > largest_code(e)),
                                narrowed(e, fabs(largest * (1 + slack) / divisor))};
}

struct scale_range scale_by_rule(struct scaling s, enum scale_rule rule, double largest) {
    const struct block_format *b = s.block;
    largest = b->target < 0 ? largest : fabs(largest);
    if (rule == SCALE_CLAMPED || rule == SCALE_CLAMPED_RCEIL)
        largest = fmax(largest, s.least_amax > 0 ? (float)s.least_amax : b->least_amax * s.tensor_scale);
    if (rule == SCALE_NEAREST || rule == SCALE_CLAMPED)
        return nearest_scale(b->scale, largest, b->target * s.tensor_scale);
    uint32_t code = power_scale(b, rule, largest);
    return (struct scale_range){code, code, code};
}

double divisor_of(struct scaling s, uint32_t scale, double largest) {
    const struct block_format *b = s.block;
    if (b->narrows_last)
        return (float)((b->target < 0 ? largest : fabs(largest)) / b->target);
    return block_scale_value(b, scale) * s.tensor_scale;
}

static enum rounding rounding_of_tie(enum tie_rule ties) {
    return ties == TIE_AWAY   ? ROUND_AWAY
           : ties == TIE_ZERO ? ROUND_ZERO
           : ties == TIE_UP   ? ROUND_UP
                              : ROUND_EVEN;
}

// Integers up to 128 are the codes of a float's subnormals, so that both kinds of element round alike.
uint32_t element_code(const struct block_format *b, enum rounding round, enum tie_rule ties,
                      double quotient) {
    bool is_float = b->element.kind == KIND_FLOAT;
    struct encoding e = is_float ? b->element : (struct encoding){KIND_FLOAT, 16, 10};
    struct real x = real_of_double(is_float ? quotient : quotient / b->step * 0x1p-24);
    if (round == ROUND_EVEN && x.class == REAL_FINITE && real_split(e, x).rest == HALF_ULP)
        round = rounding_of_tie(ties ? ties : b->ties);
    uint64_t code = real_round_or_saturate(e, x, round, true);
    if (is_float)
        return (uint32_t)code;
    int32_t most = (1 << (b->element.width - 1)) - 1, least = b->zero_code ? -b->zero_code : -most;
    return (uint32_t)(smaller(larger((int32_t)code_steps(e, code), least), most) + b->zero_code) &
           (uint32_t)all_bits(b->element);
}

uint32_t landmark_count(const struct block_format *b) {
    return 1 + 2 * (b->element.kind == KIND_FLOAT ? (uint32_t)largest_code(b->element)
                                                  : 1u << (b->element.width - 1));
}

double landmark(const struct block_format *b, uint32_t i) {
    return b->element.kind == KIND_FLOAT
               ? (block_element_value(b, i / 2) + block_element_value(b, (i + 1) / 2)) / 2
               : i * b->step / 2;
}
