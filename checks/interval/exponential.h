// Exponentials, logarithms, powers and the hyperbolic functions.
#pragma once
#include "checks/interval/discrete.h"

// Past this, an exponential is only known to be above 2^500, or below 2^-500.
static const double EXP_LIMIT = 346.6;

#define LOG_OF_2 between(0x1.62e42fefa39efp-1, 0x1.62e42fefa39f0p-1)
#define LOG_OF_10 between(0x1.26bb1bbb55515p+1, 0x1.26bb1bbb55516p+1)
#define LOG2_OF_E between(0x1.71547652b82fep+0, 0x1.71547652b82ffp+0)
#define LOG10_OF_E between(0x1.bcb7b1526e50ep-2, 0x1.bcb7b1526e50fp-2)

// e^x = 2^k (1 + excess), for x within the limit.
struct exponential {
    doubles k, excess;
};

PORTABLE struct exponential exponential_of(doubles x) {
    static const double series[] = {1,           1. / 2,       1. / 6,        1. / 24,
                                    1. / 120,    1. / 720,     1. / 5040,     1. / 40320,
                                    1. / 362880, 1. / 3628800, 1. / 39916800, 1. / 479001600};
    doubles k = floor_of(mul_add(x, splat(0x1.71547652b82fep+0), splat(0.5)));
    doubles r = mul_add(k, splat(-0x1.a39ef35793c76p-33), mul_add(k, splat(-0x1.62e42feep-1), x));
    return (struct exponential){k, r * POLYNOMIAL(series, r)};
}

PORTABLE doubles value_of(struct exponential e) {
    return power_of_two(e.k) * (1 + e.excess);
}

// Most exponents in a walk of all pairs are huge or tiny, and need no series.
PORTABLE struct interval exponential(struct interval x) {
    doubles low = clamped(x.low, -EXP_LIMIT, EXP_LIMIT), high = clamped(x.high, -EXP_LIMIT, EXP_LIMIT);
    mask huge = equals(low, EXP_LIMIT), tiny = equals(high, -EXP_LIMIT);
    struct interval result = between(1 - 0x1p-48, 1 + 0x1p-48);
    if (!all(huge | tiny | less(greater(-low, high), splat(0x1p-49)))) {
        result = around(value_of(exponential_of(low)));
        doubles width = high - low;
        // e^w < 1 + 2w for a small w.
        result.high = all(less(width, splat(0x1p-30))) ? mul_add(width + width, result.high, result.high)
                                                       : around(value_of(exponential_of(high))).high;
        result.low = pick(equals(low, -EXP_LIMIT), splat(0), result.low);
        result.high = pick(equals(high, EXP_LIMIT), splat(INFINITY), result.high);
    }
    result.low = pick(at_most(splat(0), low), greater(result.low, splat(1)), result.low);
    result.high = pick(at_most(high, splat(0)), lesser(result.high, splat(1)), result.high);
    result =
        choose(huge, (struct interval){pick(equals(x.low, INFINITY), x.low, splat(0x1p500)), splat(INFINITY)},
               result);
    result =
        choose(tiny, (struct interval){splat(0), pick(equals(x.high, -INFINITY), splat(0), splat(0x1p-500))},
               result);
    return choose(is_defined(x), result, x);
}

SHARED struct interval exp_of(struct interval x) {
    return exponential(x);
}

// The whole part is taken out, so that the result keeps to its own side of a power of two.
PORTABLE struct interval exp2_of(struct interval x) {
    doubles k = floor_of(clamped(x.low, -400, 400) + 0.5);
    return times(point(power_of_two(k)), exp_of(times(minus(x, point(k)), LOG_OF_2)));
}

PORTABLE struct interval exp10_of(struct interval x) {
    return exp_of(times(x, LOG_OF_10));
}

// For a rising function that is 0 at 0.
PORTABLE struct interval with_zero_at_zero(doubles x, struct interval result) {
    result.low = pick(less(splat(0), x), greater(splat(0), result.low), result.low);
    result.high = pick(less(x, splat(0)), lesser(splat(0), result.high), result.high);
    return choose(equals(x, 0), point(x), result);
}

SHARED struct interval expm1_at(doubles x) {
    struct exponential e = exponential_of(clamped(x, -EXP_LIMIT, EXP_LIMIT));
    struct interval whole = around(value_of(e));
    struct interval result = choose(equals(e.k, 0), around(e.excess),
                                    (struct interval){sum_down(whole.low, splat(-1)), whole.high - 1});
    result.low = greater(x, result.low);
    result.high = pick(less(splat(EXP_LIMIT), x), splat(INFINITY), result.high);
    return choose(equals(x, -INFINITY), exactly(-1), with_zero_at_zero(x, result));
}

PORTABLE struct interval expm1_of(struct interval x) {
    return rising(x, expm1_at);
}

// log(2^k (1 + f)), for 1 + f between the roots of 1/2 and 2.
PORTABLE doubles logarithm_of_parts(doubles k, doubles f) {
    static const double series[] = {2,       2. / 3,  2. / 5,  2. / 7,  2. / 9,
                                    2. / 11, 2. / 13, 2. / 15, 2. / 17, 2. / 19};
    doubles s = f / (2 + f);
    return mul_add(k, splat(0x1.62e42fefa39efp-1), s * POLYNOMIAL(series, s * s));
}

