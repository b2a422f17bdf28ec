// Near a point where a function is rational, it is written as that number plus the rest, so that the number
// becomes the anchor. Most special cases then follow from those of the arithmetic.
#include "operations/formula/elementary.h"
#include "operations/formula/rational.h"
#include "operations/relation.h"

enum { MOST_POWER_BITS = 4096, MOST_SQUARED_POWER = 64, FACTORIAL_EXPONENT = 8 };

static Value whole(long n) {
    return value_of_fraction(n, 1);
}

static Value twice(Value x) {
    return value_mul(x, whole(2));
}

static Value half(Value x) {
    return value_mul(x, value_of_fraction(1, 2));
}

static Value square(Value x) {
    return value_mul(x, x);
}

static Value no_number(void) {
    return value_special(VALUE_NAN, 1);
}

static Value unknown(void) {
    return value_special(VALUE_UNKNOWN, 0);
}

static Value with_sign(int sign, Value x) {
    return sign < 0 ? value_neg(x) : x;
}

// The sign is the result's, where the caller knows it.
static Value by_arb(void (*f)(arb_ptr, arb_srcptr, slong), Value x, int sign) {
    if (!value_is_bounded(x))
        return unknown();
    arb_ptr y = new_ball();
    f(y, value_ball(x), values_precision());
    return value_of_ball(y, sign);
}

// For a function that is 0 at 0, and has its operand's sign up to 1.
static Value through_zero(void (*f)(arb_ptr, arb_srcptr, slong), Value x) {
    return x->class == VALUE_ZERO || x->class >= VALUE_NAN ? x
                                                           : by_arb(f, x, value_is_below(x, 0) ? x->sign : 0);
}

static bool anchor_is(Value x, long n) {
    return value_is_bounded(x) && !mpq_cmp_si(x->anchor, n, 1);
}

static bool is_integer(Value x) {
    return value_is_exact(x) && rational_is_integer(x->anchor);
}

// At the first precision, and wherever the operand is too loose for more, a bound on e^x has to do.
static bool is_far_out(Value x) {
    long bits = values_precision();
    return x->class == VALUE_UNBOUNDED || value_is_above(x, bits < 128 ? 20 : bits) ||
           (value_is_above(x, 20) && arb.mag_cmp_2exp_si(arb_radref(value_ball(x)), -2) > 0);
}

Value value_pi(void) {
    arb_ptr pi = new_ball();
    arb.arb_const_pi(pi, values_precision());
    return value_of_ball(pi, 1);
}

Value value_sqrt(Value x) {
    if (x->class == VALUE_ZERO || x->class >= VALUE_NAN)
        return x;
    if (x->sign <= 0)
        return x->sign ? no_number() : unknown();
    if (x->class == VALUE_INFINITE)
        return x;
    if (x->class == VALUE_UNBOUNDED) {
        mag_ptr least = new_mag();
        arb.mag_sqrt_lower(least, x->least);
        return value_beyond(least, 1);
    }
    mpq_ptr root = new_rational();
    if (!mpq_sgn(x->anchor) ||
        !rational_power(root, x->anchor, value_of_fraction(1, 2)->anchor, MOST_POWER_BITS))
        return by_arb(arb.arb_sqrtpos, x, 1);
    Value anchor = value_of_rational(root);
    return value_is_exact(x)
               ? anchor
               : value_add(anchor, value_div(value_tail(x), value_add(anchor, by_arb(arb.arb_sqrt, x, 1))));
}

Value value_cbrt(Value x) {
    return x->sign ? with_sign(x->sign, value_pow(value_abs(x), value_of_fraction(1, 3))) : unknown();
}

Value value_hypot(Value x, Value y) {
    if (x->class == VALUE_INFINITE || y->class == VALUE_INFINITE)
        return value_special(VALUE_INFINITE, 1);
    return x->class == VALUE_UNKNOWN || y->class == VALUE_UNKNOWN
               ? unknown()
               : value_sqrt(value_add(square(x), square(y)));
}

