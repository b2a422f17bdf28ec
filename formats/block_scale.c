#include "formats/block_scale.h"
#include <math.h>

enum { WIDEST_POWER = 127 };

// The largest element is `target`, and the one that would follow it is so much more.
static double last_step(const struct block_format *b) {
    return b->element.kind == KIND_FLOAT
               ? two_to(binade_of_double(b->target) - (int32_t)b->element.fraction_bits)
               : b->step;
}

// The maximum is brought into the binade of the largest element, and each rule either keeps that power of two
// or takes the next. TOSA differs from `even` only where NaN has taken the last code of that binade.
static void power_scales(const struct block_format *b, double size, uint32_t codes[SCALE_RULES]) {
    int32_t top = binade_of_double(b->target), power = binade_of_double(size) - top;
    double moved = size > 0 ? size * two_to(-power) : 0, half_step = last_step(b) / 2;
    uint32_t both[2];
    for (int32_t next = 0; next < 2; next++) {
        int32_t clamped = smaller(larger(power + next, -WIDEST_POWER), WIDEST_POWER);
        both[next] =
            b->scale.width == 32 ? f32_bits((float)two_to(clamped)) : (uint32_t)(clamped + WIDEST_POWER);
    }
    codes[SCALE_FLOOR] = both[0];
    codes[SCALE_CEIL] = both[moved > two_to(top)];
    codes[SCALE_EVEN] = both[moved >= two_to(top + 1) - half_step];
    codes[SCALE_RCEIL] = codes[SCALE_CLAMPED_RCEIL] = both[moved > b->target];
    codes[SCALE_TOSA] =
        b->element.specials == SPECIALS_TOP_NAN ? both[moved > b->target + half_step] : codes[SCALE_EVEN];
}

static uint32_t narrowed(struct encoding e, double quotient) {
    return (uint32_t)real_round_or_saturate(e, real_of_double(quotient), ROUND_EVEN,
                                            e.specials != SPECIALS_IEEE);
}

// A scale that overflows to infinity may stop at the largest number instead, since neither is of any use.
static struct scale_range nearest_scale(struct encoding e, double largest, double divisor) {
    double slack = is_power_of_two(divisor) ? 0 : QUOTIENT_SLACK;
    uint32_t low = narrowed(e, fabs(largest * (1 - slack) / divisor)),
             high = narrowed(e, fabs(largest * (1 + slack) / divisor));
    uint32_t want = low == high && divisor > 0 ? low : narrowed(e, largest / divisor);
    return (struct scale_range){want, low - (low > largest_code(e)), high};
}

static void apply_rules(struct scaling s, uint32_t rules, double largest,
                        struct scale_range ranges[SCALE_RULES]) {
    const uint32_t nearest = 1u << SCALE_NEAREST | 1u << SCALE_CLAMPED;
    uint32_t codes[SCALE_RULES];
    if (rules & ~nearest)
        power_scales(s.block, largest, codes);
    for (; rules; rules &= rules - 1) {
        int rule = __builtin_ctz(rules);
        ranges[rule] = nearest >> rule & 1
                           ? nearest_scale(s.block->scale, largest, s.block->target * s.tensor_scale)
                           : (struct scale_range){codes[rule], codes[rule], codes[rule]};
    }
}

void scales_by_rules(struct scaling s, uint32_t rules, double largest,
                     struct scale_range ranges[SCALE_RULES]) {
    const uint32_t clamping = 1u << SCALE_CLAMPED | 1u << SCALE_CLAMPED_RCEIL;
    largest = s.block->target < 0 ? largest : fabs(largest);
    apply_rules(s, rules & ~clamping, largest, ranges);
    if (rules & clamping)
        apply_rules(
            s, rules & clamping,
            fmax(largest, s.least_amax > 0 ? (float)s.least_amax : s.block->least_amax * s.tensor_scale),
            ranges);
}

struct scale_range scale_by_rule(struct scaling s, enum scale_rule rule, double largest) {
    struct scale_range ranges[SCALE_RULES] = {0};
    scales_by_rules(s, 1u << rule, largest, ranges);
    return ranges[rule];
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
