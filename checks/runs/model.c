#include "checks/runs/model.h"
#include <math.h>

enum { BOUND_BITS = 64, LEAST_ACCURACY = 72 };

struct expansion expansion_new(slong terms, slong bits, bool rounds_down) {
    return (struct expansion){terms, bits, rounds_down, .models = g_ptr_array_new_with_free_func(g_free)};
}

void expansion_clear(struct expansion *e) {
    for (guint i = 0; i < e->models->len; i++) {
        struct model *m = e->models->pdata[i];
        arb._arb_vec_clear(m->at, 2 * e->terms);
        arb.arb_clear(m->dust);
        if (m->is_line)
            mpq_clears(m->line[0], m->line[1], NULL);
    }
    g_ptr_array_unref(e->models);
}

// A number that is zero, to be filled in.
static struct model *blank(struct expansion *e, slong length) {
    struct model *m = g_new0(struct model, 1);
    m->kind = MODEL_NUMBER;
    m->at = arb._arb_vec_init(2 * e->terms);
    m->over = m->at + e->terms;
    m->length = MIN(length, e->terms);
    arb.arb_init(m->dust);
    g_ptr_array_add(e->models, m);
    return m;
}

// At least four balls, which last as long as the expansion.
static arb_ptr spare_balls(struct expansion *e) {
    return blank(e, 0)->at;
}

model_ref model_unknown(void) {
    static const struct model unknown = {MODEL_UNKNOWN};
    return &unknown;
}

static bool is_special(model_ref m) {
    return m->kind < MODEL_NUMBER;
}

bool model_is_dusty(model_ref m) {
    return !arb.arb_is_zero(m->dust);
}

static void set_line(struct model *m) {
    m->is_line = true;
    mpq_inits(m->line[0], m->line[1], NULL);
}

static void set_rational(arb_ptr ball, mpq_srcptr x, slong bits) {
    arb_t below;
    arb.arb_init(below);
    arb.arb_zero(ball);
    arb.arf_set_mpz(arb_midref(ball), mpq_numref(x));
    arb.arf_set_mpz(arb_midref(below), mpq_denref(x));
    arb.arb_div(ball, ball, below, bits);
    arb.arb_clear(below);
}

model_ref model_of_line(struct expansion *e, mpq_srcptr constant, mpq_srcptr slope) {
    struct model *m = blank(e, slope && mpq_sgn(slope) ? 2 : 1);
    set_line(m);
    mpq_set(m->line[0], constant);
    if (m->length > 1)
        mpq_set(m->line[1], slope);
    for (slong k = 0; k < m->length; k++)
        set_rational(m->at + k, m->line[k], e->bits);
    arb._arb_vec_set(m->over, m->at, m->length);
    arb.arb_add_error(m->over, m->at + 1);
    m->kind = m->length > 1 || mpq_sgn(constant) ? MODEL_NUMBER : MODEL_ZERO;
    return m;
}

model_ref model_of_double(struct expansion *e, double value) {
    static const struct model specials[] = {
        {MODEL_NAN}, {MODEL_INFINITE}, {MODEL_INFINITE, true}, {MODEL_ZERO}, {MODEL_ZERO, true}};
    if (!isfinite(value) || value == 0)
        return &specials[isnan(value) ? 0 : (value == 0 ? 3 : 1) + !!signbit(value)];
    mpq_t exact;
    mpq_init(exact);
    mpq_set_d(exact, value);
    model_ref m = model_of_line(e, exact, NULL);
    mpq_clear(exact);
    return m;
}

model_ref model_of_ball(struct expansion *e, arb_srcptr constant) {
    struct model *m = blank(e, 1);
    arb.arb_set(m->at, constant);
    arb.arb_set(m->over, constant);
    return m;
}

model_ref model_of_constant(struct expansion *e, void (*constant)(arb_ptr, slong)) {
    arb_ptr value = spare_balls(e);
    constant(value, e->bits);
    return model_of_ball(e, value);
}

