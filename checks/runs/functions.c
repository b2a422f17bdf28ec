#include "checks/runs/functions.h"
#include <math.h>

// Beyond these, tanh and erf are their limits and dust.
enum { FLAT_TANH = FAR_LOGARITHM / 2, FLAT_ERF = 14, MOST_MULTIPLIED = 64 };

static void expm1_series(arb_ptr result, arb_srcptr x, slong length, slong terms, slong bits) {
    arb._arb_poly_exp_series(result, x, length, terms, bits);
    arb.arb_expm1(result, x, bits);
}

// The series of erf about the value is reverted, and then composed with the rest of x.
static void erfinv_series(arb_ptr result, arb_srcptr x, slong length, slong terms, slong bits) {
    arb_ptr room = arb._arb_vec_init(3 * terms + 2), line = room + 3 * terms, inverse = room + terms,
            rest = room + 2 * terms;
    arb.arb_hypgeom_erfinv(line, x, bits);
    arb.arb_one(line + 1);
    if (terms > 1) {
        arb._arb_hypgeom_erf_series(room, line, 2, terms, bits);
        arb.arb_zero(room);
        arb._arb_poly_revert_series(inverse, room, terms, terms, bits);
        arb._arb_vec_set(rest + 1, x + 1, length - 1);
        arb._arb_poly_compose_series(result, inverse, terms, rest, terms, terms, bits);
    }
    arb.arb_set(result, line);
    arb._arb_vec_clear(room, 3 * terms + 2);
}

static model_ref plus(struct expansion *e, model_ref x, double constant) {
    return model_sum(e, x, model_of_double(e, constant));
}

static model_ref times(struct expansion *e, model_ref x, double constant) {
    return model_product(e, x, model_of_double(e, constant));
}

static model_ref size_of(struct expansion *e, model_ref x) {
    return model_sign(x) < 0 ? model_negated(e, x) : x;
}

static model_ref with_sign_of(struct expansion *e, model_ref size, model_ref x) {
    return model_sign(x) < 0 ? model_negated(e, size) : size;
}

static double least_size(model_ref x) {
    struct span_of_values s = model_span(x);
    return fmax(fmax(s.low, -s.high), 0);
}

static bool is_large(model_ref x) {
    return x->kind == MODEL_EXPONENTIAL && least_size(x) > 1;
}

static model_ref root_of(struct expansion *e, model_ref x, double degree) {
    return degree == 2 && x->kind == MODEL_NUMBER
               ? model_apply(e, arb._arb_poly_sqrt_series, x)
               : model_exp(e, model_quotient(e, model_log(e, x), model_of_double(e, degree)));
}

static model_ref expm1_of(struct expansion *e, model_ref x) {
    return least_size(x) > 1                                               ? plus(e, model_exp(e, x), -1)
           : x->kind == MODEL_NUMBER && model_span(x).high > FAR_LOGARITHM ? model_unknown()
                                                                           : model_apply(e, expm1_series, x);
}

static model_ref log1p_of(struct expansion *e, model_ref x) {
    return is_large(x) ? model_log(e, plus(e, x, 1)) : model_apply(e, arb._arb_poly_log1p_series, x);
}

// 1 - tanh(x) is below 2 * exp(-2 * x).
static model_ref tanh_of(struct expansion *e, model_ref x) {
    if (least_size(x) > FLAT_TANH)
        return with_sign_of(e, plus(e, model_of_dust(e, -1, 1 - 2 * least_size(x)), 1), x);
    model_ref below_one = expm1_of(e, times(e, size_of(e, x), -2));
    // In 2 / (2 + u) - 1 the operand appears once, so its dust keeps a sign.
    model_ref size = plus(e, model_quotient(e, model_of_double(e, 2), plus(e, below_one, 2)), -1);
    return with_sign_of(e, size, x);
}

// erfc(x) is below exp(-x^2) for a positive x.
static model_ref erf_of(struct expansion *e, model_ref x, bool complement) {
    double size = least_size(x);
    if (size <= FLAT_ERF)
        return model_apply(e, complement ? arb._arb_hypgeom_erfc_series : arb._arb_hypgeom_erf_series, x);
    int sign = complement ? -model_sign(x) : model_sign(x);
    return plus(e, model_of_dust(e, -sign, -size * size), sign + complement);
}

static model_ref hyperbolic(struct expansion *e, model_ref x, bool odd) {
    if (least_size(x) < 1 && model_span(x).high - model_span(x).low < FAR_LOGARITHM)
        return model_apply(e, odd ? arb._arb_poly_sinh_series : arb._arb_poly_cosh_series, x);
    model_ref rising = model_exp(e, x), falling = model_exp(e, model_negated(e, x));
    return times(e, (odd ? model_difference : model_sum)(e, rising, falling), 0.5);
}

// log(|x| + sqrt(x^2 + addend))
static model_ref area(struct expansion *e, model_ref x, double addend) {
    return model_log(e, model_sum(e, size_of(e, x), root_of(e, plus(e, model_product(e, x, x), addend), 2)));
}

static model_ref atan_of(struct expansion *e, model_ref x) {
    if (least_size(x) < 2)
        return model_apply(e, arb._arb_poly_atan_series, x);
    model_ref quarter_turn = with_sign_of(e, times(e, model_of_constant(e, arb.arb_const_pi), 0.5), x);
    return model_difference(
        e, quarter_turn,
        model_apply(e, arb._arb_poly_atan_series, model_quotient(e, model_of_double(e, 1), x)));
}

