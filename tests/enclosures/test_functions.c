// Functions of a binary32 operand, through the program.
#include "formats/portable.h"
#include "tests/program.h"
#include <math.h>

TestSuite(functions, .init = enter_scratch, .fini = leave_scratch);

#define F32 "--device cpu --format f32 --typed "
#define EARLY_OVERFLOW F32 "--op exp --ulp 1 --expr 'a > 88 || (a > 70.5f && a < 71) ? INFINITY : expf(a)' "

// The record has nine digits.
static double worst_error(void) {
    return json_number_value(json_object_get(only_subject(), "max_ulp"));
}

static void expect_the_other_programs_worst(const char *name, const char *domain, const char *codes) {
    g_autofree char *command = g_strdup_printf("./worst_error %s %s", name, codes);
    spawn(command);
    expect_status(0);
    double other = g_ascii_strtod(last.out, NULL);
    sweep(F32 "--op %s --expr '%sf(a)' --ulp 4 %s", name, name, domain);
    expect_status(0);
    expect_text(only_subject(), "coverage", "exhaustive");
    cr_expect(other > 0.5 && fabs(worst_error() / other - 1) < 1e-8, "%s: %.17g, not %.17g", name,
              worst_error(), other);
}

#define BUILD_OTHER_PROGRAM                                                                                  \
    "cc -O2 -fno-builtin '" SOURCE_ROOT "/tests/enclosures/worst_error.c' -lmpfr -lm -o worst_error"

// Both functions are odd, so the negative inputs add nothing.
Test(functions, worst_errors_in_a_stretch_are_those_of_a_separate_program) {
    spawn(BUILD_OTHER_PROGRAM);
    expect_status(0);
    expect_the_other_programs_worst("sin", "--domain 'a=[3,0x1.9ffffep1]'", "0x40400000 0x404fffff");
    expect_the_other_programs_worst("tanh", "--domain 'a=[0.25,0x1.1ffffep-2]'", "0x3e800000 0x3e8fffff");
}

Test(functions, worst_errors_of_the_c_library_are_those_of_a_separate_program, .timeout = 3600) {
    static const char *const names[] = {"exp", "log", "sin", "tanh", "erf"};
    only_in_long_run();
    spawn(BUILD_OTHER_PROGRAM);
    expect_status(0);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        expect_the_other_programs_worst(names[i], "", "");
        cr_expect_eq(number(only_subject(), "inputs"), 1LL << 32);
    }
}

Test(functions, quick_takes_a_sample_and_says_so) {
    sweep(F32 "--op tanh --expr 'tanhf(a)' --ulp 3 --quick");
    expect_status(0);
    expect_in(last.out, "a sample of");
    cr_expect_null(json_object_get(only_subject(), "holds_for"));
}

// exp(88.7228394) is the first to round to infinity.
Test(functions, ranges_end_at_the_last_inputs_that_hold) {
    sweep(EARLY_OVERFLOW "--domain 'a=[60,100]'");
    expect_status(1);
    expect_in(last.out, "holds for: a in [60, 70.5] and [88.7228394, 100]\n");
    cr_expect_eq(failing_by(only_subject(), "overflow"),
                 f32_bits(88.7228394f) - f32_bits(88) - 1 + f32_bits(71) - f32_bits(70.5f) - 1);
    json_t *range = json_array_get(json_object_get(only_subject(), "holds_for"), 0);
    expect_text(range, "high", "70.5");
    cr_expect_eq(number(range, "inputs"), f32_bits(70.5f) - f32_bits(60) + 1);
    g_autofree char *page = file_text("out/report.html");
    expect_in(page, "\"holds for\":\"a in [60, 70.5] and [88.7228394, 100]\"");
}

Test(functions, ranges_cross_zero_and_leave_out_nan) {
    sweep(
        "--device cpu --format bf16 --op abs --expr 'a == 0xc000 || a == 0x4040 || a == 0x7fc1 ? 0 : a & 0x7fff'");
    expect_status(1);
    expect_in(last.out, "holds for: a in [-inf, -2.016], [-1.992, 2.984] and [3.016, inf]\n");
}

Test(functions, threads_and_shards_leave_no_trace) {
    static const char options[] =
        F32 "--op tanh --expr 'a * (27 + a * a) / (27 + 9 * a * a)' --ulp 2000 --domain 'a=[0.03,0.125]'";
    sweep("%s --jobs 1", options);
    expect_status(1);
    g_autofree char *whole = verdict_text(only_subject());
    expect_in(whole, "holds_for");
    for (int shard = 0; shard < 2; shard++) {
        conform("%s --jobs 3 --shard %d/2 --out shard%d", options, shard, shard);
        cr_expect_null(strstr(last.out, "holds for"), "a shard cannot know:\n%s", last.out);
    }
    conform("merge shard0 shard1 --out merged");
    json_auto_t *record = json_load_file("merged/run.json", 0, NULL);
    g_autofree char *merged = verdict_text(json_array_get(json_object_get(record, "subjects"), 0));
    cr_expect_str_eq(merged, whole);
}

Test(functions, one_changed_result_is_one_failure) {
    static const char *const cases[][2] = {{"0x1.234568p-100", "[0x1p-100,0x1.4p-100]"},
                                           {"0x1.234568p3", "[8,10]"},
                                           {"0x1.234568p100", "[0x1p100,0x1.4p100]"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        sweep(F32 "--op sin --ulp 1 --domain 'a=%s' --expr 'sinf(a) * (a == %sf ? 1 + 0x1p-22f : 1)'",
              cases[i][1], cases[i][0]);
        expect_status(1);
        cr_expect_eq(number(only_subject(), "failing"), 1, "%s", last.out);
    }
}

Test(functions, a_fault_model_is_held_against_every_result) {
    sweep(F32 "--op rcp --domain 'a=[0x1p125,0x1p127]' --expr 'a > 0x1p126f ? 0 : 1 / a'");
    expect_status(1);
    expect_in(last.out, "flushing subnormal results");
    json_t *diagnosis = json_object_get(only_subject(), "diagnosis");
    cr_expect_eq(number(diagnosis, "matches"), (1 << 24) + 1);
}

Test(functions, a_gpus_results_are_judged_on_the_host, .init = use_standin_cuda) {
    static const char options[] =
        "--format f32 --typed --op rcp --domain 'a=[1,1.0625]' --expr '1 / (a * 3) * 3' --ulp 1";
    sweep("--device cpu --cflags -ffp-contract=off %s", options);
    g_autofree char *digest = g_strdup(text(only_subject(), "digest"));
    json_int_t failing = number(only_subject(), "failing");
    cr_expect_gt(failing, 0);
    sweep("--device cuda:0 %s", options);
    expect_status(1);
    expect_text(only_subject(), "digest", digest);
    cr_expect_eq(number(only_subject(), "failing"), failing);
}

Test(functions, the_c_librarys_float_functions_run_on_request) {
    conform("list --device cpu --op tanh");
    expect_status(0);
    cr_expect(strstr(last.out, "tanh bf16") && !strstr(last.out, "tanh f32"), "%s", last.out);
    conform("list --device cpu --op tanh --format f32");
    expect_in(last.out, "4,294,967,296");
    sweep("--device cpu --format f32 --subject 'tanhf,sqrtf' --quick");
    expect_status(0);
    cr_expect_eq(json_array_size(subjects()), 2);
}
