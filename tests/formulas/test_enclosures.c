// Random formulas, worked out step by step with MPFR at a precision far beyond what their enclosures use.
#include "operations/formula/arb.h"
#include "operations/formula/enclosure.h"
#include "operations/formula/parse.h"
#include "operations/operation.h"
#include "tests/program.h"
#include <math.h>

enum { PRECISION = 1600, TRUSTED_BITS = 1000, TRUSTED_EXPONENT = 400 };

static void append_random(GString *text, GRand *random, int depth) {
    static const char *const leaves[] = {"a", "a", "b", "1", "2", "0.5", "(1/3)", "exp(a)", "exp(-a)", "-a"};
    static const char *const unary[] = {"exp",   "log",   "log1p", "expm1", "sqrt",  "cbrt", "tanh",
                                        "erf",   "sin",   "cos",   "atan",  "asin",  "acos", "sinh",
                                        "cosh",  "abs",   "asinh", "acosh", "atanh", "exp2", "log2",
                                        "log10", "floor", "rint",  "tan",   "neg"};
    static const char *const binary[] = {"add", "add", "sub",   "sub",   "mul", "mul", "div",
                                         "div", "pow", "hypot", "atan2", "max", "fmod"};
    int kind = depth ? g_rand_int_range(random, 0, 8) : 0;
    if (!kind) {
        g_string_append(text, leaves[g_rand_int(random) % G_N_ELEMENTS(leaves)]);
        return;
    }
    g_string_append_printf(text, "%s(",
                           kind < 4 ? unary[g_rand_int(random) % G_N_ELEMENTS(unary)]
                                    : binary[g_rand_int(random) % G_N_ELEMENTS(binary)]);
    append_random(text, random, depth - 1);
    if (kind >= 4)
        append_random(g_string_append(text, ", "), random, depth - 1);
    g_string_append_c(text, ')');
}

// A rounded value that looks exact may be on the wrong side of what it looks like.
static bool is_trusted(mpfr_srcptr value, bool rounded) {
    MPFR_DECL_INIT(shorter, TRUSTED_BITS);
    if (!mpfr_regular_p(value))
        return !rounded || mpfr_nan_p(value);
    mpfr_set(shorter, value, MPFR_RNDN);
    return labs(mpfr_get_exp(value)) < TRUSTED_EXPONENT &&
           (!rounded || mpfr_min_prec(shorter) > TRUSTED_BITS - 64);
}

static bool work_out(const struct formula *formula, const double *variables, mpfr_t *values) {
    bool rounded[FORMULA_MOST_STEPS] = {0};
    for (uint32_t i = 0; i < formula->step_count; i++) {
        const struct formula_step *s = &formula->steps[i];
        const struct operation *op = s->operand_count ? operation_find(step_name(s->kind)) : NULL;
        const uint32_t *x = s->operands;
        // MPFR 4.2.0's erf aborts at the square root of 3.
        if (s->kind == STEP_ERF && fabs(fabs(mpfr_get_d(values[x[0]], MPFR_RNDN)) - sqrt(3)) < 1e-9)
            return false;
        rounded[i] = !op         ? s->kind == STEP_NUMBER ? mpfr_set_q(values[i], s->number, MPFR_RNDN)
                                                          : mpfr_set_d(values[i], variables[s->variable], MPFR_RNDN)
                             : op->unary ? op->unary(values[i], values[x[0]], MPFR_RNDN)
                                 : op->binary(values[i], values[x[0]], values[x[1]], MPFR_RNDN);
        for (uint32_t k = 0; k < s->operand_count && s->kind != STEP_FLOOR && s->kind != STEP_RINT; k++)
            rounded[i] |= rounded[x[k]];
        if (!is_trusted(values[i], rounded[i]) || (s->kind == STEP_FMOD && rounded[x[1]]))
            return false;
    }
    return true;
}

static void expect_enclosed(const char *text, const struct formula *formula, const double *variables,
                            mpfr_srcptr truth) {
    struct formula_input input = {0};
    struct enclosure e;
    MPFR_DECL_INIT(odd, ENCLOSURE_BITS);
    if (mpfr_set(odd, truth, MPFR_RNDZ) && mpfr_min_prec(odd) < ENCLOSURE_BITS)
        (mpfr_signbit(odd) ? mpfr_nextbelow : mpfr_nextabove)(odd);
    for (int k = 0; k < 2; k++)
        input.variables[k] = real_decode(format_find("f64")->encoding, f64_bits(variables[k]));
    // The lowest precision makes the balls wide, and so tries what is done where a sign is not known.
    for (uint32_t bits = 4; bits; bits = bits == 4 ? 96 : e.next_bits) {
        formula_enclose(formula, &input, bits, &e);
        cr_assert(e.unknown ||
                      (mpfr_nan_p(odd) ? mpfr_nan_p(e.low)
                                       : mpfr_total_order_p(e.low, odd) && mpfr_total_order_p(odd, e.high)),
                  "%s at %a, %a with %u bits: %g is not in [%g, %g]", text, variables[0], variables[1], bits,
                  mpfr_get_d(odd, MPFR_RNDN), mpfr_get_d(e.low, MPFR_RNDN), mpfr_get_d(e.high, MPFR_RNDN));
    }
}

Test(formula_enclosures, hold_the_true_value) {
    static const double inputs[] = {0,           -0.0,      1,   -1,  2,  0.5,  3,      -0.75,    0x1p-40,
                                    -0x1.8p-100, 1.0078125, 9.5, -20, 70, -130, 0x1p30, INFINITY, -INFINITY};
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    int trials = is_long_run() ? 40000 : 3000, compared = 0;
    mpfr_t values[64];
    cr_assert(arb_open(NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        mpfr_init2(values[i], PRECISION);
    for (int trial = 0; trial < trials; trial++) {
        g_autoptr(GString) text = g_string_new(NULL);
        append_random(text, random, 2 + trial % 3);
        g_autoptr(Formula) formula = formula_parse(text->str, operand_names, NULL, NULL);
        const double variables[] = {inputs[g_rand_int(random) % G_N_ELEMENTS(inputs)],
                                    inputs[trial % G_N_ELEMENTS(inputs)]};
        if (!work_out(formula, variables, values))
            continue;
        expect_enclosed(text->str, formula, variables, values[formula->step_count - 1]);
        compared++;
    }
    cr_expect_gt(compared, trials / 2);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        mpfr_clear(values[i]);
    mpfr_free_cache();
}
