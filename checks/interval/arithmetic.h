// Interval arithmetic on vectors. The ends mean what they do in struct enclosures. The processor must be
// rounding up: a result is rounded down by negating it twice, so the ends of an exact result stay equal.
#pragma once
#include "checks/interval/vector.h"

// Too large to copy into each of its callers.
#define SHARED static __attribute__((noinline, unused))

struct interval {
    doubles low, high;
};

// Adding it moves any number up, and it is far from the subnormals, which are slow.
static const double NUDGE = 0x1p-1000;

PORTABLE struct interval point(doubles x) {
    return (struct interval){x, x};
}

PORTABLE struct interval between(double low, double high) {
    return (struct interval){splat(low), splat(high)};
}

PORTABLE struct interval exactly(double x) {
    return between(x, x);
}

PORTABLE struct interval unknown(void) {
    return between(-INFINITY, INFINITY);
}

PORTABLE struct interval choose(mask m, struct interval x, struct interval y) {
    return (struct interval){pick(m, x.low, y.low), pick(m, x.high, y.high)};
}

PORTABLE mask is_exact(struct interval x) {
    return equal(x.low, x.high);
}

PORTABLE mask is_exactly(struct interval x, double y) {
    return equals(x.low, y) & equals(x.high, y);
}

PORTABLE mask is_undefined(struct interval x) {
    return ~is_number(x.low);
}

PORTABLE mask is_unknown(struct interval x) {
    return equals(x.low, -INFINITY) & equals(x.high, INFINITY);
}

// Neither NaN nor unknown.
PORTABLE mask is_defined(struct interval x) {
    return less(splat(-INFINITY), x.low) | less(x.high, splat(INFINITY));
}

PORTABLE mask spans_zero(struct interval x) {
    return less(x.low, splat(0)) & less(splat(0), x.high);
}

// Of an interval that does not span zero. An open end may be either zero.
PORTABLE mask is_negative(struct interval x) {
    return has_bits((words)(x.low + x.high), SIGN_BIT);
}

PORTABLE mask is_below(struct interval x, struct interval y) {
    return at_most(x.high, y.low) & less(x.low, y.high);
}

PORTABLE doubles sum_down(doubles a, doubles b) {
    return -(-a - b);
}

// For a value that may equal an end.
PORTABLE struct interval widened(struct interval x) {
    return (struct interval){sum_down(x.low, splat(-NUDGE)), x.high + NUDGE};
}

// Each kernel's value is within 13 * 2^-52 of the truth, relatively, where nothing underflows. The proofs are
// in docs/interval-screen.md.
PORTABLE struct interval around(doubles value) {
    doubles radius = mul_add(abs_of(value), splat(0x1p-48), splat(NUDGE));
    return (struct interval){sum_down(value, -radius), value + radius};
}

PORTABLE struct interval negate(struct interval x) {
    return (struct interval){-x.high, -x.low};
}

PORTABLE struct interval negate_if(mask m, struct interval x) {
    return choose(m, negate(x), x);
}

// Where x spans zero this leaves out 0, and the caller must make up for that.
PORTABLE struct interval size_of(struct interval x) {
    return (struct interval){abs_of(greater(splat(0), greater(x.low, -x.high))),
                             greater(abs_of(x.low), abs_of(x.high))};
}

// Anything that is no larger than `size`. If that is NaN, so may some of the values be.
PORTABLE struct interval either_sign(struct interval size) {
    doubles most = lesser(greater(abs_of(size.low), abs_of(size.high)) + NUDGE, splat(INFINITY));
    return (struct interval){-most, most};
}

// One end is NaN where an exact zero or infinity has met an open end at zero or infinity. The other is right.
PORTABLE struct interval mended(struct interval x) {
    return (struct interval){pick(is_number(x.low), x.low, x.high), pick(is_number(x.high), x.high, x.low)};
}

PORTABLE struct interval add_rounding(struct interval x, struct interval y, bool rounds_down) {
    struct interval sum = {sum_down(x.low, y.low), x.high + y.high};
    if (any(is_number(sum.low) ^ is_number(sum.high)))
        sum = choose(is_unknown(x) | is_unknown(y), unknown(), mended(sum));
    // An exact sum of zero has the sign that IEEE 754 gives it in each direction.
    return choose(is_exact(sum), point(rounds_down ? sum.low : sum.high), sum);
}

PORTABLE struct interval add(struct interval x, struct interval y) {
    return add_rounding(x, y, false);
}

PORTABLE struct interval subtract(struct interval x, struct interval y) {
    return add(x, negate(y));
}

