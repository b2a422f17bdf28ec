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
