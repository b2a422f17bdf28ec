// docs/function-screens.md has the proof that these bounds follow.
#include "checks/runs/fit.h"
#include "checks/runs/anchor.h"
#include "checks/runs/expand.h"
#include <math.h>

// A short series is cheap, shows whether a run is worth a long one, and is all that tiny inputs need.
enum { SHORT_SERIES = 4, LONG_SERIES = MOST_DEGREE + 2, FIRST_BITS = 128, MOST_BITS = 1024 };

// Beyond these, all values of one sign are alike to every format, to well within a rank.
static const double TINY = 0x1p-180, HUGE_SIZE = 0x1p130;

static const double UNIT_ROUNDOFF = 0x1p-53;

enum attempt { FITTED, NEEDS_BITS, NEEDS_TERMS, NEEDS_SPLITTING };

static bool fit_constant(model_ref m, struct run_fit *fit) {
    struct span_of_values s = model_span(m);
    // A little below the least size, since an enclosure's end is open.
    double value = 0, least = fmin(fmax(s.low, -s.high), 0x1p500) * (1 - 0x1p-52);
    int sign = model_sign(m);
    if (model_is_double(m, &value) &&
        (!sign || isinf(value) || (fabs(value) >= TINY && fabs(value) <= HUGE_SIZE)))
        *fit = (struct run_fit){FIT_CONSTANT, value, value};
    else if (sign && fmax(-s.low, s.high) < TINY)
        *fit = (struct run_fit){FIT_CONSTANT, sign > 0 ? 0 : -TINY, sign > 0 ? TINY : -0.0};
    else if (least > HUGE_SIZE)
        *fit = (struct run_fit){FIT_CONSTANT, sign > 0 ? least : -INFINITY, sign > 0 ? INFINITY : -least};
    return fit->kind == FIT_CONSTANT;
}

static double greatest_size(arb_srcptr x) {
    mag_t bound;
    arb.mag_init(bound);
    arb.arb_get_mag(bound, x);
    double size = arb.mag_get_d(bound);
    arb.mag_clear(bound);
    return size;
}

static double distance_to(arb_srcptr x, double value) {
    arb_t difference;
    arb.arb_init(difference);
    arb.arb_set_d(difference, value);
    arb.arb_sub(difference, x, difference, FIRST_BITS);
    double distance = greatest_size(difference);
    arb.arb_clear(difference);
    return distance;
}

// By Lagrange's form, the most that a block loses by keeping only so many powers about its own middle.
static double block_remainder(const struct run_polynomial *p, int degree) {
    double sum = 0, binomial = 1;
    for (int k = degree + 1; k <= p->degree; k++) {
        sum += fabs(p->coefficients[k]) * binomial;
        binomial = binomial * (k + 1) / (k - degree);
    }
    for (int k = 0; k <= degree; k++)
        sum *= BLOCK / 2.0 / p->half_count;
    return sum;
}

// On its way to an end, coefficient k meets at most 3k + 3 roundings. The last factor covers their higher
// powers, the roundings in this sum, and any underflow.
static void set_radius(struct run_polynomial *p, double approximation, double scale) {
    double rounding = 0;
    while (block_remainder(p, p->block_degree) > scale * UNIT_ROUNDOFF / 2)
        p->block_degree++;
    for (int k = 0; k <= p->degree; k++)
        rounding += (3 * k + 3) * UNIT_ROUNDOFF * fabs(p->coefficients[k]);
    p->radius = (approximation + block_remainder(p, p->block_degree) + rounding) * (1 + 0x1p-20);
}

// An error that is small beside the run's largest value is small beside each only if they are of one size. A
// run that holds a zero cannot be so, and is taken once it is short.
static bool is_even_enough(const double *c, int degree, bool last_try) {
    double curvature = 0;
    for (int k = 2; k <= degree; k++)
        curvature += fabs(c[k]);
    return fabs(c[1]) + curvature <= fabs(c[0]) / 2 ||
           (last_try && curvature <= (fabs(c[0]) + fabs(c[1])) / 4);
}

static enum attempt fit_polynomial(struct expansion *e, model_ref m, struct run_of_inputs run,
                                   struct run_polynomial *p) {
    *p = (struct run_polynomial){.half_count = run.half_count};
    double *c = p->coefficients, imprecision = 0, scale = 0;
    for (int k = 0; k < e->terms - 1; k++) {
        c[k] = arb.arf_get_d(arb_midref(m->at + k), ARF_RND_NEAR);
        scale += fabs(c[k]);
        c[k] = fabs(c[k]) > scale * 0x1p-64 ? c[k] : 0;
        p->degree = c[k] != 0 ? k : p->degree;
        imprecision += distance_to(m->at + k, c[k]);
    }
    double remainder = greatest_size(m->over + e->terms - 1), dust = greatest_size(m->dust);
    if (!(imprecision <= 2 * UNIT_ROUNDOFF * scale))
        return NEEDS_BITS;
    if (!(scale > TINY * TINY && scale < HUGE_SIZE * HUGE_SIZE) || dust > UNIT_ROUNDOFF * scale ||
        !is_even_enough(c, p->degree, run.last_try))
        return NEEDS_SPLITTING;
    if (remainder > UNIT_ROUNDOFF * scale)
        return NEEDS_TERMS;
    set_radius(p, imprecision + remainder + dust, scale);
    switch (find_anchor(e, m, p)) {
    case ANCHOR_NEEDS_BITS: return e->bits < MOST_BITS ? NEEDS_BITS : FITTED;
    case ANCHOR_NEEDS_TERMS: return run.last_try && e->terms == LONG_SERIES ? FITTED : NEEDS_TERMS;
    default: return FITTED;
    }
}

static model_ref variable_of(struct expansion *e, struct run_of_inputs run) {
    if (isnan(run.middle))
        return model_of_double(e, NAN);
    mpq_t middle, half_width;
    mpq_inits(middle, half_width, NULL);
    mpq_set_d(middle, run.middle);
    mpq_set_d(half_width, run.step * run.half_count);
    model_ref m = model_of_line(e, middle, half_width);
    mpq_clears(middle, half_width, NULL);
    return m;
}

static enum attempt attempt_fit(struct expansion *e, const struct formula *formula, struct run_of_inputs run,
                                struct run_fit *fit) {
    model_ref m = expand_formula(e, formula, variable_of(e, run));
    if (fit_constant(m, fit))
        return FITTED;
    m = model_as_number(e, m);
    enum attempt attempt =
        m->kind == MODEL_NUMBER ? fit_polynomial(e, m, run, &fit->polynomial) : NEEDS_SPLITTING;
    fit->kind = attempt == FITTED ? FIT_POLYNOMIAL : FIT_NONE;
    return attempt == NEEDS_SPLITTING && e->starved ? NEEDS_BITS : attempt;
}

struct run_fit fit_run(const struct formula *formula, bool rounds_down, struct run_of_inputs run) {
    struct run_fit fit = {FIT_NONE};
    slong terms = SHORT_SERIES, bits = FIRST_BITS;
    for (;;) {
        struct expansion e = expansion_new(terms, bits, rounds_down);
        enum attempt attempt = attempt_fit(&e, formula, run, &fit);
        expansion_clear(&e);
        if (attempt == NEEDS_BITS && bits < MOST_BITS)
            bits = MIN(3 * bits, MOST_BITS);
        else if (attempt == NEEDS_TERMS && terms < LONG_SERIES)
            terms = LONG_SERIES;
        else
            return fit;
    }
}
