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

// Conditions are masks from here on, since compilers vectorise those more surely than they do truth values.
PORTABLE uint32_t nan_mask(struct enclosure_rules r, uint32_t code) {
    uint32_t size = code & ~r.sign;
    return mask_if((size > r.largest) & (size != r.infinity) & (code <= r.all_bits)) |
           (mask_if(code == r.sign) & -r.one_zero);
}

PORTABLE uint32_t same_code_mask(struct enclosure_rules r, uint32_t got, uint32_t want) {
    return mask_if(got == want) | (nan_mask(r, got) & nan_mask(r, want) & (r.fixed_nan - 1));
}

// Neither is NaN, and they differ. A format with one zero has no sign there to get wrong.
PORTABLE uint32_t number_evidence_of(struct enclosure_rules r, struct place p, uint32_t got, uint32_t want) {
    uint32_t g = got & ~r.sign, w = want & ~r.sign, code = p.near >> 1, zero = mask_if(g == 0);
    uint32_t beyond = mask_if(code > r.largest) & mask_if(!(p.flags & PLACE_INFINITE)),
             sign = w < r.one_zero ? found_if(p.flags & PLACE_NEGATIVE, r.sign) : want & r.sign,
             same_sign = mask_if(g < r.one_zero) | mask_if(sign == (got & r.sign)),
             at_the_top = mask_if(g > r.largest) | (mask_if(w > r.largest) & mask_if(g == r.largest)),
             rest = (p.near & 1) << 1 | (p.flags & PLACE_STICKY) | (beyond & 3),
             below = least_of(code, r.largest);
    return CAUSE_BIT(GROSS) | ((beyond | (same_sign & at_the_top)) & CAUSE_BIT(OVERFLOW)) |
           (zero & ~same_sign & (SEEN_WRONG_ZERO | found_if(w == 0, CAUSE_BIT(ZERO_SIGN)))) |
           (zero & found_if((w != 0) & (code >> r.fraction_bits == 0), CAUSE_BIT(RESULT_FLUSHED))) |
           (same_sign &
            found_if((rest != 0) & (g - below < 2), rest == 2 ? CAUSE_BIT(TIE) : CAUSE_BIT(NEIGHBOUR))) |
           (~zero & found_if(g < r.least_kept, SEEN_UNFLUSHED)) |
           found_if((g <= r.largest) & (code <= r.largest), FOUND_DISTANCE);
}

// With no infinity, NaN is how a format says overflow. With no NaN either, vendors choose what NaN becomes.
PORTABLE uint32_t float_evidence_of(struct enclosure_rules r, struct place p, uint32_t got, uint32_t want) {
    uint32_t got_nan = nan_mask(r, got), want_nan = nan_mask(r, want),
             truth_nan = mask_if(p.flags & PLACE_NAN);
    uint32_t nan = (got_nan & want_nan & CAUSE_BIT(NAN_PAYLOAD)) |
                   (got_nan & ~want_nan & CAUSE_BIT(NAN_INVENTED)) |
                   (~got_nan & want_nan & CAUSE_BIT(NAN_LOST));
    uint32_t no_nan = truth_nan & -r.lacks_nan & (CAUSE_BIT(NAN_LOST) | (1 - r.fixed_nan) * SEEN_EXCUSE),
             no_infinity = ~truth_nan & (r.ieee - 1) & (got_nan ^ want_nan) &
                           found_if(p.flags & PLACE_PAST, CAUSE_BIT(OVERFLOW));
    uint32_t special = no_nan | no_infinity ? no_nan | no_infinity : nan;
    return special | (mask_if(!special) & number_evidence_of(r, p, got, want)) |
           (mask_if(p.flags & PLACE_NEGATIVE_ZERO) & found_if(got == r.sign, SEEN_EXCUSE)) |
           (same_code_mask(r, got, want) & FOUND_EXACT);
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
