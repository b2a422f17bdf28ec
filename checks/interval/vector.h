// As many binary64 numbers as one register holds, in the instruction set that the including file is built
// for.
#pragma once
#include "formats/portable.h"
#include <math.h>

#if defined(__AVX512F__)
enum { WIDTH = 8 };
#elif defined(__AVX2__)
enum { WIDTH = 4 };
#else
enum { WIDTH = 2 };
#endif

typedef double doubles __attribute__((vector_size(8 * WIDTH)));
typedef uint64_t words __attribute__((vector_size(8 * WIDTH)));
typedef int64_t signed_words __attribute__((vector_size(8 * WIDTH)));

PORTABLE doubles splat(double x) {
    return (doubles)((words){0} + f64_bits(x));
}

// A mask has a truth for each lane. Compares are false for NaN, and where either operand of lesser or greater
// is NaN, they give the second. mul_add may or may not be fused.
// clang-format off
#if defined(__AVX512F__)
#include <immintrin.h>
typedef __mmask8 mask;
PORTABLE mask less(doubles a, doubles b) { return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ); }
PORTABLE mask at_most(doubles a, doubles b) { return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ); }
PORTABLE mask equal(doubles a, doubles b) { return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ); }
PORTABLE mask has_bits(words a, uint64_t bits) { return _mm512_test_epi64_mask((__m512i)a, _mm512_set1_epi64((int64_t)bits)); }
PORTABLE doubles pick(mask m, doubles a, doubles b) { return _mm512_mask_blend_pd(m, b, a); }
PORTABLE bool any(mask m) { return m; }
PORTABLE doubles lesser(doubles a, doubles b) { return _mm512_min_pd(a, b); }
PORTABLE doubles greater(doubles a, doubles b) { return _mm512_max_pd(a, b); }
PORTABLE doubles root_of(doubles a) { return _mm512_sqrt_pd(a); }
PORTABLE doubles floor_of(doubles a) { return _mm512_floor_pd(a); }
PORTABLE doubles mul_add(doubles a, doubles b, doubles c) { return _mm512_fmadd_pd(a, b, c); }
#else
typedef signed_words mask;
PORTABLE mask less(doubles a, doubles b) { return a < b; }
PORTABLE mask at_most(doubles a, doubles b) { return a <= b; }
PORTABLE mask equal(doubles a, doubles b) { return a == b; }
PORTABLE mask has_bits(words a, uint64_t bits) { return (a & bits) != 0; }
#if defined(__AVX2__)
#include <immintrin.h>
PORTABLE doubles pick(mask m, doubles a, doubles b) { return _mm256_blendv_pd(b, a, (doubles)m); }
PORTABLE bool any(mask m) { return _mm256_movemask_pd((doubles)m); }
PORTABLE doubles lesser(doubles a, doubles b) { return _mm256_min_pd(a, b); }
PORTABLE doubles greater(doubles a, doubles b) { return _mm256_max_pd(a, b); }
PORTABLE doubles root_of(doubles a) { return _mm256_sqrt_pd(a); }
PORTABLE doubles floor_of(doubles a) { return _mm256_floor_pd(a); }
PORTABLE doubles mul_add(doubles a, doubles b, doubles c) { return _mm256_fmadd_pd(a, b, c); }
#else
PORTABLE doubles pick(mask m, doubles a, doubles b) { return (doubles)((m & (mask)a) | (~m & (mask)b)); }
PORTABLE bool any(mask m) { return m[0] | m[1]; }
PORTABLE doubles lesser(doubles a, doubles b) { return pick(a < b, a, b); }
PORTABLE doubles greater(doubles a, doubles b) { return pick(a > b, a, b); }
PORTABLE doubles root_of(doubles a) { return (doubles){sqrt(a[0]), sqrt(a[1])}; }
PORTABLE doubles floor_of(doubles a) { return (doubles){floor(a[0]), floor(a[1])}; }
PORTABLE doubles mul_add(doubles a, doubles b, doubles c) { return a * b + c; }
#endif
#endif
// clang-format on

static const uint64_t SIGN_BIT = UINT64_C(1) << 63, EXPONENT_BITS = UINT64_C(0x7ff) << 52,
                      FRACTION_BITS = (UINT64_C(1) << 52) - 1;

PORTABLE bool all(mask m) {
    return !any(~m);
}

PORTABLE mask is_number(doubles x) {
    return equal(x, x);
}

PORTABLE mask equals(doubles x, double y) {
    return equal(x, splat(y));
}

PORTABLE doubles abs_of(doubles x) {
    return (doubles)((words)x & ~SIGN_BIT);
}

PORTABLE doubles clamped(doubles x, double least, double most) {
    return lesser(greater(x, splat(least)), splat(most));
}

// For an integer from -1022 to 1023.
PORTABLE doubles power_of_two(doubles k) {
    return (doubles)((words)(k + (0x1p52 + 1023)) << 52);
}

// These three are for a positive normal number, which is significand_part * binade_part.
PORTABLE doubles binade_part(doubles x) {
    return (doubles)((words)x & EXPONENT_BITS);
}

PORTABLE doubles significand_part(doubles x) {
    return (doubles)(((words)x & FRACTION_BITS) | f64_bits(1));
}

PORTABLE doubles exponent_of(doubles x) {
    return (doubles)((words)x >> 52 | f64_bits(0x1p52)) - (0x1p52 + 1023);
}

PORTABLE mask is_odd(doubles whole) {
    return less(floor_of(whole * 0.5), whole * 0.5);
}

PORTABLE doubles horner(const double *coefficients, int count, doubles x) {
    doubles sum = splat(coefficients[count - 1]);
#pragma GCC unroll 20
    for (int i = count - 2; i >= 0; i--)
        sum = mul_add(sum, x, splat(coefficients[i]));
    return sum;
}

#define POLYNOMIAL(coefficients, x) horner(coefficients, sizeof(coefficients) / sizeof(double), x)
