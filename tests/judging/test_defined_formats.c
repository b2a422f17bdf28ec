// Formats that users define, from each door. tests/python holds their values against gfloat.
#include "checks/format_definition.h"
#include "checks/oracle.h"
#include "checks/screen/table.h"
#include "include/conform.h"
#include "tests/program.h"

TestSuite(defined_formats, .init = enter_scratch, .fini = leave_scratch);

// With a bias of 15, `top` is the upper half of f16.
static void put_suite(int bias) {
    g_autofree char *text = g_strdup_printf(
        "formats:\n  Top: {exponent_bits: 5, fraction_bits: 2, bias: %d}\n  int3: {integer_bits: 3}\n"
        "flags: -O0\nsubjects:\n"
        "  - {name: wrong chop, op: convert, from: f16, format: top, round: rz, code: a >> 8}\n"
        "  - {name: right widen, op: convert, from: top, format: f16, code: a << 8}\n"
        "  - {name: right rounded, formula: top(a), format: f16, domain: {a: [1, 2]}, code: '(a + 0x7f + (a >> 8 & 1)) & 0xff00'}\n"
        "  - {name: right small, op: convert, from: int3, format: f32, types: {f32: float}, code: '(int)(a ^ 4) - 4'}\n",
        bias);
    put_file("mine.yaml", text);
}

Test(defined_formats, a_record_opens_without_its_suite) {
    put_suite(15);
    sweep("--suite mine.yaml");
    expect_statuses_as_named();
    // Of each sign, the NaNs whose payload is all in the low byte.
    cr_expect_eq(failing_by(subject_named("wrong chop"), "nan_lost"), 2 * 255);
    for (int i = 0; i < 2; i++)
        conform("--suite mine.yaml --device cpu --format top --shard %d/2 --out part%d", i, i);
    put_suite(14);
    conform("--suite mine.yaml --device cpu --format top --shard 1/2 --out other");
    conform("--suite mine.yaml --device cpu --out out --resume");
    expect_status(2);
    expect_in(last.err, "format top");
    cr_assert(!remove("mine.yaml"));
    conform("merge part0 other");
    expect_in(last.err, "bias=14");
    put_file("waivers.yaml",
             "- {subject: wrong chop, format: top, cause: nan_lost, reason: known, ticket: T-1}\n");
    conform("merge part0 part1 --waivers waivers.yaml");
    expect_status(0);
    conform("diff part1 other");
    expect_in(last.out, "format top: exponent_bits=5 fraction_bits=2 bias=15");
    conform("repro out 'wrong chop' --format top --out again");
    spawn("sh -c 'cd again && cc *.c -o wrong && ./wrong'");
    expect_status(1);
}

Test(defined_formats, a_suite_lends_them_to_any_command) {
    put_file("only.yaml",
             "formats: {p4: {exponent_bits: 4, fraction_bits: 3, nan: minus_zero, infinity: true}}\n");
    conform("explain --suite only.yaml --op add --format p4 224 16");
    expect_in(last.out, "want 0x7f  inf");
    conform(
        "explain --op convert --from f32 --format 'u(exponent_bits=3, fraction_bits=0, signed=no, nan=none)' 5");
    expect_in(last.out, "want 0x5  4 ");
    conform("gen --suite only.yaml --op convert --from p4 --format f16 --answers");
    expect_in(last.out, "\n7E 5B00\n7F 7C00\n80 7FFF\n");
    put_file("cases.txt", last.out);
    sweep("verify --suite only.yaml --op convert --from p4 --format f16 cases.txt");
    expect_status(0);
    put_file(
        "user.yaml",
        "import: only.yaml\nsubjects: [{name: same, op: abs, format: p4, code: 'a == 0x80 ? a : a & 0x7f'}]\n");
    sweep("--suite user.yaml");
    expect_status(0);
    sweep(
        "--op convert --from f16 --format 'wide(exponent_bits=5 fraction_bits=7)' --round rz --domain a=finite --expr 'a >> 3'");
    expect_status(0);
    conform("--suite only.yaml --device cpu");
    expect_in(last.err, "has formats and no subjects");
}

static int widen_top(void *context, struct conform_batch *batch) {
    (void)context;
    for (size_t i = 0; i < batch->n; i++)
        ((uint16_t *)batch->out)[i] = (uint16_t)(((const uint8_t *)batch->a)[i] << 8);
    return 0;
}

