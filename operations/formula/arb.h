// Arb's ball arithmetic. Its library needs the C++ runtime and has no static archive, so it is opened at run
// time, and only by a check that needs it. Call everything through the table, even what the headers define
// inline. Only macros that read a member, such as arb_midref, are safe to use directly.
#pragma once
#include "support/error.h"
#include <stdint.h>
#include <stdio.h>
// After those two, and before FLINT, which declares its MPFR functions only then.
#include <mpfr.h>

#include <flint/flint.h>
#include <flint/fmpz.h>
#if __FLINT_VERSION >= 3
#include <flint/arb.h>
#include <flint/arb_hypgeom.h>
#include <flint/arb_poly.h>
#else
// Arb 2 and formats/real.h each have a function of this name.
#define rounds_up arb_rounds_up
#include <arb_hypgeom.h>
#include <arb_poly.h>
#undef rounds_up
#endif

// clang-format off
#define ARB_FUNCTIONS(X)                                                                                     \
    X(flint_cleanup) X(fmpz_init) X(fmpz_clear) X(fmpz_set_mpz) X(fmpz_get_mpz)                              \
    X(mag_init) X(mag_clear) X(mag_get_d) X(mag_cmp) X(mag_cmp_2exp_si) X(mag_set_d) X(mag_set_ui_2exp_si)   \
    X(mag_is_zero) X(mag_zero) X(mag_set) X(mag_div) X(mag_add_lower) X(mag_sub_lower) X(mag_mul_lower)      \
    X(mag_div_lower) X(mag_sqrt_lower) X(mag_exp_lower) X(mag_expinv) X(mag_log_lower) X(mag_neg_log_lower)  \
    X(mag_max) X(arb_sqrtpos) X(arb_zero_pm_one)                                                             \
    X(arf_init) X(arf_clear) X(arf_set) X(arf_set_d) X(arf_get_d) X(arf_set_mpfr) X(arf_get_mpfr)            \
    X(arf_set_mpz) X(arf_sgn) X(arf_cmp) X(arf_cmp_si) X(arf_cmpabs_2exp_si) X(arf_abs_bound_lt_2exp_si)     \
    X(arf_bits) X(arf_is_zero) X(arf_set_si_2exp_si) X(arf_neg) X(arf_zero) X(arf_set_mag)                   \
    X(arb_init) X(arb_clear) X(_arb_vec_init) X(_arb_vec_clear) X(_arb_vec_set) X(_arb_vec_zero)             \
    X(_arb_vec_neg) X(_arb_vec_add) X(_arb_vec_sub) X(_arb_vec_scalar_mul) X(_arb_vec_scalar_div)            \
    X(arb_set) X(arb_swap) X(arb_zero) X(arb_one) X(arb_set_si) X(arb_set_ui) X(arb_set_d) X(arb_set_arf)    \
    X(arb_set_round) X(arb_set_interval_arf) X(arb_indeterminate) X(arb_union) X(arb_intersection)           \
    X(arb_add_error) X(arb_add_error_mag) X(arb_add_error_2exp_si) X(arb_get_mid_arb) X(arb_get_rad_arb)     \
    X(arb_get_mag) X(arb_get_mag_lower) X(arb_get_lbound_arf) X(arb_get_ubound_arf)                          \
    X(arb_get_abs_lbound_arf) X(arb_get_abs_ubound_arf) X(arb_get_unique_fmpz) X(arb_rel_accuracy_bits)      \
    X(arb_is_finite) X(arb_is_exact) X(arb_is_zero) X(arb_is_int) X(arb_is_positive) X(arb_is_negative)      \
    X(arb_is_nonnegative) X(arb_is_nonpositive) X(arb_contains_zero) X(arb_contains_int) X(arb_overlaps)     \
    X(arb_lt) X(arb_le) X(arb_gt) X(arb_ge) X(arb_equal) X(arb_min) X(arb_max) X(arb_floor) X(arb_ceil)      \
    X(arb_neg) X(arb_abs) X(arb_add) X(arb_sub) X(arb_mul) X(arb_div) X(arb_inv) X(arb_addmul)               \
    X(arb_add_si) X(arb_sub_si) X(arb_mul_si) X(arb_div_si) X(arb_mul_2exp_si) X(arb_pow_ui) X(arb_pow)      \
    X(arb_const_pi) X(arb_const_log2) X(arb_const_log10) X(arb_const_sqrt_pi)                                \
    X(arb_sqrt) X(arb_rsqrt) X(arb_root_ui) X(arb_hypot) X(arb_exp) X(arb_expm1) X(arb_log) X(arb_log1p)     \
    X(arb_sin) X(arb_cos) X(arb_sin_cos) X(arb_sin_pi) X(arb_tan) X(arb_asin) X(arb_acos) X(arb_atan)        \
    X(arb_atan2) X(arb_sinh) X(arb_cosh) X(arb_tanh) X(arb_asinh) X(arb_acosh) X(arb_atanh)                  \
    X(arb_gamma) X(arb_lgamma) X(arb_hypgeom_erf) X(arb_hypgeom_erfc) X(arb_hypgeom_erfinv)                  \
    X(arb_hypgeom_erfcinv)                                                                                   \
    X(_arb_poly_mullow) X(_arb_poly_inv_series) X(_arb_poly_div_series) X(_arb_poly_compose_series)          \
    X(_arb_poly_revert_series) X(_arb_poly_derivative) X(_arb_poly_integral) X(_arb_poly_evaluate)           \
    X(_arb_poly_taylor_shift) X(_arb_poly_sqrt_series) X(_arb_poly_rsqrt_series) X(_arb_poly_pow_series)     \
    X(_arb_poly_pow_arb_series) X(_arb_poly_exp_series) X(_arb_poly_log_series) X(_arb_poly_log1p_series)    \
    X(_arb_poly_sin_series) X(_arb_poly_cos_series) X(_arb_poly_sin_cos_series) X(_arb_poly_tan_series)      \
    X(_arb_poly_sin_pi_series) X(_arb_poly_asin_series) X(_arb_poly_acos_series) X(_arb_poly_atan_series)    \
    X(_arb_poly_sinh_series) X(_arb_poly_cosh_series) X(_arb_poly_sinh_cosh_series)                          \
    X(_arb_poly_gamma_series) X(_arb_poly_lgamma_series) X(_arb_hypgeom_erf_series)                          \
    X(_arb_hypgeom_erfc_series)
// clang-format on

struct arb_functions {
#define X(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
    ARB_FUNCTIONS(X)
#undef X
};

// Filled by arb_open, as in arb.arb_exp(y, x, bits).
extern struct arb_functions arb;

// Each thread calls this before it uses the table, so that FLINT's caches are freed when the thread ends.
// Only the process's first call costs anything. The error names the package to install.
bool arb_open(GError **error);
