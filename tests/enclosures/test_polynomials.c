// The polynomials alone, with nothing to fall back on, against the reference.
#include "checks/formula/truth.h"
#include "checks/oracle.h"
#include "checks/runs/encloser.h"
#include "tests/enclosures/functions.h"
#include <float.h>
#include <math.h>

static void *no_scratch(const struct encloser *encloser) {
    (void)encloser;
    return NULL;
}

static void know_nothing(const struct encloser *encloser, void *scratch, const struct block *block,
                         bool counted, struct true_values *values) {
    (void)encloser, (void)scratch, (void)block, (void)counted;
    values->ends.low[0] = -INFINITY;
    values->ends.high[0] = INFINITY;
    values->uniform = true;
}

static void keep(struct encloser *encloser) {
    (void)encloser;
}

struct rig {
    struct true_values values;
    struct block block;
    struct check check;
    struct encloser *encloser;
    void *scratch;
};

static struct rig *rig_new(struct check check) {
    static struct encloser nothing = {
        .scratch_new = no_scratch, .scratch_free = g_free, .enclose = know_nothing, .free = keep};
    struct rig *r = g_aligned_alloc0(1, sizeof *r, _Alignof(struct rig));
    r->check = check;
    r->encloser = run_encloser_new(&check, polynomial_enclose_plain, &nothing);
    r->scratch = r->encloser->scratch_new(r->encloser);
    return r;
}

static void rig_free(struct rig *r) {
    r->encloser->scratch_free(r->scratch);
    r->encloser->free(r->encloser);
    g_aligned_free(r);
}

static void enclose_block_of(struct rig *r, uint32_t code) {
    r->block.a.u32[0] = code / BLOCK * BLOCK;
    r->values.uniform = false;
    r->encloser->enclose(r->encloser, r->scratch, &r->block, true, &r->values);
    spread_uniform(&r->values);
}

// The reference's ends are rounded to odd, so they are on the true value's side of every binary64 number.
static bool holds_truth(const struct rig *r, uint32_t code) {
    double low = r->values.ends.low[code % BLOCK], high = r->values.ends.high[code % BLOCK];
    struct operands x = operands_of(code, 0, 0);
    MPFR_DECL_INIT(value, 64);
    mpfr_srcptr least = value, most = value;
    struct enclosure e;
    if (r->check.op->formula) {
        truth_enclose_tightly(&r->check, x, &e);
        least = e.low;
        most = e.high;
    } else {
        struct real truth = oracle_value(&r->check, x);
        truth.exponent = CLAMP(truth.exponent, -2000, 2000);
        oracle_set(value, truth);
    }
    if (isnan(low) || mpfr_nan_p(least))
        return isnan(low) && isnan(high) && mpfr_nan_p(least);
    if (low == high)
        return !mpfr_cmp_d(least, low) && !mpfr_cmp_d(most, high) && !mpfr_signbit(least) == !signbit(low);
    return mpfr_cmp_d(most, low) > 0 && mpfr_cmp_d(least, high) < 0;
}

static bool is_tight(const struct rig *r, uint32_t lane) {
    double low = r->values.ends.low[lane], high = r->values.ends.high[lane];
    return !(high - low > fabs(low) * 0x1p-44) || (low >= -0x1p-180 && high <= 0x1p-180) || low >= 0x1p130 ||
           high <= -0x1p130;
}