// x is normal, or is an infinity that stands for 2^1024. In the `near` lanes, x - 1 is known better than x.
PORTABLE doubles logarithm_value(doubles x, mask near, doubles excess) {
    doubles significand = significand_part(x);
    mask halve = less(splat(0x1.6a09e667f3bcdp+0), significand);
    doubles k = exponent_of(x) + pick(halve, splat(1), splat(0)),
            f = pick(halve, significand * 0.5, significand) - 1;
    return logarithm_of_parts(pick(near, splat(0), k), pick(near, excess, f));
}

SHARED struct interval log_at(doubles x) {
    struct interval result = around(logarithm_value(x, (mask){0}, x));
    result = choose(less(x, splat(0x1p-1022)), between(-INFINITY, -708), result);
    result = choose(equals(x, 0), exactly(-INFINITY), choose(equals(x, 1), exactly(0), result));
    return choose(equals(x, INFINITY), point(x), result);
}

SHARED struct interval log_of(struct interval x) {
    return within(x, 0, INFINITY, rising(x, log_at));
}

PORTABLE struct interval log2_at(doubles x) {
    mask power = ~has_bits((words)x, FRACTION_BITS) & less(splat(0), x) & less(x, splat(INFINITY));
    return choose(power, point(exponent_of(x)), times(log_at(x), LOG2_OF_E));
}

PORTABLE struct interval log2_of(struct interval x) {
    return within(x, 0, INFINITY, rising(x, log2_at));
}

PORTABLE struct interval log10_of(struct interval x) {
    return times(log_of(x), LOG10_OF_E);
}

SHARED struct interval log1p_at(doubles x) {
    struct interval result = around(logarithm_value(1 + x, less(splat(-0.29), x) & less(x, splat(0.41)), x));
    result.high = lesser(x, result.high);
    result = choose(equals(x, -1), exactly(-INFINITY), with_zero_at_zero(x, result));
    return choose(equals(x, INFINITY), point(x), result);
}

SHARED struct interval log1p_of(struct interval x) {
    return within(x, -1, INFINITY, rising(x, log1p_at));
}

PORTABLE struct interval cube_root_of_size(struct interval x) {
    return exp_of(over(log_of(x), exactly(3)));
}

// pow(x, y) is power_sign * e^power_exponent. The exponent is y log|x|, but IEEE 754 makes a power 1 wherever
// either factor is 0, even if the other is infinite or NaN.
PORTABLE struct interval power_exponent(struct interval y, struct interval log_size) {
    struct interval product = multiply(y, log_size);
    if (any(is_undefined(product)))
        product = choose(is_undefined(product) & (spans_zero(y) | spans_zero(log_size)), unknown(), product);
    return choose(is_exactly(y, 0) | is_exactly(log_size, 0), exactly(0), product);
}

PORTABLE struct interval power_sign(struct interval x, struct interval y, bool y_is_even) {
    mask negative = is_negative(x) & is_number(x.low) & ~spans_zero(x);
    if (y_is_even || !any(negative))
        return exactly(1);
    doubles whole = floor_of(y.low);
    mask integer = is_exact(y) & equal(whole, y.low),
         fraction = at_most(y.high, sum_down(whole, splat(1))) & ~integer,
         finite = less(x.low, splat(0)) & less(splat(-INFINITY), x.high);
    struct interval sign = point(pick(integer & is_odd(whole), splat(-1), splat(1)));
    sign = choose(integer | fraction, choose(fraction & finite, exactly(NAN), sign), unknown());
    return choose(negative, choose(is_undefined(y), y, sign), exactly(1));
}

PORTABLE struct interval power(struct interval x, struct interval y, struct interval log_size,
                               bool y_is_even) {
    struct interval sign = power_sign(x, y, y_is_even);
    if (!any(is_exact(sign)))
        return sign;
    struct interval result = exponential(power_exponent(y, log_size));
    if (!all(equals(sign.low, 1)))
        result = choose(is_exact(sign), negate_if(less(sign.low, splat(0)), result), sign);
    return choose(is_exactly(y, 1), x, result);
}

// log(e^x + e^y). A NaN here is the logarithm of a negative term, and says nothing of the sum.
PORTABLE struct interval log_of_sum(struct interval x, struct interval y) {
    struct interval result =
        plus(maximum(x, y, false), log1p_of(exp_of(negate(even(minus(x, y), unchanged)))));
    return choose(is_undefined(result), unknown(), result);
}

PORTABLE struct interval sinh_of_size(struct interval x) {
    return past(x, times(minus(expm1_of(x), expm1_of(negate(x))), exactly(0.5)));
}

PORTABLE struct interval cosh_of_size(struct interval x) {
    struct interval e = exp_of(x);
    return past(exactly(1), times(plus(e, over(exactly(1), e)), exactly(0.5)));
}

PORTABLE struct interval tanh_of_size(struct interval x) {
    struct interval e = expm1_of(times(x, exactly(-2)));
    return short_of(x, over(negate(e), plus(e, exactly(2))));
}

// x + sqrt(1 + x^2) - 1, in a form that neither cancels nor divides infinities.
PORTABLE struct interval asinh_of_size(struct interval x) {
    struct interval inverse = over(exactly(1), x);
    struct interval share = over(exactly(1), plus(inverse, hypotenuse(inverse, exactly(1))));
    return short_of(x, log1p_of(times(x, plus(exactly(1), share))));
}

PORTABLE struct interval acosh_of(struct interval x) {
    struct interval t = minus(x, exactly(1));
    return within(x, 1, INFINITY, log1p_of(plus(t, times(square_root(t), square_root(plus(t, exactly(2)))))));
}

PORTABLE struct interval atanh_of_size(struct interval x) {
    return within(x, 0, 1, past(x, times(log1p_of(over(plus(x, x), minus(exactly(1), x))), exactly(0.5))));
}
