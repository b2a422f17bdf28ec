#include "checks/blocks/quantizer.h"
#include <math.h>

struct quantizer quantizer_of(const struct check *check, double tensor_scale) {
    return (struct quantizer){
        check,
        {check->format->block, tensor_scale > 0 ? tensor_scale : 1, check->array.block.least_amax},
        operand_encoding(check, 0)};
}

uint32_t largest_of(struct encoding e, const void *x, uint64_t start, uint64_t count) {
    uint64_t largest = load_bits(x, e.width / 8, start), size = sign_bit(e) - 1;
    for (uint64_t i = start; i < start + count; i++)
        if ((load_bits(x, e.width / 8, i) & size) > (largest & size))
            largest = load_bits(x, e.width / 8, i);
    return (uint32_t)largest;
}

static bool is_in_range(struct encoding e, struct scale_range range, uint32_t scale) {
    uint64_t size = scale & ~sign_bit(e);
    return size >= range.low && size <= range.high && (!size || !((scale ^ range.want) & sign_bit(e)));
}

// Zeros are zeros under any finite scale.
static void hold_against_rules(const struct quantizer *q, uint32_t largest, uint32_t scale,
                               struct scale_verdict *v) {
    const struct block_format *b = q->scaling.block;
    bool is_zero = v->largest == 0 || (q->check->contract.flush_inputs && is_subnormal(q->source, largest));
    bool is_free = is_zero && isfinite(block_scale_value(b, scale));
    struct scale_range ranges[SCALE_RULES];
    scales_by_rules(q->scaling, b->rules, v->largest, ranges);
    for (uint32_t rules = b->rules; rules; rules &= rules - 1) {
        int rule = __builtin_ctz(rules);
        struct scale_range range = ranges[rule];
        v->want[rule] = range.want;
        if (scale != range.want)
            *(is_free || is_in_range(b->scale, range, scale) ? &v->near : &v->missed) |= 1u << rule;
        if (b->narrows_last && range.high > largest_code(b->scale))
            v->codes_are_free = true;
    }
}

struct scale_verdict judge_scale(const struct quantizer *q, uint32_t largest, uint32_t scale) {
    const struct block_format *b = q->scaling.block;
    enum nan_blocks nan_blocks = q->check->array.block.nan_blocks;
    struct scale_verdict v = {.largest = narrow_value(q->source, largest)};
    double stored = block_scale_value(b, scale);
    v.divisor = stored != 0 && b->narrows_last ? divisor_of(q->scaling, scale, v.largest)
                                               : stored * q->scaling.tensor_scale;
    v.codes_are_free =
        !isfinite(stored) || !isfinite(v.divisor) || (!isfinite(v.largest) && nan_blocks == NAN_BLOCKS_ANY);
    if (isnan(v.largest) && !isnan(stored))
        v.whole = (struct ruling){QUANTIZE_NAN_LOST, nan_blocks != NAN_BLOCKS_SCALE, code_for_nan(b->scale)};
    if (!isfinite(v.largest))
        return v;
    hold_against_rules(q, largest, scale, &v);
    if (isnan(stored)) {
        enum scale_rule rule = q->check->array.block.scale_rule;
        v.whole =
            (struct ruling){QUANTIZE_NAN_INVENTED, false, v.want[rule ? (int)rule : __builtin_ctz(b->rules)]};
        v.missed = v.near = 0;
    }
    return v;
}

static uint32_t code_for(const struct quantizer *q, double quotient) {
    return element_code(q->scaling.block, q->check->contract.round, q->check->array.block.tie_rule, quotient);
}

uint32_t right_code(const struct quantizer *q, double divisor, uint32_t x) {
    struct encoding e = q->scaling.block->element;
    double value = narrow_value(q->source, x);
    if (isnan(value))
        return e.kind == KIND_FLOAT ? (uint32_t)code_for_nan(e) : code_for(q, 0);
    return code_for(q, divisor == 0 ? copysign(0, value) : value / divisor);
}

// The distance from one element to the next, at a quotient that is in range.
static double spacing(const struct block_format *b, double quotient) {
    struct encoding e = b->element;
    return e.kind == KIND_FLOAT
               ? two_to(larger(binade_of_double(fabs(quotient)), least_exponent(e)) - (int)e.fraction_bits)
               : b->step;
}

