// The steps of a formula that jump: compares, choices, roundings and remainders.
#pragma once
#include "checks/interval/arithmetic.h"
#include "checks/interval/instruction.h"
#include "formats/real.h"
#include "operations/relation.h"

// Given the lanes in which an answer may be true, and those in which it may be false.
PORTABLE struct interval answer_of(mask may_hold, mask may_fail) {
    return choose(may_hold & may_fail, unknown(), point(pick(may_hold, splat(1), splat(0))));
}

// There are four cases, and a bit of `true_for` for each.
PORTABLE struct interval answer_among(const mask possible[4], const uint32_t bits[4], uint32_t true_for) {
    mask may_hold = {0}, may_fail = {0};
    for (int i = 0; i < 4; i++) {
        if (true_for & bits[i])
            may_hold |= possible[i];
        else
            may_fail |= possible[i];
    }
    return answer_of(may_hold, may_fail);
}

PORTABLE struct interval compare(struct interval x, struct interval y, uint32_t true_for) {
    mask below = less(x.low, y.high), above = less(y.low, x.high), doubt = is_unknown(x) | is_unknown(y),
         numbers = is_number(x.low) & is_number(y.low);
    return answer_among(
        (const mask[]){below, above, numbers & (doubt | ~(below ^ above)), ~numbers | doubt},
        (const uint32_t[]){RELATION_LESS, RELATION_GREATER, RELATION_EQUAL, RELATION_UNORDERED}, true_for);
}

PORTABLE struct interval classify(struct interval x, uint32_t true_for) {
    mask zero = is_exactly(x, 0), infinite = equals(size_of(x).low, INFINITY);
    return answer_among(
        (const mask[]){zero | spans_zero(x), is_number(x.low) & ~zero & ~infinite, infinite | is_unknown(x),
                       ~is_defined(x)},
        (const uint32_t[]){1 << REAL_ZERO, 1 << REAL_FINITE, 1 << REAL_INFINITE, 1 << REAL_NAN}, true_for);
}

PORTABLE struct interval select_by(struct interval condition, struct interval x, struct interval y) {
    return choose(spans_zero(condition), unknown(), choose(is_exactly(condition, 0), y, x));
}

// It passes over a NaN, and puts -0 below +0 unless the zeros are reversed.
PORTABLE struct interval minimum(struct interval x, struct interval y, bool zeros_reversed) {
    struct interval overlap = {lesser(x.low, y.low), lesser(x.high, y.high) + NUDGE};
    mask wins_tie = is_negative(zeros_reversed ? y : x),
         first = is_below(x, y) | is_undefined(y) | (is_exact(x) & at_most(x.high, y.low) & wins_tie);
    struct interval result = choose(first, x, choose(at_most(y.high, x.low) | is_undefined(x), y, overlap));
    return choose(is_unknown(x) | is_unknown(y), unknown(), result);
}

PORTABLE struct interval maximum(struct interval x, struct interval y, bool zeros_reversed) {
    return negate(minimum(negate(x), negate(y), zeros_reversed));
}

// The sign of a NaN is not kept.
PORTABLE struct interval with_sign_of(struct interval x, struct interval y) {
    struct interval size = size_of(x);
    mask doubt = spans_zero(x) | spans_zero(y) | is_undefined(y);
    return choose(is_defined(x), choose(doubt, either_sign(size), negate_if(is_negative(y), size)), x);
}

// A step function's value, given its least and its greatest.
PORTABLE struct interval among(doubles least, doubles most) {
    return choose(equal(least, most), point(least), widened((struct interval){least, most}));
}

SHARED struct interval round_down(struct interval x) {
    // An open end of -0 stands for positive numbers, whose floor may be +0.
    struct interval open = among(floor_of(x.low + 0.0), -floor_of(-x.high) - 1);
    return choose(less(x.low, x.high), open, point(floor_of(x.low)));
}

PORTABLE struct interval round_up(struct interval x) {
    return negate(round_down(negate(x)));
}

