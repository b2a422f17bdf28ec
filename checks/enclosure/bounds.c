#include "checks/enclosure/bounds.h"
#include "checks/enclosure/distance.h"
#include "checks/interval/ends.h"
#include "checks/interval/program.h"
#include "checks/interval/table.h"
#include <math.h>

struct bound_enclosures {
    struct enclosures values[BOUND_KINDS], operands[MOST_VALUES];
    const struct check *check;
    struct interval_program *programs[BOUND_KINDS];
    void *scratches[BOUND_KINDS];
    bool reads[MOST_VALUES];
    struct interval_table tables[MOST_VALUES]; // of the narrow operands that are read
};

// The screen was opened with the same CONFORM_ISA, so a program can be made.
static void add_program(struct bound_enclosures *bounds, enum bound_kind kind) {
    bounds->programs[kind] =
        interval_program_new(bounds->check->contract.formulas[kind]->formula, 0, NULL, 0);
    bounds->scratches[kind] = interval_scratch_new(bounds->programs[kind]);
    for (uint32_t k = 0; k < MOST_VALUES; k++)
        bounds->reads[k] |= interval_program_reads(bounds->programs[kind], k);
}

struct bound_enclosures *bound_enclosures_new(const struct check *check) {
    const struct contract *c = &check->contract;
    const double constants[BOUND_KINDS] = {c->ulp, c->abs_error, c->rel_error};
    if (bounds_are_plain(check))
        return NULL;
    struct bound_enclosures *bounds = g_aligned_alloc0(1, sizeof *bounds, _Alignof(struct bound_enclosures));
    bounds->check = check;
    for (enum bound_kind kind = 0; kind < BOUND_KINDS; kind++) {
        if (c->formulas[kind])
            add_program(bounds, kind);
        for (int i = 0; i < BLOCK; i++)
            bounds->values[kind].low[i] = bounds->values[kind].high[i] = constants[kind];
    }
    for (uint32_t k = 0; k < MOST_VALUES; k++)
        if (bounds->reads[k] && operand_encoding(check, k).width <= MOST_TABLED_BITS)
            bounds->tables[k] = table_of_operand(k, operand_encoding(check, k));
    return bounds;
}

void bound_enclosures_free(struct bound_enclosures *bounds) {
    for (enum bound_kind kind = 0; kind < BOUND_KINDS; kind++) {
        g_clear_pointer(&bounds->programs[kind], interval_program_free);
        g_aligned_free(bounds->scratches[kind]);
    }
    for (uint32_t k = 0; k < MOST_VALUES; k++)
        interval_table_clear(&bounds->tables[k]);
    g_aligned_free(bounds);
}

static struct strip gather_operand(struct bound_enclosures *bounds, uint32_t k, const union lanes *codes,
                                   const struct batch *b) {
    struct encoding e = operand_encoding(bounds->check, k);
    struct enclosures *values = &bounds->operands[k];
    const double *table = bounds->tables[k].ends.low;
    if (table || (e.kind == KIND_FLOAT && e.width == 32 && is_ieee(e))) {
        for (uint32_t i = 0; i < b->count; i++)
            values->low[i] = table ? table[codes->u16[b->lane[i]]] : f32_of(codes->u32[b->lane[i]]);
        return (struct strip){values->low, values->low};
    }
    for (uint32_t i = 0; i < b->count; i++) {
        struct ends ends = ends_of_code(e, load_bits(codes, storage_bytes(e), b->lane[i]));
        values->low[i] = ends.low;
        values->high[i] = ends.high;
    }
    return (struct strip){values->low, values->high};
}

// An infinite value allows nothing. A relative bound is widened, since its products will be rounded.
static void evaluate(struct bound_enclosures *bounds, enum bound_kind kind, const struct strip *inputs,
                     size_t count) {
    struct enclosures *values = &bounds->values[kind];
    double slack = kind == BOUND_RELATIVE ? 0x1p-50 : 0;
    interval_run(bounds->programs[kind], bounds->scratches[kind], inputs,
                 (struct strip_ends){values->low, values->high}, count);
    for (size_t i = 0; i < count; i++) {
        double low = values->low[i], high = values->high[i];
        values->low[i] = low == INFINITY ? 0 : low * (1 - slack);
        values->high[i] = low == INFINITY ? 0 : high * (1 + slack);
    }
}

// A lane's finite true value, by its size.
struct lane_at_edge {
    uint32_t i;
    double near, far;
    bool own_sign; // the result has it too
};

// Twice what any bound allows at a size, or more, as an absolute error. An ulp is at most `ulp_size` times
// `epsilon`. Where this is less than the size, the distance of any larger size outgrows its bounds.
static double reach_of(const struct batch *b, uint32_t i, double size, double ulp_size, double epsilon) {
    double by_ulps = (greater(b->bounds[BOUND_ULP]->high[i], 0) + 1) * ulp_size * epsilon;
    return 2 * greater(b->bounds[BOUND_ABSOLUTE]->high[i],
                       greater(b->bounds[BOUND_RELATIVE]->high[i] * size, by_ulps));
}