// No format reaches anywhere near 2^-4096, and one doubling covers the rounding of the exponent.
model_ref model_of_dust(struct expansion *e, int sign, double logarithm) {
    struct model *m = blank(e, 1);
    arb.mag_set_ui_2exp_si(arb_radref(m->dust), 2, (slong)ceil(fmax(logarithm / G_LN2, -4096)));
    m->dust_sign = sign;
    return m;
}

bool model_smooth_part_vanishes(model_ref m) {
    return arb.arb_is_zero(m->over);
}

static int sign_of_ball(arb_srcptr x) {
    return arb.arb_is_positive(x) - arb.arb_is_negative(x);
}

static void range_of(arb_ptr range, model_ref m) {
    arb.arb_set(range, m->over);
    arb.arb_add_error(range, m->dust);
}

static int sign_of_number(model_ref m) {
    if (model_smooth_part_vanishes(m))
        return m->dust_sign;
    arb_t range;
    arb.arb_init(range);
    range_of(range, m);
    int sign = sign_of_ball(range);
    arb.arb_clear(range);
    return sign;
}

int model_sign(model_ref m) {
    if (m->kind == MODEL_NUMBER)
        return sign_of_number(m);
    return m->kind == MODEL_INFINITE || m->kind == MODEL_EXPONENTIAL ? 1 - 2 * m->negative : 0;
}

static struct span_of_values span_of_number(model_ref m) {
    arb_t range;
    arf_t end;
    arb.arb_init(range);
    arb.arf_init(end);
    range_of(range, m);
    arb.arb_get_lbound_arf(end, range, BOUND_BITS);
    double low = arb.arf_get_d(end, ARF_RND_FLOOR);
    arb.arb_get_ubound_arf(end, range, BOUND_BITS);
    double high = arb.arf_get_d(end, ARF_RND_CEIL);
    arb.arf_clear(end);
    arb.arb_clear(range);
    return (struct span_of_values){low, high};
}

// The ends are powers of two, each with one to spare for the rounding of its exponent.
static struct span_of_values span_of_exponential(struct span_of_values logarithm) {
    return (struct span_of_values){ldexp(1, (int)CLAMP(floor(logarithm.low / G_LN2) - 1, -2000, 1000)),
                                   ldexp(1, (int)CLAMP(ceil(logarithm.high / G_LN2) + 1, -1000, 2000))};
}

struct span_of_values model_span(model_ref m) {
    static const double specials[] = {[MODEL_NAN] = NAN, [MODEL_INFINITE] = INFINITY, [MODEL_ZERO] = 0};
    if (m->kind == MODEL_UNKNOWN)
        return (struct span_of_values){-INFINITY, INFINITY};
    struct span_of_values s = {specials[m->kind % MODEL_NUMBER], specials[m->kind % MODEL_NUMBER]};
    if (m->kind == MODEL_EXPONENTIAL)
        s = span_of_exponential(span_of_number(m));
    if (m->kind != MODEL_NUMBER)
        return m->negative ? (struct span_of_values){-s.high, -s.low} : s;
    s = span_of_number(m);
    int sign = sign_of_number(m);
    return (struct span_of_values){sign > 0 && s.low <= 0 ? 0.0 : s.low,
                                   sign < 0 && s.high >= 0 ? -0.0 : s.high};
}

bool model_is_double(model_ref m, double *value) {
    if (m->kind == MODEL_UNKNOWN || (!is_special(m) && (m->kind != MODEL_NUMBER || m->length > 1)))
        return false;
    struct span_of_values s = model_span(m);
    *value = s.low;
    return is_special(m) || (s.low == s.high && s.low != 0);
}

