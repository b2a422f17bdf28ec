// What GMP's rationals lack, and the way between them, MPFR and struct real.
#pragma once
#include "formats/real.h"
#include <mpfr.h>

// Of the numerator or the denominator, whichever has more.
static inline size_t rational_bits(mpq_srcptr x) {
    size_t above = mpz_sizeinbase(mpq_numref(x), 2), below = mpz_sizeinbase(mpq_denref(x), 2);
    return above > below ? above : below;
}

static inline bool rational_is_integer(mpq_srcptr x) {
    return !mpz_cmp_ui(mpq_denref(x), 1);
}

// Multiplies by a power of two.
void rational_scale(mpq_ptr x, long exponent);

// Of a zero or a finite number.
void rational_set_real(mpq_ptr result, struct real x);

// Rounded to odd in 64 bits.
struct real real_of_mpfr(mpfr_srcptr x);

// x^y for a nonzero x. Returns false if that is irrational or not real, or would take more bits than the
// most.
bool rational_power(mpq_ptr result, mpq_srcptr x, mpq_srcptr y, size_t most_bits);
