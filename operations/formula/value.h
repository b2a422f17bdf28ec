// The arithmetic behind an enclosure. A number is an exact rational anchor plus a tail, which is one of Arb's
// balls. The tail's sign is kept even where the ball reaches zero. That proves silu(x) < x for a large x,
// where a plain ball would need 1.44 x bits, and it keeps rational results exact, so that ties are seen.
#pragma once
#include "formats/real.h"
#include "operations/formula/arb.h"

enum value_class {
    VALUE_ZERO,
    VALUE_NUMBER,    // finite; it may be a zero too, unless its sign is known
    VALUE_UNBOUNDED, // finite and of known sign, but with only a lower bound on its size
    VALUE_INFINITE,
    VALUE_NAN,
    VALUE_UNKNOWN,
};

struct value {
    enum value_class class;
    int sign;        // 1 or -1, even of a zero or a NaN; 0 if it is not known
    mpq_t anchor;    // 0, or at least twice the tail's size
    arb_t tail;      // 0 for an exact number
    int tail_sign;   // 0 if it is not known
    mag_t least;     // of VALUE_UNBOUNDED
    arb_srcptr ball; // the sum of the anchor and the tail, once it has been asked for
};

typedef const struct value *Value;

// Starts an evaluation on this thread, with a working precision. Values last until the next one starts.
void values_begin(long bits);
long values_precision(void);

// Scratch space that lasts as long. Each is 0.
arb_ptr new_ball(void);
mag_ptr new_mag(void);
mpq_ptr new_rational(void);

Value value_special(enum value_class class, int sign);
Value value_of_rational(mpq_srcptr x);
Value value_of_fraction(long numerator, unsigned long denominator);
Value value_of_real(struct real x);
Value value_of_mpfr(mpfr_srcptr x);
Value value_of_ball(arb_srcptr ball, int sign); // the sign is 0 unless it is known
Value value_beyond(mag_srcptr least, int sign);
Value value_within(mag_srcptr most, int sign);

static inline bool value_is_bounded(Value x) {
    return x->class <= VALUE_NUMBER;
}

static inline bool value_is_finite(Value x) {
    return x->class <= VALUE_UNBOUNDED;
}

static inline bool value_is_exact(Value x) {
    return value_is_bounded(x) && arb.arb_is_zero(x->tail);
}

// Of a bounded value.
arb_srcptr value_ball(Value x);
mag_srcptr value_most(Value x);
Value value_tail(Value x);

// Of a finite value.
mag_srcptr value_least(Value x);

// Whether its size is surely below, or surely above, a power of two. Not for a NaN.
bool value_is_below(Value x, long exponent);
bool value_is_above(Value x, long exponent);

// An exact sum of zero is +0.
Value value_neg(Value x);
Value value_abs(Value x);
Value value_copysign(Value x, Value y);
Value value_add(Value x, Value y);
Value value_sub(Value x, Value y);
Value value_mul(Value x, Value y);
Value value_div(Value x, Value y);

// A value that may be either.
Value value_either(Value x, Value y);

// Each enum relation that may hold.
uint32_t value_relations(Value x, Value y);

// As in struct enclosure, at the precision of each end.
void value_ends(Value x, mpfr_ptr low, mpfr_ptr high);
