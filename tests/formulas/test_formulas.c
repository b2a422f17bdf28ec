// Formulas as users meet them: through each door, and with each thing that a run offers.
#include "include/conform.h"
#include "operations/formula/arb.h"
#include "tests/program.h"
#include <dlfcn.h>

TestSuite(formulas, .init = enter_scratch, .fini = leave_scratch);

#define BF16 "--device cpu --format bf16 " SUBJECTS_H
#define FAULTS "--device cpu --quick --suite '" SOURCE_ROOT "/tests/formulas/faults.yaml' "

Test(formulas, faults_that_shipped_are_caught_and_right_subjects_pass) {
    sweep(FAULTS "--subject '*quantiser*'");
    expect_statuses_as_named();
    expect_in(last.out, "gave 0x80 (-128), want 0x7f (127)");
    const char *const witnesses[][3] = {{"epsilon underflows", "0 0", "nan_invented"},
                                        {"quantiser wraps", "0x57fa", "want 0x7f"},
                                        {"quantiser wraps", "0xd800", "want 0x81"},
                                        {"zero point wraps", "3 0 1", "got 0xca00"}};
    for (size_t i = 0; i < G_N_ELEMENTS(witnesses); i++) {
        conform("explain --device cpu --suite '" SOURCE_ROOT
                "/tests/formulas/faults.yaml' --subject 'wrong %s' %s",
                witnesses[i][0], witnesses[i][1]);
        expect_status(1);
        expect_in(last.out, witnesses[i][2]);
    }
}

Test(formulas, faults_with_several_operands_are_found_unaided) {
    only_in_long_run();
    sweep(FAULTS "--subject '*epsilon*,*zero point*'");
    expect_statuses_as_named();
    expect_in(last.out, "rounding every step to f16");
}

