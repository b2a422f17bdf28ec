// The polynomials alone, with nothing to fall back on, against the reference.
#include "tests/enclosures/rig.h"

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
                 {"asin(a)", 1, true},
                 {"acos(a)", -1, true},
                 {"atanh(a)", 1, true},
                 {"acosh(a)", 1, true},
                 {"log1p(a)", -1, true},
                 {"erfinv(a)", 1, true},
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