Value value_exp(Value x) {
    if (x->class >= VALUE_INFINITE)
        return x->class == VALUE_INFINITE && x->sign < 0 ? whole(0) : x;
    if (value_is_below(x, -2))
        return value_add(whole(1), through_zero(arb.arb_expm1, x));
    if (!is_far_out(x))
        return by_arb(arb.arb_exp, x, 1);
    mag_ptr bound = new_mag();
    (x->sign > 0 ? arb.mag_exp_lower : arb.mag_expinv)(bound, value_least(x));
    return x->sign > 0 ? value_beyond(bound, 1) : value_within(bound, 1);
}

Value value_expm1(Value x) {
    return value_is_below(x, 0) ? through_zero(arb.arb_expm1, x) : value_sub(value_exp(x), whole(1));
}

Value value_log(Value x) {
    if (x->class == VALUE_ZERO)
        return value_special(VALUE_INFINITE, -1);
    if (x->class >= VALUE_NAN || x->sign <= 0)
        return x->class == VALUE_NAN || x->sign ? no_number() : unknown();
    if (x->class == VALUE_INFINITE)
        return x;
    if (anchor_is(x, 1))
        return through_zero(arb.arb_log1p, value_tail(x));
    mag_ptr least = new_mag();
    if (x->class == VALUE_UNBOUNDED)
        arb.mag_log_lower(least, x->least);
    else if (!mpq_sgn(x->anchor) && arb.arb_contains_zero(x->tail))
        arb.mag_neg_log_lower(least, value_most(x));
    else
        return by_arb(arb.arb_log, x, 0);
    return arb.mag_is_zero(least) ? unknown() : value_beyond(least, x->class == VALUE_UNBOUNDED ? 1 : -1);
}

Value value_log1p(Value x) {
    return value_is_below(x, -1) ? through_zero(arb.arb_log1p, x) : value_log(value_add(whole(1), x));
}

// If the anchor is the base to the power k, this is k + log(x / anchor) / log(base).
static Value logarithm(Value x, long base) {
    Value unit = value_log(whole(base));
    if (x->class == VALUE_NUMBER && mpq_sgn(x->anchor) > 0) {
        mpq_ptr rest = new_rational();
        mpz_srcptr factor = mpq_numref(whole(base)->anchor);
        long k = (long)mpz_remove(mpq_numref(rest), mpq_numref(x->anchor), factor) -
                 (long)mpz_remove(mpq_denref(rest), mpq_denref(x->anchor), factor);
        if (!mpz_cmp(mpq_numref(rest), mpq_denref(rest)))
            return value_add(whole(k),
                             value_div(value_log(value_div(x, value_of_rational(x->anchor))), unit));
    }
    return value_div(value_log(x), unit);
}

Value value_log2(Value x) {
    return logarithm(x, 2);
}

Value value_log10(Value x) {
    return logarithm(x, 10);
}

static Value power_by_squaring(Value x, long n) {
    if (n < 0)
        return value_div(whole(1), power_by_squaring(x, -n));
    if (n == 1)
        return x;
    Value even = square(power_by_squaring(x, n / 2));
    return n % 2 ? value_mul(even, x) : even;
}

// If A^B is rational, (A + s)^(B + t) = A^B exp(B log(x / A) + t log x).
static Value power_of_size(Value x, Value y) {
    mpq_ptr anchor = new_rational();
    if (x->class != VALUE_NUMBER || y->class != VALUE_NUMBER || !mpq_sgn(x->anchor) || !mpq_sgn(y->anchor) ||
        !rational_power(anchor, x->anchor, y->anchor, MOST_POWER_BITS))
        return value_exp(value_mul(y, value_log(x)));
    Value rest =
        value_mul(value_of_rational(y->anchor), value_log(value_div(x, value_of_rational(x->anchor))));
    if (!value_is_exact(y))
        rest = value_add(rest, value_mul(value_tail(y), value_log(x)));
    return value_mul(value_of_rational(anchor), value_exp(rest));
}

static bool may_be_integer(Value x) {
    if (!value_is_bounded(x) || value_is_exact(x))
        return is_integer(x) || x->class == VALUE_UNBOUNDED;
    if (rational_is_integer(x->anchor) && x->tail_sign && value_is_below(value_tail(x), 0))
        return false;
    return arb.arb_contains_int(value_ball(x));
}