Test(formulas, diagnosis_names_the_usual_causes) {
    const char *const cases[][4] = {
        {"--op sigmoid", "[64,1000]", "to_bf(expf(bf(a)) / (1 + expf(bf(a))))",
         "exp(a) / (1 + exp(a)) with early overflow in f32 on all"},
        {"--formula 'log(1 + exp(a))'", "[64,1000]", "to_bf(logf(1 + expf(bf(a))))",
         "behaves as early overflow in f32 on all"},
        {"--op gelu", "[-16,-1]", "to_bf(0.5f * bf(a) * (1 + erff(bf(a) * 0.70710678f)))",
         "with cancellation in f32"},
        {"--op expm1", "[1e-9,1e-6]", "to_bf(expf(bf(a)) - 1)", "exp(a) - 1 with cancellation in f32 on all"},
        {"--op gelu", "[-8,-1]",
         "to_bf(bf(a) / (1 + exp(-1.5957691216057308 * bf(a) * (1 + 0.044715 * bf(a) * bf(a)))))",
         "behaves as gelu_tanh(a) on all"},
        {"--formula '2 * gelu_tanh(a)'", "[-8,-1]", "to_bf(bf(a) * erfc(-bf(a) / sqrt(2)))",
         "behaves as 2 * gelu(a) on all"},
        {"--op silu", "[1,8]", "to_bf(bf(a) / bf(to_bf(1 + bf(to_bf(expf(-bf(a)))))))",
         "behaves as rounding every step to bf16 on all"},
        {"--formula '0.3 * a * sigmoid(a)'", "[1,8]",
         "to_bf(bf(to_bf(0.3 * bf(a))) * bf(to_bf(1 / (1 + exp(-bf(a))))))",
         "behaves as rounding the result of every call and operator to bf16 on all"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        conform(BF16 "%s --domain 'a=%s' --expr '%s'", cases[i][0], cases[i][1], cases[i][2]);
        expect_status(1);
        expect_in(last.out, cases[i][3]);
    }
}

// The identity holds on each of the 123 positive finite codes, and can be proven only at 1.
#define OPEN_TIES "--device cpu --format e5m2 --formula 'exp(log(a))' --round rz --domain 'a=[1e-9,60000]' "

Test(formulas, undecided_results_are_counted_everywhere) {
    sweep(OPEN_TIES "--expr a");
    expect_status(0);
    expect_in(last.out, "122 within-ulp (122 of them undecided)");
    cr_expect_eq(number(only_subject(), "exact"), 1);
    cr_expect_eq(number(only_subject(), "undecided"), 122);
    g_autofree char *csv = file_text("out/results.csv");
    g_autofree char *page = file_text("out/report.html");
    expect_in(csv, ",122,exp(log(a)),");
    expect_in(page, "122 of them undecided");
    sweep(OPEN_TIES "--expr 'a + (a == 0x44)'");
    expect_status(1);
    cr_expect_eq(number(only_subject(), "failing"), 1);
    conform("gen --format e5m2 --formula 'exp(log(a))' --round rz --answers");
    expect_in(last.out, "\n44 44\n");
    expect_in(last.err, "122 answers are undecided");
    conform("explain --format e5m2 --formula 'exp(log(a))' --round rz 3 --got 3");
    expect_in(last.out, "true between 2.9999");
    expect_in(last.out, "undecided: ");
}

#define SCALED BF16 "--formula 'k * a' --expr 'chop_bf(3 * bf(a))' "

Test(formulas, a_run_has_shards_waivers_a_baseline_and_a_reproducer) {
    sweep(SCALED "--param k=3");
    expect_status(1);
    expect_text(only_subject(), "op", "formula");
    expect_text(only_subject(), "formula", "k * a");
    expect_text(only_subject(), "params", "k=3");
    expect_in(last.out, "rounding toward zero");
    g_autofree char *whole = verdict_text(only_subject());
    conform(SCALED "--param k=3 --shard 0/2 --out first");
    conform(SCALED "--param k=6/2 --shard 1/2 --out other");
    conform("merge first other");
    expect_status(2);
    conform(SCALED "--param k=3 --shard 1/2 --out second");
    conform("repro out '*'");
    expect_status(0);
    conform("diff out out");
    expect_status(0);
    conform("merge first second --out merged");
    json_auto_t *record = json_load_file("merged/run.json", 0, NULL);
    g_autofree char *merged = verdict_text(json_array_get(json_object_get(record, "subjects"), 0));
    cr_expect_str_eq(merged, whole);
    put_file("w.yaml", "[{subject: 'chop_bf**', op: formula, reason: it truncates, ticket: T-1}]");
    conform(SCALED "--param k=3 --waivers w.yaml");
    expect_status(0);
    conform(SCALED "--param k=3.001 --baseline out");
    expect_in(last.out, "params k=3.001");
}

Test(formulas, a_suite_hands_down_formulas_and_parameters) {
    put_file("s.yaml", "{language: c, format: e5m2, formula: 'k * a', params: {k: -1}, any_zero: true,\n"
                       " formats: {short5: {exponent_bits: 5, fraction_bits: 2}}, subjects: [\n"
                       " {name: right negation, code: a ^ 0x80},\n"
                       " {name: wrong parameter, params: k=1, code: a ^ 0x80},\n"
                       " {name: right format in a formula, formula: 'short5(k * a)', code: a ^ 0x80},\n"
                       " {name: right leak, op: leaky_relu, params: [negative_slope=1], code: a},\n"
                       " {name: wrong leak, op: leaky_relu, params: {}, code: a}]}");
    sweep("--device cpu --suite s.yaml");
    expect_status(1);
    expect_statuses_as_named();
    expect_text(subject_named("wrong leak"), "params", "negative_slope=0.01");
    conform("report out");
    expect_status(0);
    put_file("s.yaml", "{language: c, format: e5m2,\n subjects: [{code: a,\n formula: 'exp(a'}]}");
    conform("--device cpu --suite s.yaml");
    expect_status(2);
    expect_in(last.err, "s.yaml:3");
}

static int identity(void *context, struct conform_batch *batch) {
    (void)context;
    memcpy(batch->out, batch->a, batch->n);
    return 0;
}

Test(formulas, the_library_takes_them) {
    const struct {
        const char *op, *options;
        enum conform_status status;
        uint64_t undecided;
    } cases[] = {{"formula", "formula k * a + m; params k=1, m=-0", CONFORM_PASS},
                 {"formula", "params k=2; formula k * a", CONFORM_FAIL},
                 {"formula", "formula a > 0 ? exp(log(a)) : a; round ru", CONFORM_PASS, 122},
                 {"leaky_relu", "params negative_slope=1", CONFORM_PASS},
                 {"formula", "", CONFORM_BAD_INPUT},
                 {"exp", "formula a", CONFORM_BAD_INPUT}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        conform_record *record = conform_check(cases[i].op, "e5m2", cases[i].options, "same", identity, NULL);
        cr_expect_eq(conform_status_of(record), cases[i].status, "%s", conform_text(record, "summary"));
        cr_expect_eq(conform_count(record, "undecided"), cases[i].undecided);
        conform_free(record);
    }
}

Test(formulas, bad_ones_are_refused) {
    static const char *const cases[][2] = {
        {"--format bf16 --formula 'a * sigmod(a)' --expr a", "  a * sigmod(a)\n      ^"},
        {"--format bf16 --formula a", "--formula goes with --expr"},
        {"--format bf16 --formula a --op exp --expr a", "leave out 'exp'"},
        {"--format bf16 --op 'exp(a)' --expr a", "goes in --formula"},
        {"--format bf16 --op geluu --expr a", "did you mean 'gelu'?"},
        {"--format bf16 --op exp --param k=1 --expr a", "exp has no parameters"},
        {"--format bf16 --op elu --param alfa=1 --expr a", "did you mean 'alpha'?"},
        {"--format bf16 --op elu --param alpha=1 --param alpha=2 --expr a", "given twice"},
        {"--format bf16 --op elu --param alpha=a --expr a", "'a' is not a constant"},
        {"--format i8 --from f16 --formula 'a / 2' --expr a", "may give a fraction"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
}

// An empty file of the library's name is found first, and does not load.
Test(formulas, only_they_need_arb) {
    sweep("--device cpu --format e5m2 --formula a --expr a");
    cr_assert(arb_open(NULL));
    Dl_info library;
    cr_assert(dladdr((void *)arb.arb_exp, &library));
    g_autofree char *name = g_path_get_basename(library.dli_fname);
    put_file(name, "");
    g_setenv("LD_LIBRARY_PATH", ".", true);
    conform("report out");
    expect_status(0);
    conform(BF16 "--op expm1 --domain 'a=[1e-9,1e-6]' --expr 'to_bf(expf(bf(a)) - 1)'");
    expect_status(1);
    conform(
        BF16
        "--op pow --domain 'a=[1.25,1.3125]' --expr 'to_bf(powf(bf(a), bf(b))) + 2 * (b == 0x4040)' --ulp 1");
    expect_in(last.out, "all 589,824 inputs with a=[1.25,1.3125]: 9 failing");
    conform("--device cpu --format e5m2 --formula a --expr a");
    expect_status(3);
    expect_in(last.out, "install libflint");
    conform("explain --format bf16 --op gelu 1");
    expect_status(3);
    expect_in(last.err, "install libflint");
}
