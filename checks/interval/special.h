// The error function, its inverse, and the gamma function.
#pragma once
#include "checks/interval/circular.h"
#include "checks/interval/exponential.h"

// For x from 0 to 1/2.
PORTABLE struct interval erf_series_at(doubles x) {
    static const double series[] = {1,           -1. / 3,       1. / 10,       -1. / 42,
                                    1. / 216,    -1. / 1320,    1. / 9360,     -1. / 75600,
                                    1. / 685440, -1. / 6894720, 1. / 76204800, -1. / 918086400};
    doubles t = lesser(x, splat(0.5));
    return with_zero_at_zero(x, around(t * 0x1.20dd750429b6dp+0 * POLYNOMIAL(series, t * t)));
}

// e^(x^2) erfc(x) falls, and its logarithm's slope is above -2. Past the table's end, only `high` is right.
PORTABLE struct interval scaled_erfc(struct interval x) {
    doubles low = lesser(x.low, splat(ERFC_REACH)), high = lesser(x.high, splat(ERFC_REACH)),
            piece = floor_of(mul_add(low, splat(ERFC_PIECES_PER_UNIT), splat(0.5))),
            offset = low - piece * (1. / ERFC_PIECES_PER_UNIT), sum = splat(0);
    if (all(equals(low, ERFC_REACH)))
        return between(0, 1);
    for (int k = ERFC_TERMS - 1; k >= 0; k--) {
        doubles coefficient;
        for (int i = 0; i < WIDTH; i++)
            coefficient[i] = scaled_erfc_series[(int)piece[i]][k];
        sum = mul_add(sum, offset, coefficient);
    }
    struct interval result = around(sum);
    result.low = greater(sum_down(result.low, -(2 * (high - low) * result.low)), splat(0));
    return result;
}

// Past the table's end the exponential's low end is 0, and so is the product's.
SHARED struct interval erfc_of_size(struct interval x) {
    return times(exp_of(negate(times(x, x))), scaled_erfc(x));
}

SHARED struct interval erf_of_size(struct interval x) {
    mask small = at_most(x.high, splat(0.5));
    struct interval result = any(small) ? rising(x, erf_series_at) : x;
    return all(small) ? result : choose(small, result, minus(exactly(1), erfc_of_size(x)));
}

PORTABLE struct interval erfc_of(struct interval x) {
    mask tail = less(splat(0.5), x.low);
    struct interval result = all(tail) ? x : minus(exactly(1), odd(x, erf_of_size));
    return any(tail) ? choose(tail, erfc_of_size(size_of(x)), result) : result;
}

// x - erf(y). Near 1 the complements have more bits.
SHARED struct interval erf_shortfall(doubles x, doubles y) {
    mask small = less(y, splat(0.5));
    struct interval result = minus(point(x), erf_series_at(y));
    return all(small) ? result
                      : choose(small, result, minus(erfc_of_size(point(y)), minus(exactly(1), point(x))));
}

// Newton's method, which climbs to the root since erf is concave. Nothing rests on it: the ends are proven
// afterwards, by the signs of the shortfall.
SHARED struct interval erfinv_at(doubles x) {
    doubles t = pick(less(x, splat(1)), greater(x, splat(0x1p-900)), splat(0.25)), y = t * 0.886;
    y = greater(root_of(log_at((1 - t) * (1 + t)).high * -0.78), y);
    for (int i = 0; i < 24; i++) {
        doubles step = erf_shortfall(t, y).low * value_of(exponential_of(lesser(y * y, splat(50)))) *
                       0x1.c5bf891b4ef6bp-1;
        y = clamped(y + step, 0, 7);
        if (all(at_most(abs_of(step), y * 0x1p-30)))
            break;
    }
    doubles low = y * (1 - 0x1p-44), high = y * (1 + 0x1p-44);
    struct interval result = {pick(less(splat(0), erf_shortfall(t, low).low) & equal(t, x), low, splat(0)),
                              pick(less(erf_shortfall(t, high).high, splat(0)), high, splat(INFINITY))};
    return choose(equals(x, 1), exactly(INFINITY), choose(equals(x, 0), exactly(0), result));
}

PORTABLE struct interval erfinv_of_size(struct interval x) {
    return within(x, 0, 1, any(at_most(x.low, splat(1))) ? rising(x, erfinv_at) : x);
}

// Stirling's series, from 12 up. Its remainder there is below 2^-53, and the sum's slope in 1/y below 1.
PORTABLE struct interval stirling(struct interval y) {
    static const double series[] = {1. / 12, -1. / 360, 1. / 1260, -1. / 1680, 1. / 1188, -691. / 360360};
    struct interval inverse = over(exactly(1), y);
    doubles sum = inverse.high * POLYNOMIAL(series, inverse.high * inverse.high),
            slack = inverse.high - inverse.low + 0x1p-52;
    struct interval leading = times(minus(y, exactly(0.5)), minus(log_of(y), exactly(1)));
    // The constant is (log(2 pi) - 1) / 2.
    return plus(plus(leading, between(0x1.acfe390c97d69p-2, 0x1.acfe390c97d6ap-2)),
                (struct interval){sum_down(sum, -slack), sum + slack});
}

// For x from 0 up. gamma(x) = gamma(x + 12) / (x (x + 1) ... (x + 11)).
SHARED struct interval log_gamma_of_size(struct interval x) {
    mask small = less(x.low, splat(12));
    if (!any(small))
        return stirling(x);
    struct interval product = x;
    for (int i = 1; i < 12; i++)
        product = times(product, plus(x, exactly(i)));
    return minus(stirling(choose(small, plus(x, exactly(12)), x)),
                 log_of(choose(small, product, exactly(1))));
}

// Below 0, |gamma(x)| = pi / (|sin(pi x)| gamma(1 - x)), which has a pole at each integer.
SHARED struct interval log_gamma(struct interval x) {
    mask negative = less(x.low, splat(0));
    struct interval result = log_gamma_of_size(choose(negative, minus(exactly(1), x), size_of(x)));
    if (any(negative)) {
        struct interval rest = minus(x, point(floor_of(x.low + 0.5))), whole = round_down(x);
        struct interval reflected = minus(log_of(over(PI, sine_of_size(times(size_of(rest), PI)))), result);
        reflected = choose(is_exact(x) & equal(whole.low, x.low), exactly(INFINITY), reflected);
        result = choose(negative, choose(is_exact(whole), reflected, unknown()), result);
    }
    return choose(is_defined(x), choose(is_exactly(x, 1) | is_exactly(x, 2), exactly(0), result), x);
}

PORTABLE struct interval gamma_of(struct interval x) {
    doubles whole = floor_of(x.low);
    mask negative = less(x.low, splat(0));
    struct interval size = exp_of(log_gamma(x));
    return choose(negative & is_exact(x) & equal(whole, x.low), exactly(NAN),
                  negate_if((negative & is_odd(whole)) | (is_exactly(x, 0) & is_negative(x)), size));
}
