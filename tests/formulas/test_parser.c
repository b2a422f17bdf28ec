#include "operations/formula/builtin.h"
#include "operations/formula/defined.h"
#include "operations/formula/parse.h"
#include "tests/program.h"

static struct formula *parsed(const char *text, const char *params) {
    g_autoptr(GError) error = NULL;
    struct formula *formula = formula_parse(text, operand_names, params, &error);
    cr_assert(formula, "%s: %s", text, error ? error->message : "");
    return formula;
}

// With every bracket, so that two orders of the same steps print alike.
static void print_step(GString *out, const struct formula *formula, const struct formula_step *step) {
    char number[64] = "";
    if (step->kind == STEP_NUMBER)
        gmp_snprintf(number, sizeof number, "%Qd", step->number);
    g_string_append_printf(out, "%d:%u:%u:%s(", step->kind, step->variable, step->true_for, number);
    for (uint32_t i = 0; i < step->operand_count; i++)
        print_step(out, formula, &formula->steps[step->operands[i]]);
    g_string_append_c(out, ')');
}

static char *tree_of(const char *text, const char *params) {
    g_autoptr(Formula) formula = parsed(text, params);
    GString *out = g_string_new(NULL);
    print_step(out, formula, formula_result(formula));
    return g_string_free(out, false);
}

Test(formula_parser, reads_text_as_c_and_mathematics_do) {
    const char *const alike[][3] = {
        {"a + b * c", "add(a, mul(b, c))"},
        {"a - b - c", "sub(sub(a, b), c)"},
        {"a / b * c", "mul(div(a, b), c)"},
        {"-a^2", "neg(pow(a, 2))"},
        {"a ** b ** c", "pow(a, pow(b, c))"},
        {"a < b == b < c", "eq(lt(a, b), lt(b, c))"},
        {"a != b", "neu(a, b)"},
        {"a || b && c", "a ? 1 : nonzero(b ? nonzero(c) : 0)"},
        {"a ? b : b ? c : 1", "a ? b : (b ? c : 1)"},
        {"\tEXP( A )\r\n", "exp(a)"},
        {"fma(a, b, c)", "a * b + c"},
        {"elu(a, 2)", "a > 0 ? a : 2 * expm1(a)"},
        {"elu(a)", "elu(a, 1 / 3)", "alpha=1/3"},
        {"k * a + m", "max(1, 2) * a + -3", "k = max(1, 2), M=-3;"},
        {"selu(a) * alpha", "selu(a) * 5", "alpha=5"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(alike); i++) {
        g_autofree char *first = tree_of(alike[i][0], alike[i][2]), *second = tree_of(alike[i][1], NULL);
        cr_expect_str_eq(first, second, "%s", alike[i][0]);
    }
}

Test(formula_parser, keeps_numbers_exact) {
    const char *const numbers[][2] = {{"0.1", "1/10"},      {"1e-8", "1/100000000"}, {".5E+2", "50"},
                                      {"0x1.8p-3", "3/16"}, {"0x1e", "30"},          {"010", "10"},
                                      {"2^-8", "1/256"},    {"-(1/3 + 1)", "-4/3"},  {"(4/9)^-0.5", "3/2"}};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        g_autoptr(Formula) formula = parsed(numbers[i][0], NULL);
        cr_assert(formula->step_count == 1 && formula->steps->kind == STEP_NUMBER, "%s", numbers[i][0]);
        char text[64];
        gmp_snprintf(text, sizeof text, "%Qd", formula->steps->number);
        cr_expect_str_eq(text, numbers[i][1]);
    }
}

Test(formula_parser, shares_what_is_repeated) {
    g_autoptr(Formula) formula = parsed("exp(b) / (1 + exp(b))", NULL);
    cr_expect_eq(formula->step_count, 5);
    cr_expect_eq(formula_result(formula)->depends_on, 2);
}

