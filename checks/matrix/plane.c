#include "checks/matrix/plane.h"

struct plane plane_new(struct matrix_judge *judge, struct lines_of rows, struct lines_of columns,
                       uint64_t length) {
    struct plane p = {judge, products_new(&judge->arithmetic, judge->loops, rows, columns, length),
                      .scale = 1};
    double *room = g_new0(double, 4 * columns.count);
    for (uint64_t i = 0; i < 2; i++)
        p.addends[i] = (struct addend){.values = room + 2 * i * columns.count,
                                       .drifts = room + (2 * i + 1) * columns.count};
    return p;
}

void plane_clear(struct plane *plane) {
    products_clear(&plane->products);
    g_clear_pointer(&plane->addends[0].values, g_free);
}

static void keep_exact_in(struct plane *p, struct encoding e, bool flushes) {
    p->exact_span = MIN(p->exact_span, ldexp(1, kept_fraction(e) + 1));
    p->exact_least = MAX(p->exact_least, ldexp(least_normal(e), flushes ? 0 : -kept_fraction(e)));
}

// Outside its sum, a term is rounded as a product, by the scale, by each block scale, and as each addend
// joins.
// A narrow accumulator also rounds the scale and beta themselves.
static void apply_contract(struct plane *p) {
    const struct arithmetic *a = &p->judge->arithmetic;
    const struct check *check = a->check;
    double later_steps = (p->scale != 1) + (p->addends[0].codes != NULL) + (p->addends[1].codes != NULL);
    bool rounds_factors = a->accumulator.width < 32 && (p->scale != 1 || p->addends[0].codes);
    p->narrowings =
        check->array.stage.stages_via ? (double)or_one(check->array.matrix.split_k) + later_steps : 0;
    p->other_steps = compounded(a->step.u, 1 + later_steps + rounds_factors + p->block_scales).high *
                     compounded(a->stage.u, p->narrowings).high;
    p->largest = MIN(a->step.largest, a->stage.largest);
    p->exact_span = INFINITY;
    p->exact_least = 0;
    keep_exact_in(p, a->accumulator, a->flushes);
    if (check->array.stage.stages_via)
        keep_exact_in(p, check->array.stage.stages_via->encoding, check->contract.flush_results);
}

// All the terms of one result. Sizes include the drift.
struct terms {
    double truth, size, drift, unit;
};

static struct terms terms_of(const struct plane *p, struct product_sum s, uint64_t column) {
    double scale = fabs(p->scale);
    struct terms t = {p->scale * s.sum, scale * s.size, scale * s.drift,
                      s.size == 0 ? INFINITY : last_bit_of(scale) * s.row->unit * s.column->unit};
    for (const struct addend *a = p->addends; a < p->addends + 2; a++) {
        if (!a->codes)
            continue;
        double term = a->factor * a->values[column];
        t.truth += term;
        t.size += fabs(term);
        t.drift += fabs(a->factor) * a->drifts[column];
        t.unit = MIN(t.unit, last_bit_of(term));
    }
    t.size += t.drift;
    return t;
}

// A unit aligns each block's terms to the largest exponent among them, and truncates them and their sum.
static double loss_in_a_unit(const struct plane *p, struct product_sum s, struct terms t, double reach) {
    uint64_t kept_bits = p->judge->arithmetic.check->array.kept_bits;
    double scale = fabs(p->scale),
           top = s.row->has_subnormal || s.column->has_subnormal ? s.row->leading * s.column->leading : 0;
    double last_kept = ldexp(power_below(MAX(MAX(reach / scale, top), 0x1p-126)), -(int)MIN(kept_bits, 23));
    // Where a kernel scales an operand first, or takes block scales out, the binade may be the next one.
    last_kept *= last_bit_of(scale) != scale || p->block_scales ? 2 : 1;
    return t.unit / last_bit_of(scale) >= last_kept
               ? 0
               : (3 * MIN(s.row->nonzero, s.column->nonzero) + 8) * 2 * last_kept * scale;
}

// The finite terms of an infinite sum may overflow the other way, and an infinity's partner may drift to 0.
static void enclose_special(const struct plane *p, struct product_sum s, double truth, uint64_t column) {
    double reach = (double)p->products.length * s.row->largest * s.column->largest * MAX(fabs(p->scale), 1);
    for (const struct addend *a = p->addends; a < p->addends + 2; a++)
        reach += a->codes ? fabs(a->factor * a->values[column]) : 0;
    bool vanishes = s.row->drifts || s.column->drifts ||
                    MIN(s.row->unit, s.column->unit) * fabs(p->scale) < p->exact_least;
    bool overflows = !(reach * (1 + MIN(s.row->growth, s.column->growth)) * p->other_steps < p->largest);
    enclose_exactly(&p->judge->enclosures, column, truth,
                    isinf(truth) && (vanishes || overflows) ? ALSO_NAN : 0);
}

