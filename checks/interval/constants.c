#include "checks/interval/constants.h"
#include <glib.h>
#include <mpfr.h>

unsigned __int128 turns_of_last_place[2047 - LEAST_REDUCED_FIELD];
double scaled_erfc_series[ERFC_REACH * ERFC_PIECES_PER_UNIT + 1][ERFC_TERMS];

static uint64_t take_word(mpfr_ptr fraction) {
    mpfr_mul_2ui(fraction, fraction, 64, MPFR_RNDN);
    uint64_t word = mpfr_get_uj(fraction, MPFR_RNDZ);
    mpfr_frac(fraction, fraction, MPFR_RNDN);
    return word;
}

static void *fill_turns(void *unused) {
    MPFR_DECL_INIT(turn, 1280);
    MPFR_DECL_INIT(fraction, 1280);
    mpfr_const_pi(turn, MPFR_RNDN);
    mpfr_d_div(turn, 0.5, turn, MPFR_RNDN);
    for (size_t i = 0; i < G_N_ELEMENTS(turns_of_last_place); i++) {
        mpfr_mul_2si(fraction, turn, (long)i + LEAST_REDUCED_FIELD - 1023 - 52, MPFR_RNDN);
        mpfr_frac(fraction, fraction, MPFR_RNDN);
        turns_of_last_place[i] = (unsigned __int128)take_word(fraction) << 64;
        turns_of_last_place[i] |= take_word(fraction);
    }
    return unused;
}

void need_turns(void) {
    static GOnce once = G_ONCE_INIT;
    g_once(&once, fill_turns, NULL);
}

// The function solves g' = 2xg - 2 / sqrt(pi), so (k + 1) c[k + 1] = 2x c[k] + 2 c[k - 1], where c[-1] is
// -1 / sqrt(pi). That cancels, but loses fewer than 100 of the 192 bits.
static void fill_erfc_piece(double x, double *coefficients) {
    MPFR_DECL_INIT(before, 192);
    MPFR_DECL_INIT(current, 192);
    MPFR_DECL_INIT(next, 192);
    mpfr_set_d(next, x, MPFR_RNDN);
    mpfr_erfc(current, next, MPFR_RNDN);
    mpfr_sqr(next, next, MPFR_RNDN);
    mpfr_exp(next, next, MPFR_RNDN);
    mpfr_mul(current, current, next, MPFR_RNDN);
    mpfr_const_pi(before, MPFR_RNDN);
    mpfr_rec_sqrt(before, before, MPFR_RNDN);
    mpfr_neg(before, before, MPFR_RNDN);
    for (unsigned k = 0; k < ERFC_TERMS; k++) {
        coefficients[k] = mpfr_get_d(current, MPFR_RNDN);
        mpfr_mul_d(next, current, x, MPFR_RNDN);
        mpfr_add(next, next, before, MPFR_RNDN);
        mpfr_set(before, current, MPFR_RNDN);
        mpfr_div_d(current, next, (k + 1) / 2.0, MPFR_RNDN);
    }
}

static void *fill_erfc_series(void *unused) {
    for (size_t i = 0; i < G_N_ELEMENTS(scaled_erfc_series); i++)
        fill_erfc_piece((double)i / ERFC_PIECES_PER_UNIT, scaled_erfc_series[i]);
    return unused;
}

void need_erfc_series(void) {
    static GOnce once = G_ONCE_INIT;
    g_once(&once, fill_erfc_series, NULL);
}
