// Which causes fit a result, from its enclosure's place. checks/judge.c defines the same with MPFR.
#pragma once
#include "checks/enclosure/batch.h"
#include "checks/enclosure/place.h"
#include "checks/enclosure/quick.h"

// Flags that say how the rest of a lane's evidence is to be read.
enum { FOUND_EXACT = 1 << 20, FOUND_DISTANCE = 1 << 21 };

PORTABLE uint32_t found_if(bool condition, uint32_t bits) {
    return condition ? bits : 0;
}

PORTABLE uint32_t code_is_no_number(struct enclosure_rules r, uint32_t code) {
    uint32_t size = code & ~r.sign;
    return ((size > r.largest) & (size != r.infinity) & (code <= r.all_bits)) |
           (r.one_zero & (code == r.sign));
}

PORTABLE uint32_t is_same_code(struct enclosure_rules r, uint32_t got, uint32_t want) {
    return (got == want) | (code_is_no_number(r, got) & code_is_no_number(r, want) & !r.fixed_nan);
}

// Neither is NaN, and they differ.
PORTABLE uint32_t number_evidence_of(struct enclosure_rules r, struct place p, uint32_t got, uint32_t want) {
    uint32_t g = got & ~r.sign, w = want & ~r.sign, code = p.near >> 1;
    uint32_t infinite = (p.flags & PLACE_INFINITE) != 0, beyond = (code > r.largest) & !infinite;
    uint32_t negative = r.one_zero & (w == 0) ? (p.flags & PLACE_NEGATIVE) != 0 : want != w,
             same_sign = (r.one_zero & (g == 0)) | (negative == (got != g));
    uint32_t rest = (p.near & 1) << 1 | (p.flags & PLACE_STICKY);
    return CAUSE_BIT(GROSS) |
           found_if(beyond | (same_sign & ((g > r.largest) | ((w > r.largest) & (g == r.largest)))),
                    CAUSE_BIT(OVERFLOW)) |
           found_if((g == 0) & !same_sign, SEEN_WRONG_ZERO | found_if(w == 0, CAUSE_BIT(ZERO_SIGN))) |
           found_if((g == 0) & (w != 0) & (code >> r.fraction_bits == 0), CAUSE_BIT(RESULT_FLUSHED)) |
           found_if(same_sign & (rest != 0) & (g - code < 2),
                    rest == 2 ? CAUSE_BIT(TIE) : CAUSE_BIT(NEIGHBOUR)) |
           found_if((g != 0) & (g < r.least_kept), SEEN_UNFLUSHED) |
           found_if((g <= r.largest) & (code <= r.largest), FOUND_DISTANCE);
}

PORTABLE uint32_t float_evidence_of(struct enclosure_rules r, struct place p, uint32_t got, uint32_t want) {
    uint32_t got_nan = code_is_no_number(r, got), want_nan = code_is_no_number(r, want);
    uint32_t nan = got_nan ? (want_nan ? CAUSE_BIT(NAN_PAYLOAD) : CAUSE_BIT(NAN_INVENTED))
                           : found_if(want_nan, CAUSE_BIT(NAN_LOST));
    uint32_t without_infinity =
        p.flags & PLACE_NAN
            ? found_if(r.lacks_nan, CAUSE_BIT(NAN_LOST) | found_if(!r.fixed_nan, SEEN_EXCUSE))
            : found_if(!r.ieee & ((p.flags & PLACE_PAST) != 0) & (got_nan != want_nan), CAUSE_BIT(OVERFLOW));
    uint32_t seen = without_infinity ? without_infinity : nan ? nan : number_evidence_of(r, p, got, want);
    seen |= found_if(((p.flags & PLACE_NEGATIVE_ZERO) != 0) & (got == r.sign), SEEN_EXCUSE);
    return seen | found_if(is_same_code(r, got, want), FOUND_EXACT);
}

// An integer format's halves do not fit in 32 bits, so this works in binary64, where all of it is exact.
struct integer_finding {
    double want;
    uint64_t evidence, unsure;
};

PORTABLE double rounded_integer(struct enclosure_rules r, double halves, uint64_t flags) {
    uint64_t bits = f64_bits(halves + 0x1p52), up = (uint64_t)r.rounds_up >> ((bits & 3) << 1 | flags) & 1;
    double size = __builtin_floor(halves / 2) + (up ? 1 : 0);
    return flags & PLACE_NEGATIVE ? -size : size;
}

PORTABLE struct integer_finding integer_finding_of(struct enclosure_rules r, double low, double high,
                                                   double got) {
    double first = __builtin_fabs(2 * low), second = __builtin_fabs(2 * high), least = -(double)r.sign,
           most = r.largest;
    double near = first < second ? first : second, far = first < second ? second : first;
    double inner = __builtin_floor(near < 0x1p40 ? near : 0x1p40),
           outer = low < high ? __builtin_ceil(far <= 0x1p40 ? far : 0x1p40 + 1) - 1 : inner;
    uint64_t flags = (low < 0 ? PLACE_NEGATIVE : 0) | (low < high ? 1 : 0) | (near != inner ? 1 : 0);
    double whole = rounded_integer(r, inner, flags), want = whole < least  ? least
                                                            : whole > most ? most
                                                                           : whole;
    uint64_t excuse = whole != want ? (uint64_t)r.frees_overflow * SEEN_EXCUSE : 0,
             outside = (low < least ? 1 : 0) | (low >= most + 1 ? 1 : 0) | excuse;
    double middle = (low < 0 ? -0.5 : 0.5) * (inner + (flags & PLACE_STICKY ? 0.5 : 0)),
           error = __builtin_fabs(got - middle);
    uint64_t cause = error == 0.5 ? CAUSE_BIT(TIE) : error < 1 ? CAUSE_BIT(NEIGHBOUR) : CAUSE_BIT(GROSS);
    uint64_t seen = outside ? CAUSE_BIT(OVERFLOW) | excuse : cause | FOUND_DISTANCE,
             unknown = (low < 0 ? 1 : 0) & (high > 0 ? 1 : 0);
    seen = low != low ? CAUSE_BIT(NAN_LOST) | (uint64_t)r.frees_nan * SEEN_EXCUSE : seen;
    return (struct integer_finding){low != low ? integer_value(r, r.want_nan) : want,
                                    seen | (inner != outer ? GIVEN_UNSURE : 0),
                                    unknown | (whole != rounded_integer(r, outer, flags) ? 1 : 0)};
}