static model_ref atan2_of(struct expansion *e, model_ref y, model_ref x) {
    if (!model_sign(x) || (model_sign(x) < 0 && !model_sign(y)))
        return model_unknown();
    model_ref angle = atan_of(e, model_quotient(e, y, x));
    return model_sign(x) > 0
               ? angle
               : model_sum(e, angle, with_sign_of(e, model_of_constant(e, arb.arb_const_pi), y));
}

static model_ref whole_power(struct expansion *e, model_ref x, int power) {
    if (power < 2)
        return power < 0 ? model_quotient(e, model_of_double(e, 1), whole_power(e, x, -power)) : x;
    model_ref half = whole_power(e, x, power / 2), square = model_product(e, half, half);
    return power % 2 ? model_product(e, square, x) : square;
}

static model_ref power_of(struct expansion *e, model_ref x, model_ref y) {
    double power = 0;
    bool whole = model_is_double(y, &power) && power == rint(power);
    if (whole && fabs(power) <= MOST_MULTIPLIED)
        return whole_power(e, x, (int)power);
    if (model_sign(x) < 0 && !whole)
        return ceil(model_span(y).low) > model_span(y).high ? model_of_double(e, NAN) : model_unknown();
    model_ref size = model_exp(e, model_product(e, y, model_log(e, size_of(e, x))));
    return whole && fmod(power, 2) != 0 ? with_sign_of(e, size, x) : size;
}

// Between two poles, |gamma(x)| * gamma(1 - x) = pi / |sin(pi * x)|.
static model_ref gamma_of(struct expansion *e, model_ref x, bool logarithm) {
    struct span_of_values s = model_span(x);
    if (!(s.low > 0) && ceil(s.low) <= s.high)
        return model_unknown();
    model_ref log_size = model_apply(e, arb._arb_poly_lgamma_series,
                                     s.low > 0 ? x : plus(e, model_negated(e, x), 1)),
              sine = s.low > 0 ? model_of_double(e, 1) : model_apply(e, arb._arb_poly_sin_pi_series, x);
    if (!(s.low > 0))
        log_size = model_difference(
            e, model_log(e, model_quotient(e, model_of_constant(e, arb.arb_const_pi), size_of(e, sine))),
            log_size);
    return logarithm ? log_size : with_sign_of(e, model_exp(e, log_size), sine);
}

static bool is_outside_domain(enum step_kind kind, model_ref x) {
    struct span_of_values s = model_span(x);
    switch (kind) {
    case STEP_SQRT:
    case STEP_LOG:
    case STEP_LOG2:
    case STEP_LOG10: return model_sign(x) < 0;
    case STEP_LOG1P: return s.high < -1;
    case STEP_ACOSH: return s.high < 1;
    case STEP_ASIN:
    case STEP_ACOS:
    case STEP_ATANH:
    case STEP_ERFINV: return least_size(x) > 1;
    default: return false;
    }
}

// No polynomial follows a whole period.
static model_ref periodic(struct expansion *e, series_function *f, model_ref x) {
    return model_span(x).high - model_span(x).low < G_PI ? model_apply(e, f, x) : model_unknown();
}

model_ref model_of_function(struct expansion *e, enum step_kind kind, model_ref x, model_ref y) {
    if (is_outside_domain(kind, x))
        return model_of_double(e, NAN);
    switch (kind) {
    case STEP_SQRT: return root_of(e, x, 2);
    case STEP_CBRT: return with_sign_of(e, root_of(e, size_of(e, x), 3), x);
    case STEP_POW: return power_of(e, x, y);
    case STEP_HYPOT: return root_of(e, model_sum(e, model_product(e, x, x), model_product(e, y, y)), 2);
    case STEP_ATAN2: return atan2_of(e, x, y);
    case STEP_EXP: return model_exp(e, x);
    case STEP_EXP2: return model_exp(e, model_product(e, x, model_of_constant(e, arb.arb_const_log2)));
    case STEP_EXP10: return model_exp(e, model_product(e, x, model_of_constant(e, arb.arb_const_log10)));
    case STEP_EXPM1: return expm1_of(e, x);
    case STEP_LOG: return model_log(e, x);
    case STEP_LOG2: return model_quotient(e, model_log(e, x), model_of_constant(e, arb.arb_const_log2));
    case STEP_LOG10: return model_quotient(e, model_log(e, x), model_of_constant(e, arb.arb_const_log10));
    case STEP_LOG1P: return log1p_of(e, x);
    case STEP_SIN: return periodic(e, arb._arb_poly_sin_series, x);
    case STEP_COS: return periodic(e, arb._arb_poly_cos_series, x);
    case STEP_TAN: return periodic(e, arb._arb_poly_tan_series, x);
    case STEP_ASIN: return model_apply(e, arb._arb_poly_asin_series, x);
    case STEP_ACOS: return model_apply(e, arb._arb_poly_acos_series, x);
    case STEP_ATAN: return atan_of(e, x);
    case STEP_SINH: return hyperbolic(e, x, true);
    case STEP_COSH: return hyperbolic(e, x, false);
    case STEP_TANH: return tanh_of(e, x);
    case STEP_ASINH: return with_sign_of(e, area(e, x, 1), x);
    case STEP_ACOSH: return model_span(x).low > 1 ? area(e, x, -1) : model_unknown();
    case STEP_ATANH:
        return times(e, model_difference(e, log1p_of(e, x), log1p_of(e, model_negated(e, x))), 0.5);
    case STEP_ERF: return erf_of(e, x, false);
    case STEP_ERFC: return erf_of(e, x, true);
    case STEP_ERFINV: return model_apply(e, erfinv_series, x);
    case STEP_TGAMMA: return gamma_of(e, x, false);
    case STEP_LGAMMA: return gamma_of(e, x, true);
    default: return model_unknown();
    }
}
