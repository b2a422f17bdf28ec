#include "operations/formula/piecewise.h"
#include "operations/formula/rational.h"
#include "operations/relation.h"

enum { MOST_INTEGER_BITS = 4096 };

Value value_truth(uint32_t possible, uint32_t true_for) {
    if (possible & true_for && possible & ~true_for)
        return value_either(value_of_fraction(0, 1), value_of_fraction(1, 1));
    return value_of_fraction(!!(possible & true_for), 1);
}

uint32_t value_classes(Value x) {
    switch (x->class) {
    case VALUE_ZERO: return 1 << REAL_ZERO;
    case VALUE_NUMBER:
    case VALUE_UNBOUNDED: return 1 << REAL_FINITE | (x->sign ? 0 : 1 << REAL_ZERO);
    case VALUE_INFINITE: return 1 << REAL_INFINITE;
    case VALUE_NAN: return 1 << REAL_NAN;
    case VALUE_UNKNOWN: break;
    }
    return 1 << REAL_ZERO | 1 << REAL_FINITE | 1 << REAL_INFINITE | 1 << REAL_NAN;
}

Value value_extreme(Value x, Value y, bool greatest, bool zeros_reversed) {
    if (x->class == VALUE_NAN || y->class == VALUE_NAN)
        return x->class == VALUE_NAN ? y : x;
    if (x->class == VALUE_ZERO && y->class == VALUE_ZERO)
        return (x->sign > y->sign) == (greatest != zeros_reversed) ? x : y;
    uint32_t relations = value_relations(x, y);
    if (!(relations & (relations - 1)))
        return (relations == RELATION_GREATER) == greatest ? x : y;
    if (!value_is_bounded(x) || !value_is_bounded(y) || mpq_equal(x->anchor, y->anchor))
        return value_either(x, y);
    arb_ptr ball = new_ball();
    (greatest ? arb.arb_max : arb.arb_min)(ball, value_ball(x), value_ball(y), values_precision());
    return value_of_ball(ball, 0);
}

// A rule is monotonic, and an end that is rounded to odd with two bits below the point fares as the true end.
Value value_to_integer(Value x, int (*rule)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)) {
    if (x->class == VALUE_ZERO || x->class >= VALUE_INFINITE)
        return x;
    arb_ptr ball = new_ball();
    if (!value_is_below(x, MOST_INTEGER_BITS)) {
        arb.arb_zero_pm_one(ball);
        return value_add(x, value_of_ball(ball, 0));
    }
    arb.arf_set_mag(arb_midref(ball), value_most(x));
    mpfr_t low, high;
    mpfr_inits2(MAX(arb.arf_abs_bound_lt_2exp_si(arb_midref(ball)), 0) + 8, low, high, NULL);
    value_ends(x, low, high);
    rule(low, low, MPFR_RNDN);
    rule(high, high, MPFR_RNDN);
    Value result = value_either(value_of_mpfr(low), value_of_mpfr(high));
    mpfr_clears(low, high, NULL);
    return result;
}

static Value convert_to_integer(Value x, struct encoding e) {
    if (x->class == VALUE_NAN)
        return value_of_fraction(0, 1);
    uint64_t least = e.kind == KIND_SIGNED ? sign_bit(e) : 0;
    Value raised = value_extreme(x, value_of_real(real_decode(e, least)), true, false);
    Value clamped = value_extreme(raised, value_of_real(real_decode(e, all_bits(e) ^ least)), false, false);
    // An integer's zero has no sign.
    return value_add(value_to_integer(clamped, mpfr_rint_roundeven), value_of_fraction(0, 1));
}

static Value rounded(mpfr_srcptr end, struct encoding e) {
    return value_of_real(real_decode(e, real_round(e, real_of_mpfr(end), ROUND_EVEN)));
}

Value value_convert(Value x, const struct format *format) {
    struct encoding e = format->encoding;
    if (x->class == VALUE_UNKNOWN || e.kind != KIND_FLOAT)
        return x->class == VALUE_UNKNOWN ? x : convert_to_integer(x, e);
    MPFR_DECL_INIT(low, 64);
    MPFR_DECL_INIT(high, 64);
    value_ends(x, low, high);
    Value first = rounded(low, e), last = mpfr_equal_p(low, high) && x->sign ? first : rounded(high, e);
    // Overflow to NaN, and a scale's loss of the sign, are not monotonic across zero.
    return x->sign ? value_either(first, last)
                   : value_either(value_either(first, last), value_convert(value_of_fraction(0, 1), format));
}

Value value_fmod(Value x, Value y) {
    if (value_is_finite(x) && y->class == VALUE_INFINITE)
        return x;
    Value rest = value_sub(x, value_mul(value_to_integer(value_div(x, y), mpfr_rint_trunc), y));
    return rest->class == VALUE_ZERO ? value_copysign(rest, x) : rest;
}