// A product or a quotient, from its size.
PORTABLE struct interval signed_like(struct interval size, struct interval x, struct interval y) {
    struct interval result = negate_if(is_negative(x) ^ is_negative(y), mended(size));
    mask spans = (spans_zero(x) & is_number(y.low)) | (spans_zero(y) & is_number(x.low));
    return any(spans) ? choose(spans, either_sign(point(size.high)), result) : result;
}

PORTABLE struct interval multiply(struct interval x, struct interval y) {
    struct interval a = size_of(x), b = size_of(y);
    return signed_like((struct interval){-(-a.low * b.low), a.high * b.high}, x, y);
}

// A divisor that spans zero has a least size of 0, which makes the quotient unknown.
PORTABLE struct interval divide(struct interval x, struct interval y) {
    struct interval a = size_of(x), b = size_of(y);
    return signed_like((struct interval){-(-a.low / b.high), a.high / b.low}, x, y);
}

// For the functions that are made of many such steps.
SHARED struct interval plus(struct interval x, struct interval y) {
    return add(x, y);
}

PORTABLE struct interval minus(struct interval x, struct interval y) {
    return plus(x, negate(y));
}

SHARED struct interval times(struct interval x, struct interval y) {
    return multiply(x, y);
}

SHARED struct interval over(struct interval x, struct interval y) {
    return divide(x, y);
}

// The result of a function that is NaN outside [least, most].
PORTABLE struct interval within(struct interval x, double least, double most, struct interval result) {
    mask outside = is_below(x, exactly(least)) | is_below(exactly(most), x) | is_undefined(x),
         partly = less(x.low, splat(least)) | less(splat(most), x.high) | is_unknown(x);
    return choose(outside, exactly(NAN), choose(partly, unknown(), result));
}

// A strictly rising function, from its enclosure at a point. At an infinity, that encloses the limit.
PORTABLE struct interval rising(struct interval x, struct interval (*at)(doubles)) {
    struct interval result = at(x.low);
    if (any(less(x.low, x.high)))
        result.high = at(x.high).high;
    return choose(is_defined(x), result, x);
}

typedef struct interval of_size(struct interval);

// The function of the size must be greatest in magnitude at an end of its enclosure, even over (0, x).
PORTABLE struct interval odd(struct interval x, of_size *function) {
    struct interval size = function(size_of(x));
    struct interval result = choose(spans_zero(x), either_sign(size), negate_if(is_negative(x), size));
    return choose(is_defined(x), result, x);
}

// The function must be continuous at 0.
PORTABLE struct interval even(struct interval x, of_size *function) {
    struct interval result = function(size_of(x));
    return choose(is_defined(x), choose(spans_zero(x), widened(result), result), x);
}

// For a function that lies strictly between 0 and a positive x, or strictly past x, and is 0 at 0. These keep
// the result on its own side of x, however near x it is.
PORTABLE struct interval short_of(struct interval x, struct interval result) {
    return (struct interval){abs_of(greater(splat(0), result.low)), lesser(x.high, abs_of(result.high))};
}

PORTABLE struct interval past(struct interval x, struct interval result) {
    return (struct interval){abs_of(greater(x.low, result.low)), abs_of(result.high)};
}

PORTABLE struct interval unchanged(struct interval x) {
    return x;
}

// A root that was rounded up has a square above x, so it is exact just when its rounded square is x.
PORTABLE struct interval root_at(doubles x) {
    doubles root = root_of(x);
    return (struct interval){pick(equal(root * root, x), root, sum_down(root, splat(-NUDGE))), root};
}

SHARED struct interval square_root(struct interval x) {
    return within(x, 0, INFINITY, rising(x, root_at));
}

// Both sizes are positive or zero, so their squares need none of a product's cases.
PORTABLE struct interval hypotenuse(struct interval x, struct interval y) {
    struct interval a = size_of(x), b = size_of(y);
    struct interval result = rising(
        (struct interval){-(-a.low * a.low + -b.low * b.low), a.high * a.high + b.high * b.high}, root_at);
    if (any(spans_zero(x) | spans_zero(y)))
        result = choose(is_unknown(x) | is_unknown(y), unknown(),
                        choose(spans_zero(x) | spans_zero(y), widened(result), result));
    return choose(equals(a.low, INFINITY) | equals(b.low, INFINITY), exactly(INFINITY), result);
}

// Two enclosures of one value.
PORTABLE struct interval intersect(struct interval x, struct interval y) {
    struct interval both = {greater(x.low, y.low), lesser(x.high, y.high)};
    return choose(less(x.low, x.high), choose(less(y.low, y.high), both, y), x);
}
