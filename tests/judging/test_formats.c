// Decoding and rounding, against MPFR's own recipe for narrow formats and against C's casts.
#include "enumerators/squares32.h"
#include "formats/format.h"
#include "formats/real.h"
#include <criterion/criterion.h>
#include <math.h>
#include <mpfr.h>

static const char *const narrow_names[] = {"bf16", "f16"};

static double value_by_definition(struct encoding e, uint32_t code) {
    int top = (1 << (15 - e.fraction_bits)) - 1, field = (int)(code >> e.fraction_bits) & top;
    double fraction = ldexp(code & ((1u << e.fraction_bits) - 1), -(int)e.fraction_bits);
    double size = field == top ? (fraction > 0 ? NAN : INFINITY)
                  : field      ? ldexp(1 + fraction, field - top / 2)
                               : ldexp(fraction, 1 - top / 2);
    return code >> 15 ? -size : size;
}

static double rounded_by_mpfr(struct encoding e, double x, mpfr_rnd_t mode) {
    mpfr_t y;
    mpfr_exp_t low = mpfr_get_emin(), high = mpfr_get_emax();
    mpfr_init2(y, e.fraction_bits + 1);
    int ternary = mpfr_set_d(y, x, mode);
    mpfr_set_emin(e.fraction_bits == 7 ? -132 : -23);
    mpfr_set_emax(e.fraction_bits == 7 ? 128 : 16);
    mpfr_subnormalize(y, mpfr_check_range(y, ternary, mode), mode);
    mpfr_set_emin(low);
    mpfr_set_emax(high);
    double result = mpfr_get_d(y, mode);
    mpfr_clear(y);
    return result;
}

static uint32_t rounded(struct encoding e, double x, enum rounding mode) {
    return (uint32_t)real_round(e, real_decode(format_find("f64")->encoding, f64_bits(x)), mode);
}

Test(formats, every_code_decodes_to_its_value) {
    for (int k = 0; k < 2; k++) {
        struct encoding e = format_find(narrow_names[k])->encoding, f64 = format_find("f64")->encoding;
        int wrong = 0;
        for (uint32_t code = 0; code <= 0xffff; code++) {
            double got = f64_of(real_round(f64, real_decode(e, code), ROUND_EVEN));
            double want = value_by_definition(e, code);
            wrong += isnan(want) ? !isnan(got) : f64_bits(got) != f64_bits(want);
        }
        cr_expect_eq(wrong, 0, "%s", narrow_names[k]);
    }
}

static int misroundings(struct encoding e, double x) {
    static const mpfr_rnd_t modes[] = {MPFR_RNDN, MPFR_RNDZ, MPFR_RNDD, MPFR_RNDU};
    int wrong = 0;
    for (enum rounding mode = ROUND_EVEN; mode <= ROUND_UP; mode++)
        wrong += f64_bits(value_by_definition(e, rounded(e, x, mode))) !=
                 f64_bits(rounded_by_mpfr(e, x, modes[mode]));
    // Ties away is nearest for a value nudged outward; to odd is whichever neighbour has an odd code.
    double inner = rounded_by_mpfr(e, x, MPFR_RNDZ), outer = rounded_by_mpfr(e, x, MPFR_RNDA);
    double away = 2 * x == inner + outer ? outer : rounded_by_mpfr(e, x, MPFR_RNDN);
    wrong += f64_bits(value_by_definition(e, rounded(e, x, ROUND_AWAY))) != f64_bits(away);
    uint32_t odd = rounded(e, x, ROUND_ODD);
    double odd_value = value_by_definition(e, odd);
    return wrong + (inner == x ? odd_value != x : !(odd & 1) || (odd_value != inner && odd_value != outer));
}

Test(formats, rounding_beside_every_boundary_agrees_with_mpfr) {
    for (int k = 0; k < 2; k++) {
        struct encoding e = format_find(narrow_names[k])->encoding;
        int wrong = misroundings(e, 1e300) + misroundings(e, -1e-300);
        for (uint32_t code = 0; code < infinity_code(e); code++) {
            double low = value_by_definition(e, code), high = value_by_definition(e, code + 1);
            high = isinf(high) ? 2 * low - value_by_definition(e, code - 1) : high;
            double middle = (low + high) / 2, sign = seeded_word(1, code) & 1 ? -1 : 1;
            const double points[] = {low,    nextafter(low, high),    nextafter(middle, 0),
                                     middle, nextafter(middle, high), nextafter(high, 0)};
            for (int i = 0; i < 6; i++)
                wrong += misroundings(e, sign * points[i]);
        }
        cr_expect_eq(wrong, 0, "%s", narrow_names[k]);
    }
}

Test(formats, integers_round_to_f32_as_c_casts_do) {
    struct encoding f32 = format_find("f32")->encoding;
    int wrong = 0;
    for (uint32_t i = 0; i < 100000; i++) {
        uint32_t n = i < 2 ? i << 31 : seeded_word(2, i);
        wrong += real_round(f32, real_decode(format_find("i32")->encoding, n), ROUND_EVEN) !=
                 f32_bits((float)(int32_t)n);
        wrong +=
            real_round(f32, real_decode(format_find("u32")->encoding, n), ROUND_EVEN) != f32_bits((float)n);
    }
    cr_expect_eq(wrong, 0);
}

Test(formats, usual_spellings_in_any_case) {
    cr_expect_str_eq(format_find("BFloat16")->name, "bf16");
    cr_expect_str_eq(format_find("HALF")->name, "f16");
    cr_expect_str_eq(format_find("fp16")->name, "f16");
    cr_expect_null(format_find("f17"));
}