// Whether no step can round. The scale may meet an operand, a product, or a sum.
static bool is_exact(const struct plane *p, struct product_sum s, struct terms t, double reach) {
    double plain_unit = s.row->unit * s.column->unit, scale_unit = last_bit_of(p->scale);
    double least = MIN(MIN(t.unit, plain_unit),
                       p->scale == 1 ? INFINITY : scale_unit * MIN(MIN(s.row->unit, s.column->unit), 1));
    return reach <= p->exact_span * t.unit && least >= p->exact_least &&
           scale_unit * p->exact_span >= fabs(p->scale);
}

static double rounding_distance(const struct plane *p, struct product_sum s, struct terms t, double factor) {
    const struct arithmetic *a = &p->judge->arithmetic;
    double terms = MIN(s.row->nonzero, s.column->nonzero), scale = MAX(fabs(p->scale), 1);
    // An operand that underflows as it is scaled is then multiplied by the other.
    double weight = scale * (p->scale == 1 ? 1 : MAX(MAX(s.row->largest, s.column->largest), 1));
    return (factor - 1) * t.size + factor * ((3 * terms + 4) * a->step.tiny * weight +
                                             (2 * p->narrowings + 1) * a->stage.tiny * scale);
}

static void allow_overflow(struct plane *p, struct product_sum s, struct terms t, double distance,
                           uint64_t column) {
    struct enclosures *e = &p->judge->enclosures;
    double scale = fabs(p->scale), room = p->largest * MIN(scale, 1) - distance;
    bool up = (t.size + t.truth) / 2 + t.drift > room, down = (t.size - t.truth) / 2 + t.drift > room;
    if (!isfinite(t.size) || (scale > 1 && scale * MAX(s.row->largest, s.column->largest) > p->largest) ||
        ((up || down) && !p->judge->arithmetic.nearest))
        allow_anything(e, column);
    else
        e->also[column] = (uint8_t)((up ? ALSO_PLUS_INFINITY : 0) | (down ? ALSO_MINUS_INFINITY : 0) |
                                    (up && down ? ALSO_NAN : 0));
}

static void enclose_result(struct plane *p, uint64_t column) {
    struct enclosed of = p->judge->enclosures.of;
    struct product_sum s = products_at(&p->products, p->row, column);
    struct terms t = terms_of(p, s, column);
    if (!isfinite(t.truth)) {
        enclose_special(p, s, t.truth, column);
        return;
    }
    double plain_size = isfinite(t.drift)
                            ? t.size
                            : fabs(p->scale) * s.size + fabs(t.truth - p->scale * s.sum) + fabs(t.truth);
    double slack = t.size == 0 || (screened_exactly(s) && t.size < 0x1p53 * t.unit)
                       ? 0
                       : (MIN(s.row->nonzero, s.column->nonzero) + 8) * 0x1p-52 * plain_size;
    t.size += slack;
    t.drift *= 1 + 0x1p-30;
    // No partial sum is larger than all the positive terms, or all the negative ones.
    double reach = (t.size + fabs(t.truth) + slack + t.drift) / 2,
           factor = (1 + MIN(s.row->growth, s.column->growth)) * p->other_steps;
    double loss =
        p->judge->arithmetic.check->array.kept_bits && t.size > 0 ? loss_in_a_unit(p, s, t, reach) : 0;
    double rounding = t.size == 0 || (loss == 0 && is_exact(p, s, t, reach))
                          ? 0
                          : rounding_distance(p, s, t, factor) + factor * loss;
    of.base[column] = t.truth;
    of.rest[column] = 0;
    of.slack[column] = slack;
    of.below[column] = of.above[column] = (t.drift + rounding) * (1 + BOUND_MARGIN);
    allow_overflow(p, s, t, rounding, column);
}

static void read_addend(struct plane *p, struct addend *a) {
    uint64_t count = p->products.columns.count;
    if (!a->codes)
        return;
    decode_apart(p->judge->loops, a->encoding, a->codes, a->start + p->row * a->row_step, a->column_step,
                 count, a->values);
    operand_drifts(&p->judge->arithmetic, a->encoding, a->values, count, a->drifts);
}

static void true_result(void *context, uint64_t column, mpfr_ptr value) {
    const struct plane *p = context;
    products_true_sum(&p->products, p->row, column, value);
    mpfr_mul_d(value, value, p->scale, MPFR_RNDN);
    for (const struct addend *a = p->addends; a < p->addends + 2; a++)
        if (a->codes)
            mpfr_add_d(value, value, a->factor * a->values[column], MPFR_RNDN);
}

bool plane_judge(struct plane *p, uint64_t first_row, GError **error) {
    apply_contract(p);
    products_forget(&p->products);
    for (p->row = 0; p->row < p->products.rows.count; p->row++) {
        if (!matrix_judge_wants(p->judge, first_row + p->row))
            continue;
        products_reach(&p->products, p->row);
        read_addend(p, &p->addends[0]);
        read_addend(p, &p->addends[1]);
        for (uint64_t column = 0; column < p->products.columns.count; column++)
            enclose_result(p, column);
        if (!matrix_judge_row(p->judge, first_row + p->row, true_result, p, error))
            return false;
    }
    return true;
}
