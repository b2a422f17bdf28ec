// The reference for formulas, held against MPFR and against results that can be worked out by hand.
#include "checks/formula/truth.h"
#include "checks/judge.h"
#include "checks/oracle.h"
#include "checks/terms.h"
#include "operations/formula/defined.h"
#include "tests/program.h"
#include <math.h>

static struct check formula_check(const char *text, const char *format, enum rounding round) {
    g_autoptr(GError) error = NULL;
    const struct operation *op = operation_find_builtin(text);
    struct check check = {op ? op : operation_from_formula(text, NULL, &error), format_find(format),
                          .contract.round = round};
    cr_assert(check.op && oracle_open(&check, &error), "%s: %s", text, error->message);
    return check;
}

// Zeros, infinities, NaN, the ends of the range, small integers and halves, and then codes at random.
static uint64_t some_code(struct encoding e, uint32_t i, GRand *random) {
    const uint64_t one = one_code(e), binade = min_normal_code(e);
    const uint64_t sizes[] = {0,
                              infinity_code(e),
                              nan_code(e),
                              one,
                              one + binade,
                              one - binade,
                              one + binade * 3 / 2,
                              1,
                              largest_code(e),
                              one + 1,
                              one - 1,
                              one + 3 * binade,
                              one + 3 * binade + binade / 4,
                              binade};
    if (i < 2 * G_N_ELEMENTS(sizes))
        return sizes[i / 2] | (i % 2 ? sign_bit(e) : 0);
    uint64_t code = g_rand_int(random) & all_bits(e);
    return i % 2 ? code : (code & sign_bit(e)) | (one - 6 * binade + code % (14 * binade));
}

enum { LANDMARKS = 28 };

static void expect_as_mpfr(const struct operation *op, const char *format, enum rounding round,
                           GRand *random) {
    uint32_t arity = operation_arity(op), side = arity == 3 ? 8 : LANDMARKS;
    g_autofree char *call = g_strdup_printf("%s(%.*s)", op->name, 3 * (int)arity - 2, "a, b, c");
    struct check formula = formula_check(call, format, round), plain = formula;
    struct encoding e = formula.format->encoding;
    plain.op = op;
    plain.answer = ANSWER_NUMBER;
    plain.contract.any_nan_bits = true;
    uint32_t grid = arity == 1 ? side : arity == 2 ? side * side : side * side * side;
    for (uint32_t i = 0; i < grid + (is_long_run() ? 6000 : 60); i++) {
        struct operands x = operands_of(some_code(e, i < grid ? i % side : i, random),
                                        some_code(e, i < grid ? i / side % side : i + i / 2, random),
                                        some_code(e, i < grid ? i / side / side : i, random));
        uint64_t want = oracle_answer(&plain, x);
        cr_assert(!judge(&formula, x, want).verdict,
                  "%s %s %s of %jx %jx %jx: MPFR has %jx, and the formula %jx", call, format,
                  rounding_names[round], x.a, x.b, x.c, want, oracle_answer(&formula, x));
        if (is_nan(e, want) || is_nan(e, want ^ 1))
            continue;
        struct judgement theirs = judge(&plain, x, want ^ 1), ours = judge(&formula, x, want ^ 1);
        cr_assert(ours.verdict == theirs.verdict || operation_is_predicate(op),
                  "%s %s of %jx %jx: verdict %x, not %x", call, format, x.a, x.b, ours.verdict,
                  theirs.verdict);
        cr_assert(fabs(ours.error - theirs.error) <= 0x1p-30 || operation_is_predicate(op), "%s of %jx", call,
                  x.a);
    }
}

Test(formula_reference, agrees_with_mpfr_on_each_function) {
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    for (const struct operation *op = operations; op->name; op++) {
        if (!operation_formula(op, format_find("bf16")) || op->kind == OPERATION_INFINITY_SIGN)
            continue;
        expect_as_mpfr(op, "bf16", ROUND_DOWN, random);
        expect_as_mpfr(op, "f16", ROUND_EVEN, random);
        if (is_long_run() && !operation_is_predicate(op))
            expect_as_mpfr(op, "f32", ROUND_ODD, random);
    }
}