Value value_pow(Value x, Value y) {
    if (y->class == VALUE_ZERO ||
        (value_is_exact(x) && (anchor_is(x, 1) || (anchor_is(x, -1) && y->class == VALUE_INFINITE))))
        return whole(1);
    if (x->class == VALUE_UNKNOWN || y->class == VALUE_UNKNOWN)
        return unknown();
    if (x->class == VALUE_NAN || y->class == VALUE_NAN)
        return !y->sign || value_relations(x, whole(1)) & RELATION_EQUAL ? unknown() : no_number();
    if (is_integer(y) && mpz_cmpabs_ui(mpq_numref(y->anchor), MOST_SQUARED_POWER) <= 0)
        return power_by_squaring(x, mpz_get_si(mpq_numref(y->anchor)));
    if (x->sign >= 0 || y->class == VALUE_INFINITE)
        return x->sign ? power_of_size(value_abs(x), y) : unknown();
    if (is_integer(y))
        return with_sign(mpz_odd_p(mpq_numref(y->anchor)) ? -1 : 1, power_of_size(value_neg(x), y));
    if (may_be_integer(y))
        return unknown();
    return x->class == VALUE_ZERO || x->class == VALUE_INFINITE ? power_of_size(value_neg(x), y)
                                                                : no_number();
}

Value value_exp2(Value x) {
    return value_pow(whole(2), x);
}

Value value_exp10(Value x) {
    return value_pow(whole(10), x);
}

// Of a value that is not bounded.
static Value any_phase(Value x) {
    arb_ptr ball = new_ball();
    arb.arb_zero_pm_one(ball);
    return x->class == VALUE_UNBOUNDED  ? value_of_ball(ball, 0)
           : x->class == VALUE_INFINITE ? no_number()
                                        : x;
}

Value value_sin(Value x) {
    return value_is_bounded(x) ? through_zero(arb.arb_sin, x) : any_phase(x);
}

Value value_cos(Value x) {
    if (value_is_below(x, -2))
        return value_sub(whole(1), twice(square(value_sin(half(x)))));
    return value_is_bounded(x) ? by_arb(arb.arb_cos, x, 0) : any_phase(x);
}

Value value_tan(Value x) {
    return x->class == VALUE_INFINITE ? no_number() : through_zero(arb.arb_tan, x);
}

Value value_atan(Value x) {
    if (x->class == VALUE_INFINITE || (x->class == VALUE_UNBOUNDED && value_is_above(x, 0)))
        return value_sub(with_sign(x->sign, half(value_pi())), value_atan(value_div(whole(1), x)));
    return through_zero(arb.arb_atan, x);
}

Value value_asin(Value x) {
    return value_atan(value_div(x, value_sqrt(value_mul(value_sub(whole(1), x), value_add(whole(1), x)))));
}

Value value_acos(Value x) {
    return twice(value_atan(value_sqrt(value_div(value_sub(whole(1), x), value_add(whole(1), x)))));
}

Value value_atan2(Value y, Value x) {
    if (x->class >= VALUE_NAN || y->class >= VALUE_NAN)
        return value_add(x, y);
    if (x->class == y->class && x->class == VALUE_INFINITE)
        return value_atan2(whole(y->sign), whole(x->sign));
    if (!x->sign)
        return y->sign ? value_sub(with_sign(y->sign, half(value_pi())), value_atan(value_div(x, y)))
                       : unknown();
    Value angle = value_atan(y->class == VALUE_ZERO ? y : value_div(y, x));
    return x->sign > 0 ? angle : value_add(value_copysign(value_pi(), y), angle);
}

Value value_sinh(Value x) {
    return value_is_above(x, 4) ? half(value_sub(value_exp(x), value_exp(value_neg(x))))
                                : through_zero(arb.arb_sinh, x);
}

Value value_cosh(Value x) {
    return value_add(whole(1), twice(square(value_sinh(half(x)))));
}

Value value_tanh(Value x) {
    if (!value_is_above(x, 0))
        return through_zero(arb.arb_tanh, x);
    return with_sign(
        x->sign,
        value_sub(whole(1), value_div(whole(2), value_add(value_exp(twice(value_abs(x))), whole(1)))));
}

Value value_asinh(Value x) {
    if (!value_is_above(x, 0))
        return through_zero(arb.arb_asinh, x);
    return with_sign(x->sign, value_log(value_add(value_abs(x), value_hypot(x, whole(1)))));
}

