// A block's scale depends on its largest magnitude, and each element on itself and that scale. So a quantiser
// meets every largest magnitude, and then every element beside the greatest maximum that has each scale. The
// patterns `mixed`, `places` and `hazards` test that the subject does factor in this way.
#include "enumerators/blocks/listing.h"
#include "enumerators/blocks/quantize_inputs.h"
#include <math.h>

// Maxima with the same number here divide their elements by the same. It never falls as the maximum rises.
// Binary32 has too many scales of its own format, and there one stands for 2^16.
static uint64_t scale_class(const struct array_domain *d, struct scaling s, enum scale_rule rule,
                            uint32_t largest) {
    struct encoding scale = s.block->scale;
    uint32_t code = scale_by_rule(s, rule, narrow_value(d->element, largest)).high;
    if (d->element.width == 32)
        return scale.width == 32 ? code >> 16 : code;
    return s.block->narrows_last && code && code <= largest_code(scale) ? (uint64_t)code << 16 | largest
                                                                        : (uint64_t)code << 16;
}

// The greatest maximum in the class of `first`.
static uint32_t end_of_class(const struct array_domain *d, struct scaling s, enum scale_rule rule,
                             uint32_t first) {
    uint64_t class = scale_class(d, s, rule, first), most = largest_code(d->element), last = first, step = 1;
    for (; last + step <= most && scale_class(d, s, rule, (uint32_t)(last + step)) == class; step *= 2)
        last += step;
    for (step /= 2; step; step /= 2)
        if (last + step <= most && scale_class(d, s, rule, (uint32_t)(last + step)) == class)
            last += step;
    return (uint32_t)last;
}

// Where the scale keeps the maximum's sign, each sign is a scale of its own.
static void add_both_signs(struct block_planner *p, struct array_case t) {
    const struct array_domain *d = p->planner.domain;
    for (int sign = 0; sign <= (p->block->target < 0); sign++, t.largest |= sign_bit(d->element))
        add_blocks(p, DEPTH_BRIEF, t, quantize_pattern_blocks(d, &t));
}

// A sample has some hundreds of the scales, and the next depth has those and more.
static bool is_sampled(const struct block_planner *p, const struct array_case *t) {
    static const uint32_t wanted[] = {[DEPTH_BRIEF] = 64, [DEPTH_QUICK] = 256, [DEPTH_SAMPLE] = 1024};
    uint32_t scales = p->block->scale.width == 8                                         ? 1024
                      : p->block->narrows_last && p->planner.domain->element.width == 16 ? 8192
                                                                                         : 32768;
    return (p->depth >= DEPTH_STANDARD && p->planner.domain->element.width == 32) ||
           seeded_word(t->key, t->largest) % scales < wanted[MIN(p->depth, DEPTH_SAMPLE)];
}

// Whether an earlier rule has listed the same case.
static bool is_repeat(const struct block_planner *p, struct array_case t) {
    const struct array_domain *d = p->planner.domain;
    struct scaling s = case_scaling(d, &t);
    double divisor = ties_divisor(d, &t);
    while (--t.variant)
        if (p->block->rules >> t.variant & 1 && ties_divisor(d, &t) == divisor &&
            end_of_class(d, s, (enum scale_rule)t.variant, (uint32_t)t.largest) == t.largest)
            return true;
    return false;
}

// Lists the ties under each of a rule's scales, and marks the greatest 16-bit maximum that has each.
static void add_ties(struct block_planner *p, struct array_case t, bool *is_end) {
    const struct array_domain *d = p->planner.domain;
    for (uint32_t first = 0; first <= largest_code(d->element); first = (uint32_t)t.largest + 1) {
        t.largest = end_of_class(d, case_scaling(d, &t), (enum scale_rule)t.variant, first);
        if (d->element.width == 16)
            is_end[t.largest] = true;
        if (is_sampled(p, &t) && !is_repeat(p, t))
            add_both_signs(p, t);
    }
}