static void expect_refusal(const char *text, const char *params, const char *message) {
    g_autoptr(GError) error = NULL;
    cr_assert_null(formula_parse(text, operand_names, params, &error), "%s", text);
    cr_expect(strstr(error->message, message), "%s: %s", text, error->message);
}

Test(formula_parser, points_at_a_mistake) {
    const char *const mistakes[][3] = {
        {"a * sigmod(a)", "did you mean 'sigmoid'?\n  a * sigmod(a)\n      ^"},
        {"(a + 1", "expected an operator or ')'\n  (a + 1\n        ^"},
        {"", "ends early"},
        {"x * 2", "The operands are a, b and c"},
        {"0.5f * a", "f32(0.5)"},
        {"2a", "needs '*'"},
        {"0 < a < 1", "do not chain"},
        {"a % 2", "fmod"},
        {"a \xe2\x88\x92 1", "not ASCII"},
        {"pow(a)", "takes 2 arguments, not 1"},
        {"sum(a)", "unknown function"},
        {"1e99999999999999999999", "more than 4096 bits"},
        {"softplus(a)", "did you mean 'beta'?", "bta=2"},
        {"a", "no parameters", "k=2"},
        {"k", "'k' is not a constant", "k=k"},
        {"k", "given twice", "k=1 K=2"},
        {"a", "has a meaning already", "a=1"},
        {"k", "NAME=VALUE", "k"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++)
        expect_refusal(mistakes[i][0], mistakes[i][2], mistakes[i][1]);
}

Test(formula_parser, has_limits) {
    g_autofree char *open = g_strnfill(FORMULA_MOST_DEPTH, '('), *close = g_strnfill(FORMULA_MOST_DEPTH, ')');
    g_autofree char *deepest = g_strconcat(open, "a", close, NULL), *deeper = g_strconcat("-", deepest, NULL);
    formula_free(parsed(deepest, NULL));
    expect_refusal(deeper, NULL, "nests at most 64");
    g_autoptr(GString) sum = g_string_new("a");
    for (int i = 1; i < FORMULA_MOST_STEPS; i++)
        g_string_append(sum, "+a");
    formula_free(parsed(sum->str, NULL));
    expect_refusal(g_string_append(sum, "+a")->str, NULL, "at most 256 steps");
    g_autofree char *long_text = g_strnfill(FORMULA_MOST_CHARACTERS + 1, '1');
    expect_refusal(long_text, NULL, "at most 2000 characters");
}

Test(formula_parser, every_operation_on_values_has_a_formula) {
    const struct format *bf16 = format_find("bf16");
    for (const struct operation *op = operations; op->name; op++) {
        bool has_one = !op->prototype && op->kind != OPERATION_BITCAST && op->kind != OPERATION_COMPLEX;
        cr_expect_eq(operation_formula(op, bf16) != NULL, has_one, "%s", op->name);
    }
    for (const struct builtin *builtin = builtin_formulas(); builtin->name; builtin++) {
        const struct operation *op = operation_find_builtin(builtin->name);
        cr_assert(op, "%s", builtin->name);
        cr_expect_eq(formula_result(operation_formula(op, bf16))->depends_on, (1u << op->arity) - 1, "%s",
                     op->name);
    }
}

Test(formula_parser, makes_an_operation_once) {
    const struct operation *elu = operation_find_builtin("ELU");
    cr_expect_eq(operation_with_params(elu, "alpha = 1", NULL), elu);
    cr_expect_str_eq(operation_with_params(elu, "alpha=2", NULL)->params, "alpha=2");
    cr_expect_eq(operation_from_formula("k * a + m", "m=1,k=2", NULL),
                 operation_from_formula("k * a + m\n", "k=2 m=1", NULL));
    cr_expect_eq(operation_arity(operation_from_formula("c", NULL, NULL)), 3);
    cr_expect_eq(operation_arity(operation_from_formula("pi", NULL, NULL)), 1);
}