// A format's numbers, as multiples of a power of two. `tie_up` says where a tie goes.
PORTABLE doubles nearest_whole(doubles x, mask tie_up) {
    doubles whole = floor_of(x), rest = x - whole;
    return pick(less(splat(0.5), rest) | (equals(rest, 0.5) & tie_up), whole + 1, whole);
}

// A value above a tie goes up, and one below it goes down.
PORTABLE mask low_tie_goes_up(struct interval size, doubles low) {
    return ~is_exact(size) | is_odd(floor_of(low));
}

PORTABLE struct interval nearest_size(struct interval size, mask tie_up) {
    doubles least = nearest_whole(size.low, tie_up);
    return among(least, pick(is_exact(size), least, nearest_whole(size.high, (mask){0})));
}

PORTABLE struct interval round_size_to_even(struct interval size) {
    return nearest_size(size, low_tie_goes_up(size, size.low));
}

PORTABLE struct interval round_size_away(struct interval size) {
    return nearest_size(size, is_number(size.low));
}

// A binary64 end is itself a number of binary64, which a value beside it may round to.
PORTABLE struct interval round_to_binary64(struct interval x) {
    mask unbounded = ~less(size_of(x).high, splat(INFINITY));
    return choose(less(x.low, x.high), choose(unbounded, unknown(), widened(x)), x);
}

// Scaling by the last place is exact, but for an underflow, which leaves the number far below a half.
PORTABLE struct interval round_to_grid(struct interval x, const struct float_grid *grid) {
    struct interval size = size_of(x);
    doubles low = lesser(size.low, splat(0x1p900)), high = lesser(size.high, splat(0x1p900));
    doubles low_place = greater(binade_part(low), splat(grid->least_normal)) * grid->epsilon,
            high_place = greater(binade_part(high), splat(grid->least_normal)) * grid->epsilon;
    doubles scaled = low / low_place,
            least = nearest_whole(scaled, low_tie_goes_up(size, scaled)) * low_place, most = least;
    if (any(less(size.low, size.high)))
        most = pick(is_exact(size), least, nearest_whole(high / high_place, (mask){0}) * high_place);
    struct interval result = choose(less(splat(grid->largest), most), unknown(), among(least, most));
    result = choose(less(splat(grid->largest), least), exactly(grid->for_overflow), result);
    result = choose(equals(size.low, INFINITY), exactly(grid->for_infinity), result);
    result = choose(spans_zero(x), either_sign(result), negate_if(is_negative(x), result));
    result = choose(is_exactly(result, 0) & is_negative(result), exactly(grid->for_minus_zero), result);
    return choose(is_undefined(x), exactly(grid->for_nan), choose(is_unknown(x), x, result));
}

// Long division, 25 bits at a time. The divisor has at most 26 bits, so its product with a digit of the
// quotient is exact, and so is the difference. A quotient that is rounded down keeps its floor.
PORTABLE doubles exact_remainder(doubles rest, doubles divisor) {
    doubles shifted = significand_part(divisor) * 0x1p-25;
    while (any(at_most(divisor, rest))) {
        doubles step = greater(binade_part(rest) * shifted, divisor);
        rest -= floor_of(-(-rest / step)) * step;
    }
    return rest;
}

PORTABLE struct interval remainder_toward_zero(struct interval x, struct interval y) {
    struct interval a = size_of(x), b = size_of(y), size = a;
    mask kept = is_below(a, b),
         undefined = is_undefined(x) | is_undefined(y) | equals(a.low, INFINITY) | equals(b.high, 0),
         exact = is_exact(a) & is_exact(b) & ~has_bits((words)b.low, FRACTION_BITS >> 25) &
                 less(a.low, splat(0x1p900)) & less(splat(0x1p-900), b.low) & ~kept;
    size = choose(exact, point(exact_remainder(pick(exact, a.low, splat(0)), pick(exact, b.low, splat(1)))),
                  size);
    mask others = ~(exact | kept | undefined);
    if (any(others)) {
        struct interval quotient = round_down(over(a, b));
        size = choose(others, choose(is_exact(quotient), minus(a, times(quotient, b)), unknown()), size);
    }
    return choose(undefined, exactly(NAN),
                  choose(spans_zero(x) | spans_zero(y), unknown(), negate_if(is_negative(x), size)));
}