// Only where the divisor is a power of two must a tie go the way that the contract says.
static void add_exact_ties(struct block_planner *p, struct array_case t) {
    const struct array_domain *d = p->planner.domain;
    t.variant = SCALE_NEAREST;
    for (int power = -14; power <= 8 && p->block->rules >> SCALE_NEAREST & 1;
         power += p->depth < DEPTH_QUICK ? 7 : 1) {
        double largest = ldexp(fabs(p->block->target) * case_scaling(d, &t).tensor_scale, power);
        t.largest = real_round_or_saturate(d->element, real_of_double(largest), ROUND_EVEN, true);
        add_both_signs(p, t);
    }
}

static void add_pattern(struct block_planner *p, enum depth whole, struct array_case t,
                        enum pattern pattern) {
    t.pattern = pattern;
    add_blocks(p, whole, t, quantize_pattern_blocks(p->planner.domain, &t));
}

static void add_under_tensor_scale(struct block_planner *p, double tensor_scale, bool is_first) {
    const struct array_domain *d = p->planner.domain;
    struct array_case t = {PATTERN_ties, .key = d->seed, .tensor_scale = tensor_scale};
    g_autofree bool *is_end = g_new0(bool, 1 << 15);
    add_pattern(p, DEPTH_BRIEF, t, PATTERN_places);
    add_pattern(p, is_first ? DEPTH_QUICK : DEPTH_STANDARD, t, PATTERN_hazards);
    add_pattern(p, DEPTH_STANDARD, t, PATTERN_maxima);
    if (d->element.width == 32)
        add_pattern(p, DEPTH_STANDARD, t, PATTERN_thresholds);
    add_exact_ties(p, t);
    for (t.variant = 1; t.variant < SCALE_RULES; t.variant++)
        if (p->block->rules >> t.variant & 1)
            add_ties(p, t, is_end);
    t = (struct array_case){PATTERN_elements, .key = d->seed, .tensor_scale = tensor_scale};
    for (; d->element.width == 16 && p->depth >= DEPTH_STANDARD && t.largest <= largest_code(d->element);
         t.largest++)
        if (is_end[t.largest] || (p->depth == DEPTH_FULL && is_first))
            add_both_signs(p, t);
}

static void list(struct array_cases *cases) {
    struct block_planner p = block_planner_for(cases);
    add_block_counts(&p,
                     cases->domain.element.width == 16
                         ? (struct array_case){PATTERN_elements, .largest = one_code(cases->domain.element)}
                         : (struct array_case){PATTERN_mixed});
    for (uint32_t i = 0; i < p.tensor_scale_count; i++)
        add_under_tensor_scale(&p, p.tensor_scales[i], !i);
    if (p.depth >= DEPTH_STANDARD)
        cases->factoring = cases->domain.element.width == 32                    ? FACTORING_THRESHOLDS
                           : p.depth == DEPTH_FULL && p.tensor_scale_count == 1 ? FACTORING_BY_MAXIMUM
                                                                                : FACTORING_BY_SCALE;
}

static bool has_pattern(const struct array_domain *d, enum pattern pattern) {
    return !pattern || pattern == PATTERN_mixed || pattern == PATTERN_maxima || pattern == PATTERN_places ||
           pattern == PATTERN_hazards || pattern == PATTERN_ties || pattern == PATTERN_given ||
           pattern == (d->element.width == 16 ? PATTERN_elements : PATTERN_thresholds);
}

static const char *problem(const struct array_domain *d, const struct array_case *t) {
    if ((t->largest & ~sign_bit(d->element)) > largest_code(d->element))
        return "largest is the bits of a finite number";
    if (t->pattern == PATTERN_ties && !(t->variant < SCALE_RULES && domain_block(d)->rules >> t->variant & 1))
        return "with pattern=ties, variant is the number of one of the format's scale rules";
    return block_case_problem(d, t);
}

// Each scale counts, as does each code.
static uint64_t results(const struct array_domain *d, const struct array_case *t) {
    return t->n + t->n / domain_block(d)->length;
}

// A NaN would be passed over by most searches for a maximum.
static uint64_t hostile_element(const struct array_domain *d) {
    return largest_code(d->element);
}

const struct case_maker quantize_cases = {.list = list,
                                          .has_pattern = has_pattern,
                                          .hostile_part = hostile_element,
                                          .form = block_form,
                                          .make_arrays = quantize_make_inputs,
                                          .results = results,
                                          .problem = problem};