Value value_acosh(Value x) {
    Value excess = value_sub(x, whole(1));
    if (excess->sign < 0)
        return no_number();
    return value_log1p(value_add(excess, value_sqrt(value_mul(excess, value_add(x, whole(1))))));
}

Value value_atanh(Value x) {
    return x->sign < 0 ? value_neg(value_atanh(value_neg(x)))
                       : half(value_log1p(value_div(twice(x), value_sub(whole(1), x))));
}

Value value_erf(Value x) {
    return value_is_above(x, 1) ? with_sign(x->sign, value_sub(whole(1), value_erfc(value_abs(x))))
                                : through_zero(arb.arb_hypgeom_erf, x);
}

// x sqrt(pi) exp(x^2) erfc(x) = 1 - 1 / (2x^2) + 3 / (2x^2)^2 - ..., with an error below the first term left
// out (DLMF 7.12.1). Arb gives only a bound for so large an x.
static Value erfc_by_series(Value x) {
    Value exponent = value_of_ball(value_ball(square(x)), 1), term = whole(1), sum = whole(0);
    for (long k = 1; !value_is_below(term, -values_precision()); k++) {
        sum = value_add(sum, term);
        term = value_div(value_mul(term, value_of_fraction(1 - 2 * k, 2)), exponent);
    }
    sum = value_add(sum, value_within(value_most(term), 0));
    return value_div(value_mul(value_exp(value_neg(exponent)), sum), value_mul(x, value_sqrt(value_pi())));
}

Value value_erfc(Value x) {
    if (!value_is_above(x, 1))
        return value_sub(whole(1), through_zero(arb.arb_hypgeom_erf, x));
    if (x->sign < 0)
        return value_sub(whole(2), value_erfc(value_neg(x)));
    if (x->class == VALUE_INFINITE)
        return whole(0);
    // For x > 0, erfc(x) < exp(-x^2), which from 32 on is below every format's range.
    Value exponent = square(x);
    if (is_far_out(exponent) || (values_precision() < 128 && value_is_above(x, 5)))
        return value_within(value_most(value_exp(value_neg(exponent))), 1);
    return value_is_above(x, 12) ? erfc_by_series(x) : by_arb(arb.arb_hypgeom_erfc, x, 1);
}

Value value_erfinv(Value x) {
    if (!value_is_above(x, -1))
        return through_zero(arb.arb_hypgeom_erfinv, x);
    Value rest = value_sub(whole(1), value_abs(x));
    if (rest->class == VALUE_ZERO)
        return value_special(VALUE_INFINITE, x->sign);
    return rest->sign < 0 ? no_number() : with_sign(x->sign, by_arb(arb.arb_hypgeom_erfcinv, rest, 1));
}

Value value_tgamma(Value x) {
    if (x->class == VALUE_ZERO)
        return value_special(VALUE_INFINITE, x->sign);
    if (x->class >= VALUE_NAN)
        return x;
    if (x->sign < 0 && (x->class == VALUE_INFINITE || is_integer(x)))
        return no_number();
    if (x->sign > 0 && value_is_above(x, FACTORIAL_EXPONENT))
        return value_exp(value_lgamma(x));
    if (!is_integer(x))
        return by_arb(arb.arb_gamma, x, 0);
    mpq_ptr factorial = new_rational();
    mpz_fac_ui(mpq_numref(factorial), mpz_get_ui(mpq_numref(x->anchor)) - 1);
    return value_of_rational(factorial);
}

Value value_lgamma(Value x) {
    if (x->class >= VALUE_NAN)
        return x;
    if (x->class == VALUE_INFINITE || (is_integer(x) && mpq_sgn(x->anchor) <= 0))
        return value_special(VALUE_INFINITE, 1);
    // lgamma(x) > x from 8 on.
    if (x->class == VALUE_UNBOUNDED)
        return x->sign > 0 && value_is_above(x, 3) ? x : unknown();
    if (is_integer(x) && (anchor_is(x, 1) || anchor_is(x, 2)))
        return whole(0);
    return x->sign > 0 ? by_arb(arb.arb_lgamma, x, 0) : value_log(value_abs(by_arb(arb.arb_gamma, x, 0)));
}