// Returns the percentage of the binades tried in which the enclosures were tight.
static uint32_t try_binades(struct check check, const char *name) {
    uint32_t tight = 0, tried = 0, seed = g_str_hash(name), stride = is_long_run() ? 1 : 23;
    struct rig *r = rig_new(check);
    for (uint32_t binade = 0; binade < 512; binade++) {
        bool moderate = binade % 256 - 124 < 12 && (is_long_run() || (binade + seed) % 3 == 0);
        if ((binade + seed) % stride && !moderate)
            continue;
        uint32_t first = stretch_in_binade(binade, BLOCK, seed);
        const uint32_t lanes[] = {0, seeded_word(seed, first) % BLOCK, BLOCK - 1};
        enclose_block_of(r, first);
        tried++;
        tight += is_tight(r, lanes[1]);
        for (size_t i = 0; i < G_N_ELEMENTS(lanes) &&
                           !(r->values.ends.low[0] < -DBL_MAX && r->values.ends.high[0] > DBL_MAX);
             i++)
            cr_assert(holds_truth(r, first + lanes[i]), "%s of 0x%08x is not in (%a, %a)", name,
                      first + lanes[i], r->values.ends.low[lanes[i]], r->values.ends.high[lanes[i]]);
    }
    rig_free(r);
    return 100 * tight / tried;
}

