// Whatever can be asked of the reference's own rounding is, so that the two cannot drift apart.
#include "checks/enclosure/rules.h"
#include "checks/oracle.h"

static uint32_t rounding_table(enum rounding mode) {
    static const struct encoding roomy = {KIND_FLOAT, 32, 23};
    uint32_t table = 0;
    for (uint32_t i = 0; i < 16; i++) {
        struct split s = {i >> 2 & 1, (i & 2 ? HALF_ULP : 0) | (i & 1)};
        table |= (uint32_t)rounds_up(roomy, s, i & 8, mode) << i;
    }
    return table;
}

static uint32_t want_for(const struct check *check, struct real x) {
    struct encoding e = check->format->encoding;
    bool saturate = check->contract.saturate && e.specials != SPECIALS_IEEE;
    return (uint32_t)(oracle_clamp(check, real_round_or_saturate(e, x, ROUND_EVEN, saturate)) >> e.padding);
}

static void add_float_rules(struct enclosure_rules *r, const struct check *check) {
    struct encoding e = check->format->encoding;
    struct contract c = check->contract;
    r->largest = (uint32_t)(largest_code(e) >> e.padding);
    r->fraction_bits = (uint32_t)kept_fraction(e);
    r->least_exponent = least_exponent(e);
    r->ieee = e.specials == SPECIALS_IEEE;
    r->lacks_nan = e.specials == SPECIALS_NONE;
    r->one_zero = e.specials == SPECIALS_SIGN_NAN;
    r->infinity = r->ieee ? r->largest + 1 : UINT32_MAX;
    r->ceiling = r->largest + (c.round != ROUND_ODD);
    r->nan = (uint32_t)(code_for_nan(e) >> e.padding);
    r->want_nan = want_for(check, (struct real){.class = REAL_NAN});
    for (int negative = 0; negative < 2; negative++) {
        struct real huge = {UINT64_MAX, INT16_MAX, REAL_FINITE, negative};
        r->overflow[negative] = (uint32_t)(real_round(e, huge, ROUND_EVEN) >> e.padding);
        r->want_overflow[negative] = want_for(check, huge);
        r->want_infinity[negative] = want_for(check, (struct real){.class = REAL_INFINITE, negative});
    }
    r->least_kept = (uint32_t)c.must_flush_results << r->fraction_bits;
    r->greatest = c.unit_range ? (uint32_t)(one_code(e) >> e.padding) : r->largest;
    r->zeroes_negatives = c.unit_range || c.relu;
    r->clamps = r->zeroes_negatives || c.saturate || c.must_flush_results;
    r->fixed_nan = c.fixed_nan;
    r->keeps_nan_bits = check_keeps_nan_bits(check);
    r->ulp = c.ulp;
    r->steps = c.steps;
    r->has_ulp_alone = !(c.steps > 0 || c.abs_error > 0 || c.rel_error > 0 || contract_has_formulas(&c));
    r->lower_ulp = c.lower_ulp;
    r->exact_specials = c.special_cases == SPECIAL_CASES_EXACT;
    r->bounds_specials = c.special_cases == SPECIAL_CASES_BOUNDED;
}

struct enclosure_rules enclosure_rules_of(const struct check *check) {
    struct encoding e = check->format->encoding;
    struct contract c = check->contract;
    struct enclosure_rules r = {
        .bytes = storage_bytes(e),
        .padding = e.padding,
        .all_bits = (uint32_t)(all_bits(e) >> e.padding),
        .sign = e.kind == KIND_UNSIGNED ? 0 : (uint32_t)(sign_bit(e) >> e.padding),
        .rounds_up = rounding_table(c.round),
        .nearest_even = c.round == ROUND_EVEN,
        .allowance = check_allowance(check),
        .integer = e.kind != KIND_FLOAT,
    };
    if (!r.integer) {
        add_float_rules(&r, check);
        return r;
    }
    r.largest = r.all_bits - r.sign;
    r.want_nan = c.nan_to_top_bit ? (uint32_t)sign_bit(e) : 0;
    r.frees_overflow = c.any_out_of_range && (check->op->kind == OPERATION_CONVERT || check->op->formula);
    r.frees_nan = r.frees_overflow && !c.nan_to_top_bit;
    return r;
}