// No order of operations rounds where the divisor is a power of two. But an element with a zero point comes
// from adding a number near 8, which moves a quotient by up to 2^-21, though never one that is on a tie.
static double slack_of(const struct block_format *b, double divisor, bool is_tie) {
    if (is_power_of_two(divisor) && (is_tie || !b->zero_code))
        return 0;
    return b->zero_code ? 4 * QUOTIENT_SLACK : QUOTIENT_SLACK;
}

// A code that is a finite number, and not the right one.
static struct ruling judge_number(const struct quantizer *q, double divisor, uint32_t x, uint32_t code,
                                  uint32_t want) {
    const struct block_format *b = q->scaling.block;
    const struct contract *c = &q->check->contract;
    double value = narrow_value(q->source, x), quotient = value / divisor;
    double got = block_element_value(b, code), right = block_element_value(b, want);
    if (got == right)
        return (struct ruling){QUANTIZE_ZERO_SIGN, c->any_zero, want};
    double most = fabs(b->target), clamped = CLAMP(quotient, -most, most), step = spacing(b, clamped);
    struct ruling r = {QUANTIZE_GROSS, false, want, fabs(got - clamped) / step};
    bool is_flushed = got == 0 && is_subnormal(q->source, x);
    // No neighbour, even of a quotient that has erred, is so far away.
    if (r.error > 1.5 && !is_flushed)
        return r;
    bool sign_fits = got != 0 || c->any_zero || code == code_for(q, copysign(0, quotient));
    bool is_tie = fabs(got - quotient) == fabs(right - quotient) && fabs(right - quotient) == step / 2;
    double slack = slack_of(b, divisor, is_tie);
    bool is_near = slack > 0 && (got == block_element_value(b, code_for(q, value * (1 - slack) / divisor)) ||
                                 got == block_element_value(b, code_for(q, value * (1 + slack) / divisor)));
    // Two steps up, a quotient rounds as it would have, had the range not ended.
    bool is_most_negative = b->element.kind == KIND_SIGNED && code == sign_bit(b->element) &&
                            block_element_value(b, code_for(q, quotient + 2 * step)) <= got + 2 * step;
    r.within = (is_near && sign_fits) || is_most_negative;
    if (!r.within && is_flushed)
        return (struct ruling){QUANTIZE_INPUT_FLUSHED, c->flush_inputs && sign_fits, want, r.error};
    if (r.within || got == block_element_value(b, element_code(b, ROUND_DOWN, TIE_USUAL, quotient)) ||
        got == block_element_value(b, element_code(b, ROUND_UP, TIE_USUAL, quotient)))
        r.cause = is_tie ? QUANTIZE_TIE : QUANTIZE_NEIGHBOUR;
    return r;
}

// What a fault model leaves unsaid: the elements that its faults put out of range.
static bool is_unmodelled(const struct quantizer *q, const struct scale_verdict *scale, double value) {
    uint32_t faults = q->check->array.block.faults;
    return (faults & WRONG_MAXIMA && !(fabs(value) <= fabs(scale->largest))) ||
           (faults >> BLOCK_NOT_SATURATING & 1 &&
            fabs(value / scale->divisor) > fabs(q->scaling.block->target));
}

struct ruling judge_code(const struct quantizer *q, const struct scale_verdict *scale, uint32_t x,
                         uint32_t code) {
    const struct block_format *b = q->scaling.block;
    uint32_t want = right_code(q, scale->divisor, x);
    if (code == want || scale->codes_are_free)
        return (struct ruling){0};
    double value = narrow_value(q->source, x);
    if (is_unmodelled(q, scale, value))
        return (struct ruling){0};
    if (code > all_bits(b->element))
        return (struct ruling){QUANTIZE_GROSS, false, want};
    double got = block_element_value(b, code);
    if (isnan(value))
        return (struct ruling){isnan(got) ? 0 : QUANTIZE_NAN_LOST, false, want};
    if (isinf(value) && scale->divisor != 0 && got == value / scale->divisor)
        return (struct ruling){0};
    if (!isfinite(got))
        return (struct ruling){isnan(got) || scale->divisor == 0 ? QUANTIZE_NAN_INVENTED : QUANTIZE_GROSS,
                               isnan(got) && isinf(value), want};
    return scale->divisor == 0 ? (struct ruling){0} : judge_number(q, scale->divisor, x, code, want);
}