Test(polynomials, hold_each_smooth_function_nearly_everywhere) {
    static const char *const names[] = {"sqrt",
                                        "rsqrt",
                                        "rcp",
                                        "cbrt",
                                        "exp",
                                        "exp2",
                                        "exp10",
                                        "expm1",
                                        "log",
                                        "log2",
                                        "log10",
                                        "log1p",
                                        "asin",
                                        "acos",
                                        "atan",
                                        "sinh",
                                        "cosh",
                                        "tanh",
                                        "asinh",
                                        "acosh",
                                        "atanh",
                                        "erf",
                                        "erfc",
                                        "erfinv",
                                        "sigmoid",
                                        "silu",
                                        "gelu",
                                        "mish",
                                        "elu",
                                        "relu6",
                                        "softplus",
                                        "gelu_tanh",
                                        "logsigmoid",
                                        "softsign",
                                        "hardswish",
                                        "tanhshrink",
                                        "sign",
                                        "logit",
                                        "inc",
                                        "leaky_relu",
                                        "pow(a, 3)",
                                        "pow(a, 0.3)",
                                        "pow(1.5, a)",
                                        "hypot(a, 3)",
                                        "atan2(a, -2)",
                                        "a * (1 + erf(a / sqrt(2))) / 2",
                                        "(exp(a) - 1) / a",
                                        "a * a * exp(-a * a)"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        cr_expect_geq(try_binades(function_check(names[i], "f32", "f32"), names[i]), 90, "%s", names[i]);
}

// These have stretches where a run holds many periods, poles or steps.
Test(polynomials, hold_other_functions_for_small_operands) {
    static const char *const names[] = {"sin",          "cos",          "tan",       "tgamma",
                                        "lgamma",       "floor",        "round",     "fmod(a, 0.3)",
                                        "exp(bf16(a))", "a - trunc(a)", "sin(a) / a"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        cr_expect_geq(try_binades(function_check(names[i], "f32", "f32"), names[i]), 40, "%s", names[i]);
}

Test(polynomials, take_integer_operands) {
    cr_expect_geq(try_binades(function_check("log(a)", "f32", "u32"), "log"), 90);
    cr_expect_geq(try_binades(function_check("a / 255", "f32", "i32"), "a / 255"), 90);
}

// Each must have an enclosure there, unless it is a trap, which may have none.
Test(polynomials, hold_special_values_steps_and_a_side_that_changes) {
    static const struct {
        const char *formula;
        float operand;
        bool is_trap;
    } cases[] = {{"a * inf + inf", 3},
                 {"a * inf + -inf", 3},
                 {"a * -0 + a * -0", 3},
                 {"a * 0 + a * -0", 3},
                 {"floor(a)", 5.5f},
                 {"rint(a / 100)", -1.5f},
                 {"rint(exp(-a))", 0x1p20f},
                 {"trunc(-exp(-a))", 0x1p20f},
                 {"floor(-exp(-a))", 0x1p20f, true},
                 {"ceil(exp(-a))", 0x1p20f, true},
                 {"a + 2^-70 * (a - 1.999)", 1.9995f, true},
                 {"a + 2^-70 * (a - 1.001)", 1.0005f, true},
                 {"a + 2^-70 * exp(a) * (a - 1.99)", 1.9995f, true}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct rig *r = rig_new(function_check(cases[i].formula, "f32", "f32"));
        uint32_t code = f32_bits(cases[i].operand);
        enclose_block_of(r, code);
        bool says_nothing = r->values.ends.low[0] < -DBL_MAX && r->values.ends.high[0] > DBL_MAX;
        cr_expect(says_nothing ? cases[i].is_trap : holds_truth(r, code), "%s is not in (%a, %a)",
                  cases[i].formula, r->values.ends.low[code % BLOCK], r->values.ends.high[code % BLOCK]);
        rig_free(r);
    }
}

// Pieces that are tiny, huge, exact or stepped somewhere, so that a formula of them meets each kind of model.
static void draw_formula(GString *text, GRand *random, int depth) {
    static const char *const leaves[] = {"a", "a",   "-a", "exp(a)", "exp(-a)", "exp(-a * a)", "1",
                                         "3", "0.1", "0",  "inf",    "pi",      "erfc(a)",     "(a - 1)"};
    static const char *const forms[][3] = {{"(", " + ", ")"},
                                           {"(", " - ", ")"},
                                           {"(", " * ", ")"},
                                           {"(", " / ", ")"},
                                           {"(", " + ", ")"},
                                           {"(", " * ", ")"},
                                           {"max(", ", ", ")"},
                                           {"min(", ", ", ")"},
                                           {"copysign(", ", ", ")"},
                                           {"(", " < ", ")"},
                                           {"(", " ? ", " : a)"},
                                           {"pow(", ", ", ")"},
                                           {"atan2(", ", ", ")"},
                                           {"hypot(", ", ", ")"},
                                           {"fmod(", ", ", ")"},
                                           {"log("},
                                           {"log1p("},
                                           {"expm1("},
                                           {"sqrt("},
                                           {"tanh("},
                                           {"erf("},
                                           {"atan("},
                                           {"asin("},
                                           {"atanh("},
                                           {"acosh("},
                                           {"cosh("},
                                           {"cbrt("},
                                           {"abs("},
                                           {"-("},
                                           {"floor("},
                                           {"ceil("},
                                           {"rint("},
                                           {"trunc("},
                                           {"f16("}};
    if (!depth || g_rand_int_range(random, 0, 5) == 0) {
        g_string_append(text, leaves[g_rand_int(random) % G_N_ELEMENTS(leaves)]);
        return;
    }
    const char *const *form = forms[g_rand_int(random) % (g_rand_boolean(random) ? 6 : G_N_ELEMENTS(forms))];
    draw_formula(g_string_append(text, form[0]), random, depth - 1);
    if (form[1])
        draw_formula(g_string_append(text, form[1]), random, depth - 1);
    g_string_append(text, form[1] ? form[2] : ")");
}

Test(polynomials, hold_the_values_of_random_formulas) {
    static const float operands[] = {0x1p-140f, 0x1p-60f, 0x1p-12f, 0.4f, 1,    1.3f,   5,
                                     17,        40,       130,      230,  1000, 0x1p30f};
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    uint32_t enclosed = 0, count = is_long_run() ? 10000 : SANITIZED ? 50 : 700;
    for (uint32_t round = 0; round < count; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        do
            draw_formula(g_string_truncate(text, 0), random, 2 + (int)round % 2);
        while (!g_regex_match_simple("\\ba\\b", text->str, 0, 0));
        struct check check = function_check(text->str, "f32", "f32");
        check.contract.round = round % 8 ? ROUND_EVEN : ROUND_DOWN;
        struct rig *r = rig_new(check);
        for (int k = 0; k < 4; k++) {
            uint32_t first =
                (f32_bits(operands[g_rand_int(random) % G_N_ELEMENTS(operands)]) | g_rand_int(random) << 31) /
                BLOCK * BLOCK;
            enclose_block_of(r, first);
            if (r->values.ends.low[0] < -DBL_MAX && r->values.ends.high[0] > DBL_MAX)
                continue;
            enclosed++;
            for (uint32_t lane = 0; lane < BLOCK; lane += BLOCK - 1) {
                struct enclosure e;
                truth_enclose_tightly(&check, operands_of(first + lane, 0, 0), &e);
                // A model may prove an identity that the reference can only enclose.
                double low = r->values.ends.low[lane];
                bool is_open = e.unknown || (mpfr_less_p(e.low, e.high) && mpfr_cmp_d(e.low, low) <= 0 &&
                                             mpfr_cmp_d(e.high, low) >= 0 && !isnan(low));
                cr_assert(is_open || holds_truth(r, first + lane), "%s of 0x%08x is not in (%a, %a)",
                          text->str, first + lane, r->values.ends.low[lane], r->values.ends.high[lane]);
            }
        }
        rig_free(r);
    }
    cr_expect_gt(enclosed, 3 * count);
}

// Each side follows from the function's series or its limit.
Test(polynomials, prove_the_side_of_a_line_that_a_function_hugs) {
    static const struct {
        const char *name;
        double operand, line;
        int side;
    } cases[] = {
        {"sin", 0x1.8p-100f, 0x1.8p-100, -1},
        {"sin", -0x1p-130f, -0x1p-130, 1},
        {"exp", 0x1.4p-57f, 1, 1},
        {"cos", 0x1p-60f, 1, -1},
        {"tanh", 50, 1, -1},
        {"tanh", -0x1p100f, -1, 1},
        {"erf", 12, 1, -1},
        {"gelu", 0x1.00002p-126f, 0x1.00002p-127, 1},
        {"gelu", 17, 17, -1},
        {"gelu_tanh", 12, 12, -1},
        {"silu", 0x1p90f, 0x1p90, -1},
        {"mish", 0x1.4p-80f, 0x1.8p-81, 1},
        {"log(1 + exp(a))", 0x1p100f, 0x1p100, 1},
        {"(exp(a) - exp(-a)) / (exp(a) + exp(-a))", 0x1p70f, 1, -1},
        {"leaky_relu", -25, -0.25, 0},
        {"hardsigmoid", 1.5f, 0.75, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct rig *r = rig_new(function_check(cases[i].name, "f32", "f32"));
        uint32_t code = f32_bits((float)cases[i].operand);
        enclose_block_of(r, code);
        double low = r->values.ends.low[code % BLOCK], high = r->values.ends.high[code % BLOCK];
        cr_expect((low == cases[i].line) == (cases[i].side >= 0) &&
                      (high == cases[i].line) == (cases[i].side <= 0),
                  "%s of %a is in (%a, %a)", cases[i].name, cases[i].operand, low, high);
        rig_free(r);
    }
}

Test(polynomials, give_up_on_a_run_that_holds_a_kink_or_a_pole) {
    static const char *const names[] = {"abs(a - 1.3)",    "1 / (a - 1.3)",       "a < 1.3 ? a : 2 * a",
                                        "floor(a + 0.7)",  "sqrt(a - 1.3)",       "max(a, 1.3)",
                                        "tgamma(a - 2.3)", "copysign(a, a - 1.3)"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        struct rig *r = rig_new(function_check(names[i], "f32", "f32"));
        enclose_block_of(r, f32_bits(1.3f));
        cr_expect(r->values.ends.low[0] == -INFINITY && r->values.ends.high[0] == INFINITY, "%s", names[i]);
        for (int side = -1; side < 2; side += 2) {
            uint32_t code = f32_bits(1.3f + 0.1f * (float)side);
            enclose_block_of(r, code);
            cr_expect(is_tight(r, code % BLOCK) && holds_truth(r, code), "%s beside it", names[i]);
        }
        rig_free(r);
    }
}