// The mean value theorem bounds each coefficient over the run by the next. That is the tighter bound where
// terms cancel, which ball arithmetic cannot see.
static model_ref finished(struct expansion *e, struct model *m) {
    arb_t other;
    bool finite = arb.arb_is_finite(m->dust);
    arb.arb_init(other);
    for (slong k = m->length; k-- > 0;) {
        finite = finite && arb.arb_is_finite(m->at + k) && arb.arb_is_finite(m->over + k);
        if (k + 1 < e->terms) {
            arb.arb_zero(other);
            arb.arb_add_error(other, m->over + k + 1);
            arb.arb_mul_si(other, other, k + 1, BOUND_BITS);
            arb.arb_add(other, other, m->at + k, e->bits);
            if (arb.arb_is_finite(other) && arb.mag_cmp(arb_radref(other), arb_radref(m->over + k)) < 0)
                arb.arb_swap(other, m->over + k);
        }
    }
    arb.arb_clear(other);
    while (m->length > 1 && arb.arb_is_zero(m->over + m->length - 1))
        arb.arb_zero(m->at + --m->length);
    return finite ? m : model_unknown();
}

// Adds x's dust times a factor that lies in a ball.
static void add_dust(struct model *m, model_ref x, arb_srcptr factor) {
    if (!model_is_dusty(x) || arb.arb_is_zero(factor))
        return;
    int sign = x->dust_sign * sign_of_ball(factor);
    m->dust_sign = !model_is_dusty(m) || m->dust_sign == sign ? sign : 0;
    arb.arb_addmul(m->dust, x->dust, factor, BOUND_BITS);
}

static struct model *copy_of(struct expansion *e, model_ref x, enum model_kind kind, bool negative) {
    struct model *m = blank(e, x->length);
    arb._arb_vec_set(m->at, x->at, 2 * e->terms);
    arb.arb_set(m->dust, x->dust);
    m->dust_sign = x->dust_sign;
    m->kind = kind;
    m->negative = negative;
    return m;
}

model_ref model_negated(struct expansion *e, model_ref x) {
    if (x->kind == MODEL_EXPONENTIAL)
        return copy_of(e, x, x->kind, !x->negative);
    return model_product(e, x, model_of_double(e, -1));
}

static bool is_tiny(model_ref m) {
    return m->kind == MODEL_EXPONENTIAL && sign_of_number(m) < 0;
}

// A huge exponential stays as it is.
static model_ref tiny_as_dust(struct expansion *e, model_ref m) {
    return is_tiny(m) ? model_of_dust(e, model_sign(m), span_of_number(m).high) : m;
}

model_ref model_as_number(struct expansion *e, model_ref x) {
    if (x->kind != MODEL_EXPONENTIAL || is_tiny(x) || span_of_number(x).high > FAR_LOGARITHM)
        return tiny_as_dust(e, x);
    model_ref size = model_apply(e, arb._arb_poly_exp_series, copy_of(e, x, MODEL_NUMBER, false));
    return x->negative ? model_negated(e, size) : size;
}

model_ref model_apply(struct expansion *e, series_function *f, model_ref x) {
    x = model_as_number(e, x);
    if (x->kind != MODEL_NUMBER)
        return model_unknown();
    struct model *m = blank(e, x->length > 1 ? e->terms : 1);
    f(m->over, x->over, x->length, m->length, e->bits);
    if (!arb.arb_is_finite(m->over + m->length - 1))
        return model_unknown();
    f(m->at, x->at, x->length, m->length, e->bits);
    // By the mean value theorem, dust is multiplied by a slope from somewhere in the range.
    if (model_is_dusty(x)) {
        arb_ptr range = spare_balls(e), slope = range + 2;
        range_of(range, x);
        arb.arb_one(range + 1);
        f(slope, range, 2, 2, e->bits);
        if (!arb.arb_is_finite(slope))
            return model_unknown();
        add_dust(m, x, slope + 1);
    }
    return finished(e, m);
}