Test(formula_reference, sees_which_side_of_an_anchor_a_result_lies_on) {
    // In bf16, 0x7180 is 2^100 and 0x0d80 is 2^-100.
    const struct {
        const char *texts[4];
        uint64_t a, down, nearest, up;
    } cases[] = {
        {{"silu", "a / (1 + exp(-a))", "a * (exp(a) / (1 + exp(a)))", "mish"},
         0x7180,
         0x717f,
         0x7180,
         0x7180},
        {{"gelu", "0.5*a*(1+erf(a/sqrt(2)))", "gelu_tanh", "a*tanh(log(1+exp(a)))"},
         0x7180,
         0x717f,
         0x7180,
         0x7180},
        {{"silu", "0.5*a*(1+erf(a/sqrt(2)))", "0.5*a*(1+tanh(sqrt(2/pi)*(a+0.044715*a^3)))", "mish"},
         0xf180,
         0x8001,
         0x8000,
         0x8000},
        {{"silu", "gelu", "0.5*a*(1+erf(a/sqrt(2)))", "gelu_tanh"}, 0x0d80, 0x0d00, 0x0d00, 0x0d01},
        {{"silu", "a / (1 + exp(-a))", "gelu", "quick_gelu"}, 0x0001, 0, 1, 1},
        {{"sigmoid", "tanh(a)", "exp(a) / (exp(a) + 1)", "exp(-exp(-a))"}, 0x7180, 0x3f7f, 0x3f80, 0x3f80},
        {{"sigmoid", "(1 + tanh(a / 2)) / 2", "1 - 1 / (1 + exp(a))", "erfc(-a) / 2"},
         0x0d80,
         0x3f00,
         0x3f00,
         0x3f01},
        {{"(exp(a) - exp(-a)) / (exp(a) + exp(-a))", "(exp(2*a) - 1) / (exp(2*a) + 1)", "log(exp(a) - 1) / a",
          "exp(a) / (2 + (exp(a) + 1))"},
         0x7180,
         0x3f7f,
         0x3f80,
         0x3f80},
        {{"logsigmoid", "log(1 / (1 + exp(-a)))", "-log(1 + exp(-a))", "a * (exp(-a) + 1) / exp(-a)"},
         0xf180,
         0xf181,
         0xf180,
         0xf180},
        {{"tanh(a)", "sin(a)", "softsign", "log1p(a)"}, 0x0d80, 0x0d7f, 0x0d80, 0x0d80},
        {{"log(1 + exp(a))", "log1p(exp(a))", "hypot(a, 1)", "a + exp(-exp(a))"},
         0x7180,
         0x7180,
         0x7180,
         0x7181},
        {{"a / 3 * 3", "a * 0.1 * 10", "sqrt(a * a)", "a + sin(pi * 3)"}, 0x3f81, 0x3f81, 0x3f81, 0x3f81},
        {{"(exp(a) - 1 - a) / a^2", "(a + exp(700)) - exp(700) + 0.5", "(cosh(a) - 1) / a^2", "0.5 + a^40"},
         0x0d80,
         0x3f00,
         0x3f00,
         0x3f01},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        for (size_t k = 0; k < G_N_ELEMENTS(cases[i].texts); k++) {
            const uint64_t wants[] = {
                [ROUND_DOWN] = cases[i].down, [ROUND_EVEN] = cases[i].nearest, [ROUND_UP] = cases[i].up};
            for (enum rounding round = ROUND_EVEN; round <= ROUND_UP; round += round ? 1 : 2) {
                struct check check = formula_check(cases[i].texts[k], "bf16", round);
                struct judgement j = judge(&check, operands_of(cases[i].a, 0, 0), wants[round]);
                cr_expect(!j.verdict, "%s at %jx, %s: verdict %x, want %jx", cases[i].texts[k], cases[i].a,
                          rounding_names[round], j.verdict, j.want);
            }
        }
}

Test(formula_reference, never_calls_an_open_tie_exact) {
    const struct {
        const char *text;
        enum rounding round;
        uint64_t open[2], ruled_out[2];
    } cases[] = {
        {"exp(log(a))", ROUND_ZERO, {0x4040, 0x403f}, {0x4041, 0x403e}},
        {"exp(log(a))", ROUND_ODD, {0x4040, 0x4041}, {0x4042, 0x403e}},
        {"exp(log(a)) + 2^-7", ROUND_EVEN, {0x4040, 0x4041}, {0x4042, 0x403f}},
        {"exp(log(a)) - a", ROUND_EVEN, {0, 0x8000}, {1, 0x8001}},
        {"floor(exp(log(a)))", ROUND_EVEN, {0x4040, 0x4000}, {0x4080, 0x3f80}},
        {"exp(log(a)) < a ? 8 : 9", ROUND_EVEN, {0x4100, 0x4110}, {0x4120, 0x7fc0}},
    };
    struct operands three = operands_of(0x4040, 0, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        for (int k = 0; k < 2; k++) {
            struct check check = formula_check(cases[i].text, "bf16", cases[i].round);
            uint16_t open = judge(&check, three, cases[i].open[k]).verdict,
                     out = judge(&check, three, cases[i].ruled_out[k]).verdict;
            cr_expect(open & VERDICT_UNDECIDED && open & VERDICT_WITHIN && open & CAUSE_BITS, "%s: %x",
                      cases[i].text, open);
            cr_expect(out && !(out & ~CAUSE_BITS), "%s: %x", cases[i].text, out);
        }
    struct check nearest = formula_check("exp(log(a))", "bf16", ROUND_EVEN);
    cr_expect_eq(judge(&nearest, three, 0x4040).verdict, 0);
    // Both infinities round to NaN in e4m3, and yet nothing is known.
    struct check pole = formula_check("1 / (exp(log(a)) - a)", "e4m3", ROUND_EVEN);
    cr_expect(judge(&pole, operands_of(0x44, 0, 0), 0x7f).verdict & VERDICT_UNDECIDED);
}

// The true value is 3 or lies just beside it. If it is just above, the next code is a neighbour.
Test(formula_reference, gives_a_result_that_fails_whatever_the_truth_its_kindest_cause) {
    struct check positive = formula_check("exp(log(a))", "bf16", ROUND_ZERO),
                 negative = formula_check("-exp(log(a))", "bf16", ROUND_ZERO),
                 zero = formula_check("exp(log(a)) - a", "bf16", ROUND_ZERO);
    struct operands three = operands_of(0x4040, 0, 0);
    cr_expect_eq(judge(&positive, three, 0x4041).verdict, CAUSE_BIT(NEIGHBOUR));
    cr_expect_eq(oracle_answer(&positive, three), 0x4040);
    cr_expect_eq(oracle_answer(&negative, three), 0xc040);
    cr_expect_eq(oracle_value(&zero, three).class, REAL_ZERO);
}

// The limit is 1, and the next term of the series is -1 / (2a^2).
Test(formula_reference, knows_erfc_far_out) {
    struct check check = formula_check("(1 - sqrt(pi) * a * exp(a^2) * erfc(a)) * a^2", "bf16", ROUND_ZERO);
    for (uint64_t a = 0x4400; a < 0x5400; a += 0x80)
        cr_expect_eq(judge(&check, operands_of(a, 0, 0), 0x3eff).verdict, 0, "%jx", a);
}

Test(formula_reference, follows_ieee_754_step_by_step) {
    const struct {
        const char *text;
        uint64_t a, want;
    } cases[] = {
        {"a / (1 + exp(-a))", 0xff80, 0x7fc0},
        {"silu", 0xff80, 0x8000},
        {"1 / (a * 0)", 0xbf80, 0xff80},
        {"a - a", 0x7f80, 0x7fc0},
        {"a + -a", 0xbf80, 0},
        {"a ? 1 : 2", 0x7fc0, 0x3f80},
        {"a != a", 0x7fc0, 0x3f80},
        {"!a || 0", 0x8000, 0x3f80},
        {"f16(a)", 0x4780, 0x7f80},
        {"i8(a)", 0xc380, 0xc300},
        {"1 / i8(a)", 0xbe80, 0x7f80},
        {"bf16(a + 2^-8) - a", 0x3f80, 0},
        {"isinf(exp(exp(a)))", 0x7180, 0},
        {"nan_to_num", 0xff80, 0xff7f},
        {"cos(a * pi / 2)", 0xc040, 0},
        {"tan(pi * a)", 0x3fc0, 0xff80},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct check check = formula_check(cases[i].text, "bf16", ROUND_EVEN);
        cr_expect_eq(judge(&check, operands_of(cases[i].a, 0, 0), cases[i].want).verdict, 0, "%s",
                     cases[i].text);
    }
}

Test(formula_reference, lets_only_min_and_max_give_either_zero) {
    struct check relu = formula_check("relu", "bf16", ROUND_EVEN);
    cr_expect_eq(judge(&relu, operands_of(0x8000, 0, 0), 0x8000).verdict,
                 CAUSE_BIT(ZERO_SIGN) | VERDICT_WITHIN);
    cr_expect_eq(judge(&relu, operands_of(0xbf80, 0, 0), 0x8000).verdict, CAUSE_BIT(ZERO_SIGN));
    relu.contract.strict_order = true;
    cr_expect_eq(judge(&relu, operands_of(0x8000, 0, 0), 0x8000).verdict, CAUSE_BIT(ZERO_SIGN));
}

// The bound is exactly 1 and so is the error, but no precision shows that exp(log(3)) / 3 is not a little
// less.
Test(formula_reference, leaves_a_result_undecided_if_its_bound_cannot_be_told_from_its_error) {
    struct check check = formula_check("a", "bf16", ROUND_EVEN);
    struct operands three = operands_of(0x4040, 0, 0);
    cr_assert(check_set_terms(&check, "ulp exp(log(a)) / 3", NULL));
    cr_expect_eq(judge(&check, three, 0x4041).verdict, CAUSE_BIT(GROSS) | VERDICT_WITHIN | VERDICT_UNDECIDED);
    cr_expect_eq(judge(&check, three, 0x4042).verdict, CAUSE_BIT(GROSS));
}

Test(formula_reference, says_whether_it_has_decided_an_answer) {
    static const struct {
        const char *text, *format;
        bool decided;
        uint64_t answer; // where it is open, that for the value with the fewest bits
    } cases[] = {{"rint(a * a)", "i32", true, 9},
                 {"floor(exp(a * 99))", "i32", true, INT32_MAX},
                 {"floor(-exp(a * 99))", "i32", true, 0x80000000},
                 {"floor(exp(log(a)))", "i32", false, 2},
                 {"exp(log(a)) < a ? 3 : 4", "bf16", false, 0x4080},
                 {"exp(log(a))", "bf16", true, 0x4040}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct check check = formula_check(cases[i].text, cases[i].format, ROUND_EVEN);
        check.from = format_find("bf16");
        cr_expect_eq(truth_decides_answer(&check, operands_of(0x4040, 0, 0)), cases[i].decided, "%s",
                     cases[i].text);
        cr_expect_eq(oracle_answer(&check, operands_of(0x4040, 0, 0)), cases[i].answer, "%s", cases[i].text);
    }
}

// The true result is 3, so the error is exactly the bound. Every candidate has the same right answer.
Test(formula_reference, leaves_a_result_undecided_if_its_error_cannot_be_told_from_its_bound) {
    struct check check = formula_check("exp(log(a))", "bf16", ROUND_EVEN),
                 zero = formula_check("exp(log(a)) - a", "bf16", ROUND_EVEN);
    struct operands three = operands_of(0x4040, 0, 0);
    check.contract.ulp = 2;
    cr_expect(judge(&check, three, 0x4042).verdict & VERDICT_UNDECIDED);
    cr_expect(judge(&check, three, 0x403e).verdict & VERDICT_UNDECIDED);
    cr_expect_not(judge(&check, three, 0x4043).capped);
    MPFR_DECL_INIT(value, 64);
    truth_in_full(&zero, three, value);
    cr_expect(mpfr_zero_p(value));
}
