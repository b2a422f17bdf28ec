// The maximum, the mean and the running sums of a row.
#include "checks/rows/screens.h"

// A narrowed or flushed element may overtake the maximum, and the maximum may fall behind others.
void enclose_amax(const struct row_call *call, struct enclosures *e) {
    const double *x = call->x.values, *drifts = call->x.drifts;
    struct row_extremes row = row_extremes_of(x, call->n);
    bool keeps_nan = call->arithmetic.check->array.nans == NANS_ABOVE;
    // A search that starts from -inf finds that in a row of only NaN.
    enclose_exactly(e, 0, row.nans == call->n || (row.nans && keeps_nan) ? NAN : row.max,
                    row.nans == call->n && !keeps_nan ? ALSO_MINUS_INFINITY | ALSO_IS_EXACT : 0);
    if (!isfinite(e->of.base[0]) || call->x.most_drift == 0)
        return;
    for (uint64_t i = 0; i < call->n; i++)
        if (x[i] + drifts[i] >= row.max - drifts[row.top]) {
            e->of.below[0] = fmax(e->of.below[0], (row.max - x[i] + drifts[i]) * (1 + BOUND_MARGIN));
            e->of.above[0] = fmax(e->of.above[0], x[i] - row.max + drifts[i] * (1 + BOUND_MARGIN));
        }
}

// The terms so far. The finite ones add up to high + low, as in struct wide_sum.
struct running_sum {
    double high, low, lost;
    double positive, negative, drift; // sums of sizes
    double not_finite;                // the sum of the other terms
    uint64_t count, nonzero;
    int grain;
    double exact_limit;
};

// Sums of 2^20 sizes, rounded to nearest, are this near the truth.
static const double SIZE_MARGIN = 1 + 0x1p-32;

static inline void add_term(const struct arithmetic *a, struct running_sum *s, double x, double drift) {
    s->count++;
    if (x == 0 || !isfinite(x)) {
        s->not_finite += x;
        return;
    }
    double next = s->high + x, lost = lost_in_sum(s->high, x, next);
    s->high = next;
    s->low += lost;
    s->lost += fabs(lost);
    s->positive += (fabs(x) + x) / 2;
    s->negative += (fabs(x) - x) / 2;
    s->drift += drift;
    if (!s->nonzero++ || (s->exact_limit > 0 && grain_of(x) < s->grain)) {
        s->grain = grain_of(x);
        s->exact_limit = exact_sum_limit(s->grain, a->accumulator, a->flushes);
    }
    if (MAX(s->positive, s->negative) * SIZE_MARGIN > s->exact_limit || s->drift > 0)
        s->exact_limit = 0;
}

static bool is_exact(const struct running_sum *s) {
    return !s->nonzero || s->exact_limit > 0;
}

// `relative` is the error of all the steps, over the sum of the terms' sizes.
static inline void enclose_sum(const struct arithmetic *a, const struct running_sum *s, double relative,
                               struct enclosures *e, uint64_t i) {
    double size = (s->positive + s->negative + s->drift) * SIZE_MARGIN,
           reach = a->step.largest / (1 + relative);
    double underflow = 2 * (double)s->nonzero * a->step.tiny * (1 + relative);
    bool finite = s->not_finite == 0;
    bool up = (s->positive + s->drift) * SIZE_MARGIN > reach,
         down = (s->negative + s->drift) * SIZE_MARGIN > reach;
    e->of.base[i] = finite ? s->high : s->not_finite;
    e->of.rest[i] = finite ? s->low : 0;
    e->of.slack[i] = finite ? ((double)s->count + 4) * 0x1p-52 * s->lost : 0;
    e->of.below[i] = e->of.above[i] =
        !finite || (relative == 0 && is_exact(s)) ? 0 : s->drift * SIZE_MARGIN + relative * size + underflow;
    if ((!up && !down) || isnan(s->not_finite) || (relative == 0 && is_exact(s)))
        return;
    up |= s->not_finite > 0;
    down |= s->not_finite < 0;
    e->also[i] = (up && down ? ALSO_NAN : 0) | (finite && up ? ALSO_PLUS_INFINITY : 0) |
                 (finite && down ? ALSO_MINUS_INFINITY : 0);
    if (finite && !(a->nearest && e->of.below[i] < INFINITY))
        allow_anything(e, i);
}

void enclose_cumsum(const struct row_call *call, struct enclosures *e) {
    const struct arithmetic *a = &call->arithmetic;
    struct running_sum s = {0};
    double most = growth(a, tree_height(a->check->array.depth, call->n)), relative = 0;
    for (uint64_t i = 0; i < call->n; i++) {
        uint64_t before = s.nonzero;
        add_term(a, &s, call->x.values[i], call->x.drifts[i]);
        // This is sum_growth, a term at a time.
        if (before && s.nonzero > before)
            relative =
                a->nearest ? relative + a->step.u : (relative + a->step.u * (1 + relative)) * (1 + 0x1p-51);
        enclose_sum(a, &s, is_exact(&s) ? 0 : MIN(relative, most), e, i);
    }
}

// Each term may be divided before it is added, so only a power of two keeps an exact sum exact.
void enclose_mean(const struct row_call *call, struct enclosures *e) {
    const struct arithmetic *a = &call->arithmetic;
    struct running_sum s = {0};
    double n = (double)(call->n - call->flaws.not_counted);
    for (uint64_t i = 0; i < call->n - call->flaws.not_in_mean; i++)
        add_term(a, &s, call->x.values[i], call->x.drifts[i]);
    bool divisor_fits = n <= a->step.largest && 1 / n >= least_normal(a->accumulator);
    bool exact = is_exact(&s) && divisor_fits && grain_of(n) == ilogb(n) &&
                 (!s.nonzero || exact_sum_limit(s.grain - ilogb(n), a->accumulator, a->flushes) > 0);
    double of_sum = sum_growth(a, call->n, s.nonzero);
    double relative = exact || !s.nonzero ? 0 : of_sum + (1 + of_sum) * growth(a, 3);
    enclose_sum(a, &s, relative, e, 0);
    if (isfinite(e->of.base[0])) {
        double quotient = s.high / n;
        e->of.base[0] = quotient;
        e->of.rest[0] = (fma(-quotient, n, s.high) + s.low) / n;
        e->of.slack[0] = e->of.slack[0] / n + 0x1p-50 * fabs(e->of.rest[0]);
        e->of.below[0] = e->of.above[0] =
            e->of.below[0] / n + (relative > 0 ? 2 * (double)s.nonzero * a->step.tiny * (1 + relative) : 0);
    }
    if (!divisor_fits && !isnan(e->of.base[0]))
        allow_anything(e, 0);
}