model_ref model_exp(struct expansion *e, model_ref x) {
    x = model_as_number(e, x);
    if (x->kind == MODEL_ZERO)
        return model_of_double(e, 1);
    if (x->kind != MODEL_NUMBER)
        return model_unknown();
    struct span_of_values s = span_of_number(x);
    if (s.low > LARGE_LOGARITHM || s.high < -FAR_LOGARITHM)
        return copy_of(e, x, MODEL_EXPONENTIAL, false);
    return s.high - s.low < FAR_LOGARITHM ? model_apply(e, arb._arb_poly_exp_series, x) : model_unknown();
}

model_ref model_log(struct expansion *e, model_ref x) {
    if (model_sign(x) <= 0)
        return model_unknown();
    return x->kind == MODEL_EXPONENTIAL ? copy_of(e, x, MODEL_NUMBER, false)
                                        : model_apply(e, arb._arb_poly_log_series, x);
}

// Beside a zero, an infinity or a NaN, any number of one sign gives what 1 of that sign does.
static bool stand_in(model_ref m, double *value) {
    *value = model_sign(m);
    return is_special(m) ? model_is_double(m, value) : *value != 0;
}

static model_ref sum_of_specials(struct expansion *e, model_ref x, model_ref y) {
    double a = 0, b = 0;
    if (x->kind == MODEL_ZERO && !is_special(y))
        return y;
    if (y->kind == MODEL_ZERO && !is_special(x))
        return x;
    if (!stand_in(x, &a) || !stand_in(y, &b))
        return model_unknown();
    return model_of_double(e, e->rounds_down ? -(-a - b) : a + b);
}

typedef model_ref model_operation(struct expansion *, model_ref, model_ref);

// For where logarithms fail, since one of the two may be zero.
static model_ref as_numbers(struct expansion *e, model_operation *operation, model_ref x, model_ref y) {
    x = model_as_number(e, x);
    y = model_as_number(e, y);
    return x->kind == MODEL_NUMBER && y->kind == MODEL_NUMBER ? operation(e, x, y) : model_unknown();
}

// x + y is x * (1 + y / x), for whichever is the larger. That spares log(1 + exp(a)) a cancellation.
static model_ref sum_of_exponentials(struct expansion *e, model_ref x, model_ref y) {
    if (y->kind == MODEL_EXPONENTIAL && x->kind == MODEL_NUMBER)
        return sum_of_exponentials(e, y, x);
    model_ref ratio = model_quotient(e, y, x);
    if (ratio->kind == MODEL_EXPONENTIAL && !is_tiny(ratio)) {
        ratio = model_quotient(e, x, y);
        x = y;
    }
    if (ratio->kind != MODEL_NUMBER && !is_tiny(ratio))
        return model_unknown();
    model_ref factor = model_sum(e, model_of_double(e, 1), ratio);
    return factor->kind == MODEL_NUMBER ? model_product(e, x, factor) : model_unknown();
}

// Each part of x with the same part of y, or with y's constant.
static model_ref line_from(struct expansion *e, void (*operation)(mpq_ptr, mpq_srcptr, mpq_srcptr),
                           model_ref x, model_ref y, int part_for_slope) {
    mpq_t line[2];
    mpq_inits(line[0], line[1], NULL);
    operation(line[0], x->line[0], y->line[0]);
    operation(line[1], x->line[1], y->line[part_for_slope]);
    model_ref m = model_of_line(e, line[0], line[1]);
    mpq_clears(line[0], line[1], NULL);
    return m->kind == MODEL_ZERO ? model_of_double(e, e->rounds_down ? -0.0 : 0.0) : m;
}

// Exact lines are for short constants. Squaring a long one at each step would double its length each time.
static bool are_short_lines(model_ref x, model_ref y) {
    size_t limbs = 0;
    for (int k = 0; k < 4 && x->is_line && y->is_line; k++) {
        mpq_srcptr part = (k < 2 ? x : y)->line[k % 2];
        limbs += mpz_size(mpq_numref(part)) + mpz_size(mpq_denref(part));
    }
    return limbs && limbs < 64;
}