static uint32_t evidence_of_flush(const struct enclosure_rules *r, const struct batch *b,
                                  struct lane_at_edge t) {
    double least_normal = ldexp(1, r->least_exponent), epsilon = ldexp(1, -(int)r->fraction_bits);
    if (t.near < least_normal && t.far <= least_normal)
        return SEEN_EXCUSE;
    if (t.far < b->bounds[BOUND_ABSOLUTE]->low[t.i] && !(b->given[t.i] & GIVEN_SPECIAL_OPERAND))
        return SEEN_EXCUSE;
    return t.near - least_normal > reach_of(b, t.i, t.near, t.near, epsilon) ? 0 : GIVEN_UNSURE;
}

static uint32_t evidence_of_overflow(const struct enclosure_rules *r, const struct batch *b,
                                     struct lane_at_edge t, enum overflow_rule rule) {
    uint32_t size = b->got[t.i] >> r->padding & ~r->sign;
    double largest = value_of_code(*r, r->largest), beyond = value_of_code(*r, r->largest + 1),
           epsilon = ldexp(1, -(int)r->fraction_bits);
    if (size == r->infinity && !t.own_sign)
        return 0;
    if (size == r->infinity)
        return t.near >= beyond                                            ? SEEN_EXCUSE
               : t.far + reach_of(b, t.i, t.far, t.far, epsilon) < largest ? 0
                                                                           : GIVEN_UNSURE;
    if (rule == OVERFLOW_EITHER && t.own_sign && size == r->largest)
        return SEEN_EXCUSE;
    return t.near < beyond || t.near - largest > reach_of(b, t.i, t.near, largest, epsilon) ? 0
                                                                                            : GIVEN_UNSURE;
}

// A quick look at a batch, by the top halves of its ends. A difference that is negative sets the top bit.
static bool may_be_at_an_edge(const struct enclosure_rules *r, const struct batch *b) {
    uint32_t any = 0, size_bits = (r->all_bits & ~r->sign) << r->padding, largest = r->largest << r->padding;
    uint32_t top = (uint32_t)(f64_bits(value_of_code(*r, r->largest)) >> 32);
    for (uint32_t i = 0; i < b->count; i++) {
        uint32_t size = b->got[i] & size_bits, low = (uint32_t)(f64_bits(b->truth->low[i]) >> 32) & INT32_MAX,
                 high = (uint32_t)(f64_bits(b->truth->high[i]) >> 32) & INT32_MAX;
        any |= mask_if(!size) | ((largest - size) | (top - 1 - low) | (top - 1 - high));
    }
    return any >> 31;
}

// The rules reach only a zero, an infinity, or a true value past the largest number. What they cannot plainly
// excuse or plainly leave goes to the reference.
static void apply_edge_rules(const struct contract *c, const struct enclosure_rules *r, struct batch *b) {
    double largest = value_of_code(*r, r->largest);
    for (uint32_t i = 0; i < b->count; i++) {
        uint32_t got = b->got[i] >> r->padding, size = got & ~r->sign;
        double low = b->truth->low[i], high = b->truth->high[i], far = greater(-low, high);
        bool flushed = c->flush_in_bound && !size && !(r->one_zero && got),
             overflowed = c->overflow && (size == r->infinity || (far > largest && size < r->infinity));
        if (!flushed && !overflowed)
            continue;
        struct lane_at_edge t = {i, greater(low, -high), far, (got != size) == (low < 0)};
        if (far > 0 && t.near < INFINITY && !(b->given[i] & GIVEN_NO_BOUND))
            b->given[i] |= (flushed ? evidence_of_flush(r, b, t) : 0) |
                           (overflowed ? evidence_of_overflow(r, b, t, c->overflow) : 0);
    }
}

// Where a result must be flushed, the truth is that zero and not the enclosed value, both as a bound's
// `result` and for flush_in_bound.
static void refer_flushed_results(const struct enclosure_rules *r, struct batch *b) {
    double least_normal = ldexp(1, r->least_exponent);
    for (uint32_t i = 0; i < b->count; i++)
        if (greater(b->truth->low[i], -b->truth->high[i]) < least_normal)
            b->given[i] |= GIVEN_UNSURE;
}

void enclose_bounds(struct bound_enclosures *bounds, const struct enclosure_rules *rules,
                    const struct block *operands, struct batch *batch) {
    const struct contract *c = &bounds->check->contract;
    const union lanes *const codes[MOST_VALUES] = {&operands->a, &operands->b, &operands->c};
    struct strip inputs[FORMULA_MOST_VARIABLES] = {
        [BOUND_RESULT_VARIABLE] = {batch->truth->low, batch->truth->high}};
    for (uint32_t k = 0; k < MOST_VALUES; k++)
        if (bounds->reads[k])
            inputs[k] = gather_operand(bounds, k, codes[k], batch);
    for (enum bound_kind kind = 0; kind < BOUND_KINDS; kind++) {
        batch->bounds[kind] = &bounds->values[kind];
        if (bounds->programs[kind])
            evaluate(bounds, kind, inputs, (size_t)(batch->count + GROUP - 1) / GROUP * GROUP);
    }
    if (c->must_flush_results && (contract_has_formulas(c) || c->flush_in_bound))
        refer_flushed_results(rules, batch);
    if ((c->flush_in_bound || c->overflow) && may_be_at_an_edge(rules, batch))
        apply_edge_rules(c, rules, batch);
}