Test(defined_formats, each_call_of_the_library_has_its_own) {
    static const struct {
        const char *options;
        enum conform_status status;
    } calls[] = {{"from top; formats top(exponent_bits=5 fraction_bits=2)", CONFORM_PASS},
                 {"from top(exponent_bits=5 fraction_bits=2 bias=14)", CONFORM_FAIL},
                 {"from top", CONFORM_BAD_INPUT},
                 {"from top; suite mine.yaml", CONFORM_PASS}};
    put_suite(15);
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        conform_record *record = conform_check("convert", "f16", calls[i].options, NULL, widen_top, NULL);
        cr_expect_eq(conform_status_of(record), calls[i].status, "%s", conform_text(record, "summary"));
        conform_free(record);
    }
}

#define DEFINING(text) "explain --op neg 1 --format '" text "'"

Test(defined_formats, an_impossible_one_is_refused_with_its_cause) {
    static const char *const cases[][2] = {
        {DEFINING("f(exponent_bits=8 fraction_bits=8)"), "too wide: it has 17 bits"},
        {DEFINING("f(exponent_bits=9 fraction_bits=2)"), "exponent is too wide"},
        {DEFINING("f(integer_bits=17)"), "too wide"},
        {DEFINING("f(exponent_bits=0 fraction_bits=3)"), "at least 1"},
        {DEFINING("f(exponent_bits=4)"), "needs exponent_bits and fraction_bits"},
        {DEFINING("f(exponent_bits=4 fraction_bits=0)"), "to tell NaN from infinity"},
        {DEFINING("f(exponent_bits=1 fraction_bits=2)"), "too few codes"},
        {DEFINING("f(exponent_bits=4 fraction_bits=3 infinity=false)"), "comes with infinities"},
        {DEFINING("f(exponent_bits=4 fraction_bits=3 nan=minus_zero signed=false)"), "needs a sign bit"},
        {DEFINING("f(exponent_bits=4 fraction_bits=3 zero=false)"), "a scale like e8m0"},
        {DEFINING("f(exponent_bits=4 fraction_bits=3 bias=148)"), "least number is beyond f32's range"},
        {DEFINING("f(exponent_bits=4 fraction_bits=3 bias=-114)"), "the bias is from -113 to 147"},
        {DEFINING("f(exponent_bits=4 fraction_bits=3 bias=1.5)"), "whole number"},
        {DEFINING("f(exponent=4 fraction_bits=3)"), "did you mean 'exponent_bits'"},
        {DEFINING("half(exponent_bits=4 fraction_bits=3)"), "built-in format f16"},
        {DEFINING("gelu(exponent_bits=4 fraction_bits=3)"), "another meaning"},
        {DEFINING("f(integer_bits=3)") " --from 'f(integer_bits=4)'", "defined already"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
}

// The table asks about each class's first member. Its last is the farthest from that.
Test(defined_formats, the_table_is_right_for_any_definition_or_declines_it) {
    static const char *const nans[] = {"ieee", "all_ones", "minus_zero", "none"};
    g_autoptr(GRand) random = g_rand_new_with_seed(15);
    int tabled = 0, declined = 0;
    while (tabled < (is_long_run() ? 400 : 20) || !declined) {
        FORMAT_SCOPE;
        g_autofree char *definition =
            g_strdup_printf("exponent_bits=%d fraction_bits=%d bias=%d nan=%s infinity=%s signed=%s",
                            g_rand_int_range(random, 1, 9), g_rand_int_range(random, 0, 6),
                            g_rand_int_range(random, g_rand_boolean(random) ? -125 : 125, 151),
                            nans[g_rand_int_range(random, 0, 4)], g_rand_boolean(random) ? "yes" : "no",
                            g_rand_boolean(random) ? "yes" : "no");
        struct check check = {
            operation_find("convert"), format_define("f", definition, NULL), format_find("f32"),
            .contract = {.round = (enum rounding)(tabled % ROUNDING_COUNT), .saturate = tabled % 5 == 0}};
        g_autofree struct table *table = check.format && check_is_tabled(&check) ? table_new(&check) : NULL;
        tabled += !!table;
        declined += check.format && !table;
        for (uint32_t i = 1; table && i < table->count; i += 2) {
            uint32_t input = ((i / 2 + 1) << table->shift) - 1;
            if (table->answers[i] != oracle_answer(&check, operands_of(input, 0, 0)))
                cr_assert_fail("%s, input %x", definition, input);
        }
    }
}