model_ref model_sum(struct expansion *e, model_ref x, model_ref y) {
    if (is_special(x) || is_special(y))
        return sum_of_specials(e, x, y);
    if (x->kind == MODEL_NUMBER || y->kind == MODEL_NUMBER) {
        x = tiny_as_dust(e, x);
        y = tiny_as_dust(e, y);
    }
    if (x->kind == MODEL_EXPONENTIAL || y->kind == MODEL_EXPONENTIAL) {
        model_ref sum = sum_of_exponentials(e, x, y);
        return sum->kind != MODEL_UNKNOWN ? sum : as_numbers(e, model_sum, x, y);
    }
    if (are_short_lines(x, y))
        return line_from(e, mpq_add, x, y, 1);
    struct model *m = blank(e, MAX(x->length, y->length));
    arb_ptr one = spare_balls(e);
    arb.arb_one(one);
    arb._arb_vec_add(m->at, x->at, y->at, m->length, e->bits);
    arb._arb_vec_add(m->over, x->over, y->over, m->length, e->bits);
    add_dust(m, x, one);
    add_dust(m, y, one);
    e->starved |= !arb.arb_is_exact(m->at) && arb.arb_rel_accuracy_bits(m->at) < LEAST_ACCURACY;
    return finished(e, m);
}

model_ref model_difference(struct expansion *e, model_ref x, model_ref y) {
    return model_sum(e, x, model_negated(e, y));
}

static model_ref log_of_size(struct expansion *e, model_ref x) {
    return model_log(e, model_sign(x) < 0 ? model_negated(e, x) : x);
}

static model_ref product_by_logarithms(struct expansion *e, model_ref x, model_ref y, bool divides) {
    if (!model_sign(x) || !model_sign(y))
        return as_numbers(e, divides ? model_quotient : model_product, x, y);
    model_ref size =
        model_exp(e, (divides ? model_difference : model_sum)(e, log_of_size(e, x), log_of_size(e, y)));
    return model_sign(x) == model_sign(y) ? size : model_negated(e, size);
}

model_ref model_product(struct expansion *e, model_ref x, model_ref y) {
    double a = 0, b = 0;
    if (is_special(x) || is_special(y))
        return stand_in(x, &a) && stand_in(y, &b) ? model_of_double(e, a * b) : model_unknown();
    if (x->kind == MODEL_EXPONENTIAL || y->kind == MODEL_EXPONENTIAL)
        return product_by_logarithms(e, x, y, false);
    if (x->length < y->length)
        return model_product(e, y, x);
    if (y->length == 1 && are_short_lines(x, y))
        return line_from(e, mpq_mul, x, y, 0);
    struct model *m = blank(e, x->length + y->length - 1);
    arb._arb_poly_mullow(m->at, x->at, x->length, y->at, y->length, m->length, e->bits);
    arb._arb_poly_mullow(m->over, x->over, x->length, y->over, y->length, m->length, e->bits);
    // (s + d) * y = s * t + d * y + s * (y's dust), where t is y's smooth part.
    if (model_is_dusty(x) || model_is_dusty(y)) {
        arb_ptr range = spare_balls(e);
        range_of(range, y);
        add_dust(m, x, range);
        add_dust(m, y, x->over);
    }
    return finished(e, m);
}

model_ref model_quotient(struct expansion *e, model_ref x, model_ref y) {
    double a = 0, b = 0;
    if (is_special(x) || is_special(y))
        return stand_in(x, &a) && stand_in(y, &b) ? model_of_double(e, a / b) : model_unknown();
    if (x->kind == MODEL_EXPONENTIAL || y->kind == MODEL_EXPONENTIAL)
        return product_by_logarithms(e, x, y, true);
    if (y->length == 1 && are_short_lines(x, y))
        return line_from(e, mpq_div, x, y, 0);
    return model_product(e, x, model_apply(e, arb._arb_poly_inv_series, y));
}
