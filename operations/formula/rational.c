#include "operations/formula/rational.h"

void rational_scale(mpq_ptr x, long exponent) {
    if (exponent < 0)
        mpq_div_2exp(x, x, (mp_bitcnt_t)-exponent);
    else
        mpq_mul_2exp(x, x, (mp_bitcnt_t)exponent);
}

void rational_set_real(mpq_ptr result, struct real x) {
    mpq_set_ui(result, x.significand, 1);
    rational_scale(result, x.exponent - 63L);
    if (x.negative)
        mpq_neg(result, result);
}

struct real real_of_mpfr(mpfr_srcptr x) {
    struct real real = {.class = mpfr_nan_p(x)   ? REAL_NAN
                                 : mpfr_inf_p(x) ? REAL_INFINITE
                                                 : REAL_ZERO,
                        .negative = mpfr_signbit(x)};
    if (!mpfr_regular_p(x))
        return real;
    const mp_limb_t *limbs = mpfr_custom_get_significand(x);
    mpfr_prec_t top = (mpfr_get_prec(x) - 1) / GMP_NUMB_BITS;
    // MPFR's significands lie in [1/2, 1).
    return (struct real){limbs[top] | (top && !mpn_zero_p(limbs, top)), (int32_t)mpfr_get_exp(x) - 1,
                         REAL_FINITE, real.negative};
}

bool rational_power(mpq_ptr result, mpq_srcptr x, mpq_srcptr y, size_t most_bits) {
    if (mpz_cmpabs_ui(mpq_numref(y), most_bits) > 0 || mpz_cmp_ui(mpq_denref(y), most_bits) > 0)
        return false;
    unsigned long power = mpz_get_ui(mpq_numref(y)), root = mpz_get_ui(mpq_denref(y));
    bool inverse = mpq_sgn(y) < 0;
    if ((root > 1 && mpq_sgn(x) < 0) || !mpz_root(mpq_numref(result), mpq_numref(x), root) ||
        !mpz_root(mpq_denref(result), mpq_denref(x), root) ||
        (rational_bits(result) - 1) * power >= most_bits)
        return false;
    mpz_pow_ui(mpq_numref(result), mpq_numref(result), power);
    mpz_pow_ui(mpq_denref(result), mpq_denref(result), power);
    if (inverse)
        mpq_inv(result, result);
    return rational_bits(result) <= most_bits;
}
