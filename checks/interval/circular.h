// The circular functions and their inverses.
#pragma once
#include "checks/interval/arithmetic.h"
#include "checks/interval/constants.h"

#define PI between(0x1.921fb54442d18p+1, 0x1.921fb54442d19p+1)
static const double QUARTER_TURN = 0x1.921fb54442d18p+0;

// An angle is so many quarter turns and a rest of at most an eighth of a turn, which is off by `slack` at
// most beside its relative error.
struct reduced {
    words quarters;
    doubles rest, slack;
};

// Payne and Hanek's method: the significand times 2^exponent / 2 pi, with whole turns overflowing the
// product.
SHARED struct reduced reduce(doubles x) {
    mask large = less(splat(0.78), x);
    struct reduced r = {.rest = x};
    if (!any(large))
        return r;
    words bits = (words)clamped(x, 0.5, 0x1.fffffffffffffp1023), high, low;
    for (int i = 0; i < WIDTH; i++) {
        unsigned __int128 turns = turns_of_last_place[(bits[i] >> 52) - LEAST_REDUCED_FIELD] *
                                  ((bits[i] & FRACTION_BITS) | (FRACTION_BITS + 1));
        high[i] = (uint64_t)(turns >> 64);
        low[i] = (uint64_t)turns;
    }
    doubles head = __builtin_convertvector((signed_words)(high << 2 | low >> 62), doubles),
            tail = __builtin_convertvector((signed_words)(low << 2 >> 11), doubles);
    r.quarters = (words)pick(large, (doubles)((high + (UINT64_C(1) << 61)) >> 62), splat(0));
    r.rest = pick(large, mul_add(tail, splat(0x1p-53), head) * 0x1.921fb54442d18p-64, x);
    r.slack = pick(large, splat(0x1p-71), splat(0));
    return r;
}

// The sine of x and `shift` more quarter turns, given the reduced low end. Its slope is at most 1.
SHARED struct interval shifted_sine(struct interval x, struct reduced r, uint64_t shift) {
    static const double sine[] = {1,           -1. / 6,        1. / 120,        -1. / 5040,
                                  1. / 362880, -1. / 39916800, 1. / 6227020800, -1. / 1307674368000},
                        cosine[] = {1,
                                    -1. / 2,
                                    1. / 24,
                                    -1. / 720,
                                    1. / 40320,
                                    -1. / 3628800,
                                    1. / 479001600,
                                    -1. / 87178291200,
                                    1. / 20922789888000};
    words quarters = r.quarters + shift;
    doubles z = r.rest * r.rest, spread = r.slack + (x.high - x.low),
            value = pick(has_bits(quarters, 1), POLYNOMIAL(cosine, z), r.rest * POLYNOMIAL(sine, z));
    struct interval result = around(pick(has_bits(quarters, 2), -value, value));
    result = (struct interval){greater(sum_down(result.low, -spread), splat(-1 - 0x1p-52)),
                               lesser(result.high + spread, splat(1 + 0x1p-52))};
    return choose(less(x.low, splat(INFINITY)), result, exactly(NAN));
}

PORTABLE struct interval sine_from(struct interval x, struct reduced r) {
    struct interval result = shifted_sine(x, r, 0);
    return choose(less(x.high, splat(3)), short_of(x, result), result);
}

PORTABLE struct interval cosine_from(struct interval x, struct reduced r) {
    struct interval result = shifted_sine(x, r, 1);
    result.high = pick(less(x.high, splat(3)), lesser(result.high, splat(1)), result.high);
    return choose(equals(x.high, 0), exactly(1), result);
}

PORTABLE struct interval sine_of_size(struct interval x) {
    return sine_from(x, reduce(x.low));
}

PORTABLE struct interval cosine_of_size(struct interval x) {
    return cosine_from(x, reduce(x.low));
}

PORTABLE struct interval tangent_of_size(struct interval x) {
    struct reduced r = reduce(x.low);
    struct interval result = over(sine_from(x, r), cosine_from(x, r));
    return choose(less(x.high, splat(0.5)), past(x, result), result);
}

// For x from 0 up. The angle is taken from the nearest multiple of an eighth of a turn.
PORTABLE struct interval arctangent_at(doubles x) {
    static const double series[] = {1,        -1. / 3,  1. / 5,   -1. / 7,  1. / 9,   -1. / 11, 1. / 13,
                                    -1. / 15, 1. / 17,  -1. / 19, 1. / 21,  -1. / 23, 1. / 25,  -1. / 27,
                                    1. / 29,  -1. / 31, 1. / 33,  -1. / 35, 1. / 37};
    mask small = less(x, splat(0.4142)), large = less(splat(2.4142), x);
    doubles base = pick(small, splat(0), pick(large, splat(QUARTER_TURN), splat(QUARTER_TURN / 2))),
            t = lesser(x, splat(0x1p100)), s = t;
    if (!all(small))
        s = pick(small, t, pick(large, splat(-1), t - 1) / pick(large, t, t + 1));
    // Below 2^-27, all terms but the first are less than the series' remainder is elsewhere.
    if (!all(less(abs_of(s), splat(0x1p-27))))
        s *= POLYNOMIAL(series, s * s);
    return short_of(point(x), around(base + s));
}

SHARED struct interval arctangent_of_size(struct interval x) {
    return rising(x, arctangent_at);
}

PORTABLE struct interval angle_of(struct interval y, struct interval x) {
    struct interval a = size_of(y), b = size_of(x);
    struct interval ratio = mended((struct interval){-(-a.low / b.high), a.high / b.low});
    // IEEE 754 gives two zeros the angle of a ratio of 0, and two infinities that of 1.
    ratio = choose(is_undefined(ratio), point(lesser(a.low, splat(1))), ratio);
    struct interval angle = arctangent_of_size(ratio);
    angle = negate_if(is_negative(y), choose(is_negative(x), subtract(PI, angle), angle));
    return choose(is_undefined(x) | is_undefined(y), exactly(NAN),
                  choose(spans_zero(x) | spans_zero(y), unknown(), angle));
}

PORTABLE struct interval arcsine_of_size(struct interval x) {
    struct interval cosine = square_root(times(minus(exactly(1), x), plus(exactly(1), x)));
    return within(x, 0, 1, past(x, odd(over(x, cosine), arctangent_of_size)));
}

PORTABLE struct interval arccosine(struct interval x) {
    struct interval half =
        odd(square_root(over(minus(exactly(1), x), plus(exactly(1), x))), arctangent_of_size);
    return within(x, -1, 1, plus(half, half));
}
