// Each interval kernel against its MPFR function, on points and on intervals of every width.
#include "checks/interval/program.h"
#include "operations/formula/defined.h"
#include "tests/intervals/enclosing.h"
#include <float.h>

enum { LANES = 1024, BITS = 120 };

struct column {
    double low[LANES], high[LANES];
};

// The places where a kernel changes its method, or a function its behaviour.
static const double landmarks[] = {
    0,      1,       2,         3,         0.5,     0.25,    1.5,          2.5,     12,
    19,     64,      0.29,      0.41,      0.4142,  2.4142,  0.78,         M_PI,    M_PI_2,
    M_PI_4, M_SQRT2, M_SQRT1_2, M_LN2 / 2, 346.6,   173.3,   18.617,       0x1p-27, 0x1p-49,
    0x1p52, 0x1p53,  0x1p100,   0x1p-900,  0x1p900, DBL_MIN, DBL_TRUE_MIN, DBL_MAX, INFINITY};

static double random_point(GRand *random, int kind) {
    double significand = g_rand_double_range(random, 1, 2),
           landmark = landmarks[g_rand_int_range(random, 0, G_N_ELEMENTS(landmarks))];
    switch (kind) {
    case 0: return landmark;
    case 7: return (const double[]){0, 1, INFINITY, NAN}[g_rand_int_range(random, 0, 4)];
    case 1:
        return landmark * (1 + ldexp(g_rand_double_range(random, -1, 1), -g_rand_int_range(random, 2, 54)));
    case 2: return ldexp(significand, g_rand_int_range(random, -1074, 1024));
    case 3: return ldexp((float)significand, g_rand_int_range(random, -140, 128));
    case 4: return g_rand_int_range(random, 0, 80) / 4.0;
    case 5: return g_rand_double_range(random, 0, 1);
    case 6: return ldexp(significand, g_rand_int_range(random, -70, -26));
    default: return ldexp(significand, g_rand_int_range(random, -6, 10));
    }
}

// Kernels have short cuts for vectors whose lanes are alike, so half of the lanes come in such runs.
static void fill_column(GRand *random, bool exact, struct column *column) {
    int kind = 0, sign = 0, width = 0;
    for (int i = 0; i < LANES; i++) {
        if (i % INTERVAL_LANES == 0 || i < LANES / 2) {
            kind = g_rand_int_range(random, 0, 10);
            sign = g_rand_boolean(random) ? -1 : 1;
            width = exact ? 0 : g_rand_int_range(random, 0, 5);
        }
        double x = sign * random_point(random, kind), side = g_rand_boolean(random) ? INFINITY : -INFINITY;
        double other = width == 0   ? x
                       : width == 1 ? nextafter(x, side)
                       : width == 2 ? x + copysign(ldexp(x, -g_rand_int_range(random, 20, 50)), side)
                       : width == 3 ? x + copysign(g_rand_double(random), side)
                                    : copysign(random_point(random, 0), side);
        column->low[i] = other < x ? other : x;
        column->high[i] = other > x ? other : x;
    }
}

// A value that the ends allow: an integer, where functions have their special cases, or the middle, or one
// just inside an end.
static void draw_inside(GRand *random, double low, double high, mpfr_ptr x) {
    bool from_low = g_rand_boolean(random), unknown = low == -INFINITY && high == INFINITY;
    mpfr_set_d(x,
               unknown    ? copysign(random_point(random, 7), from_low - 0.5)
               : from_low ? low
                          : high,
               MPFR_RNDN);
    if (unknown || !(low < high))
        return;
    double whole = low < 0 && high > 0 && g_rand_boolean(random) ? 0
                   : from_low                                    ? floor(low + 1)
                                                                 : ceil(high - 1);
    if (low < whole && whole < high && g_rand_int_range(random, 0, 3)) {
        mpfr_set_d(x, whole, MPFR_RNDN);
    } else if (g_rand_boolean(random) && isfinite(low) && isfinite(high)) {
        mpfr_set_d(x, high, MPFR_RNDN);
        mpfr_add_d(x, x, low, MPFR_RNDN);
        mpfr_div_2ui(x, x, 1, MPFR_RNDN);
    } else if (mpfr_regular_p(x)) {
        (from_low ? mpfr_nextabove : mpfr_nextbelow)(x);
    } else {
        mpfr_set_si_2exp(x, from_low == mpfr_zero_p(x) ? 1 : -1, mpfr_zero_p(x) ? -1200 : 1200, MPFR_RNDN);
    }
}

static void true_value(const struct operation *op, mpfr_srcptr x, mpfr_srcptr y, mpfr_ptr value) {
    bool inexact = op->unary ? op->unary(value, x, MPFR_RNDZ) : op->binary(value, x, y, MPFR_RNDZ);
    if (inexact && mpfr_min_prec(value) < BITS)
        (mpfr_signbit(value) ? mpfr_nextbelow : mpfr_nextabove)(value);
}

// Returns how many lanes were wide in any instruction set.
static int check_round(const struct operation *op, GRand *random, bool exact) {
    static struct column a, b, results[INSTRUCTION_SETS];
    int sets = 0, wide = 0;
    fill_column(random, exact, &a);
    fill_column(random, exact, &b);
    for (; sets < INSTRUCTION_SETS && use_instruction_set(sets); sets++) {
        g_autoptr(IntervalProgram) program =
            interval_program_new(operation_formula(op, format_find("f32")), false, NULL, 0);
        void *scratch = interval_scratch_new(program);
        interval_run(program, scratch, (struct strip[]){{a.low, a.high}, {b.low, b.high}},
                     (struct strip_ends){results[sets].low, results[sets].high}, LANES);
        g_aligned_free(scratch);
    }
    MPFR_DECL_INIT(x, BITS);
    MPFR_DECL_INIT(y, BITS);
    MPFR_DECL_INIT(value, BITS);
    for (int i = 0; i < LANES; i++) {
        draw_inside(random, a.low[i], a.high[i], x);
        draw_inside(random, b.low[i], b.high[i], y);
        true_value(op, x, y, value);
        bool is_wide = false;
        for (int k = 0; k < sets; k++) {
            double low = results[k].low[i], high = results[k].high[i];
            if (!ends_hold(low, high, value))
                cr_assert_fail("set %d: %s of (%a, %a) and (%a, %a) is not in (%a, %a): it may be %a", k,
                               op->name, a.low[i], a.high[i], b.low[i], b.high[i], low, high,
                               mpfr_get_d(value, MPFR_RNDN));
            is_wide |= ends_are_wide(low, high);
        }
        wide += is_wide;
    }
    return wide;
}

Test(interval_kernels, hold_the_values_of_mpfr) {
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    int tried = 0, rounds = is_long_run() ? 40 : 1;
    for (const struct operation *op = operations; op->name; op++) {
        if (!(op->unary || op->binary) || operation_is_predicate(op))
            continue;
        int wide = 0;
        for (int i = 0; i < rounds; i++) {
            wide += check_round(op, random, true);
            check_round(op, random, false);
            check_round(op, random, false);
        }
        // A remainder is exact only by a divisor of 26 bits or fewer, and a NaN's sign is not kept.
        cr_expect_leq(wide, rounds * LANES / (g_str_equal(op->name, "fmod") || op->sign_only ? 4 : 50),
                      "%s is wide %d times", op->name, wide);
        tried++;
    }
    cr_expect_geq(tried, 50);
}
