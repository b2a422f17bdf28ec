// Whole 2^32 sweeps and every screen: the slow tests, which the sanitizer pass leaves out.
#include "tests/program.h"

TestSuite(sweeps, .init = enter_scratch, .fini = leave_scratch);

#define FAULTS "--suite '" SOURCE_ROOT "/tests/faults.yaml' --cflags '-fno-trapping-math -fno-math-errno' "

Test(sweeps, faults_that_shipped_are_caught_and_right_subjects_pass) {
    sweep(FAULTS "%s", is_long_run() ? "" : "--quick");
    expect_status(1);
    expect_statuses_as_named();
}

Test(sweeps, faults_are_counted_to_the_last_input) {
    sweep(FAULTS "--subject 'wrong negation*,wrong ties*,wrong NaN*%s'",
          is_long_run() ? ",wrong ordered*" : "");
    // Each sign has 2^7 - 1 subnormals; a tie goes wrong above every even code.
    cr_expect_eq(number(subject_named("wrong negation flushes"), "failing"), 254);
    cr_expect_eq(failing_by(subject_named("wrong ties away"), "tie") +
                     failing_by(subject_named("wrong ties away"), "overflow"),
                 0x7f80);
    cr_expect_eq(failing_by(subject_named("wrong NaN becomes infinity"), "nan_lost"), 2L * 0x1fff);
    if (is_long_run())
        cr_expect_eq(failing_by(subject_named("wrong ordered acts as unordered"), "nan_compare"),
                     (1L << 32) - (65536L - 2046) * (65536 - 2046));
}

Test(sweeps, one_wrong_result_in_2_to_the_32) {
    sweep(ADD_BF16 "--expr 'to_bf(bf(a) + bf(b)) ^ (a == 0x3f85 & b == 0x1234)'");
    expect_status(1);
    g_autofree char *results = file_text("out/results.csv");
    expect_in(results, ",add,bf16,,rn,exhaustive,4294967296,4294967295,0,1,1,fail,");
    json_t *witnesses = json_object_get(only_subject(), "witnesses"), *witness = json_array_get(witnesses, 0);
    cr_expect_eq(json_array_size(witnesses), 1);
    expect_text(witness, "a", "0x3f85");
    expect_text(witness, "b", "0x1234");
    expect_text(witness, "got", "0x3f84");
    expect_text(witness, "want", "0x3f85");
}

Test(sweeps, the_first_and_last_inputs_are_reached) {
    sweep("--op convert --from f32 --format bf16 " SUBJECTS_H
          "--expr 'a + 1 < 2 ? 0x3f80 : to_bf(from_bits(a))'");
    cr_expect_eq(number(only_subject(), "failing"), 2);
    cr_expect_eq(failing_by(only_subject(), "nan_lost"), 1);
}

Test(sweeps, billions_of_failures_take_no_more_memory) {
    spawn("prlimit --data=268435456 '" PROGRAM "' --device cpu --jobs 2 " ADD_BF16
          "--expr 'to_bf(bf(a) + bf(b)) ^ (b & 1)'");
    expect_status(1);
    expect_in(last.out, "all 4,294,967,296 inputs: 2,1");
}

Test(sweeps, selftest_passes_for_each_instruction_set) {
    static const char *const sets[] = {"plain", "avx2", "avx512"}, *const slices[] = {"bf16 --round ru",
                                                                                      "f16 --round rz",
                                                                                      "bf16,f16 --round rn"};
    for (int i = 0; i < 3; i++) {
        g_setenv("CONFORM_ISA", sets[i], true);
        conform("selftest --device cpu --format %s", is_long_run() ? "bf16,f16" : slices[i]);
        if (i && strstr(last.err, "unknown CONFORM_ISA"))
            cr_skip_test("this CPU has no %s", sets[i]);
        expect_status(0);
        expect_in(last.out, sets[i]);
        expect_in(last.out, "selftest passed");
    }
}

// Nine formats in six modes, and two stochastic rounders.
Test(sweeps, selftest_holds_each_small_formats_table) {
    conform(
        "selftest --device cpu --op convert --format e4m3,e5m2,e4m3fnuz,e5m2fnuz,e2m3,e3m2,e2m1,e8m0,tf32 %s",
        is_long_run() ? "" : "--round rn");
    expect_status(0);
    expect_in(last.out, is_long_run() ? "56 screens agree" : "9 screens agree");
}

Test(sweeps, gpu_screens_pass_selftest_on_the_stand_in, .init = use_standin_cuda) {
    static const char *const slices[] = {"--format bf16 --round rn --op add,fma,eq",
                                         "--format f16 --round rd --op div",
                                         "--format f32 --round ra --op convert", ""};
    for (int i = is_long_run() ? 3 : 0; i < 3 + is_long_run(); i++) {
        conform("selftest --device cuda:0 %s", slices[i]);
        expect_status(0);
        expect_in(last.out, "selftest passed");
    }
}

Test(sweeps, a_gpu_finds_one_wrong_result_and_sends_back_little, .init = use_standin_cuda) {
    g_setenv("STANDIN_LOG", "log", true);
    sweep("--device cuda:0 %s " ADD_BF16 "--expr 'to_bf(bf(a) + bf(b)) ^ (a == 0xbf85 & b == 0x1234)'",
          is_long_run() ? "" : "--shard 15/16");
    cr_expect_eq(number(only_subject(), "exact"), UINT32_MAX >> (is_long_run() ? 0 : 4));
    g_autofree char *failures = file_text("out/failures.csv");
    expect_in(failures, ",0xbf85,0x1234,,0xbf84,0xbf85,");
    g_autofree char *log = file_text("log");
    long downloaded = 0;
    for (const char *line = log; (line = strstr(line, "download ")); line++)
        downloaded += strtol(line + strlen("download "), NULL, 10);
    // A shard has 16 stripes, and each sends back an audit of its own.
    cr_expect(downloaded > 0 && downloaded < (is_long_run() ? 1 : 4) << 20, "%ld bytes", downloaded);
}

Test(sweeps, faults_of_lanes_are_caught_on_the_cpu_and_a_gpu, .init = use_standin_cuda) {
    sweep("--device cpu --quick --suite '" SOURCE_ROOT "/tests/packed.yaml'");
    expect_statuses_as_named();
    sweep("--device cuda:0 --quick --suite '" SOURCE_ROOT "/tests/packed.yaml' %s",
          is_long_run() ? "" : "--subject '*negation*,*OR,*reverse'");
    expect_statuses_as_named();
}

Test(sweeps, every_pair_reaches_the_high_lane) {
    sweep("--suite '" SOURCE_ROOT "/tests/packed.yaml' --subject 'right sums' --cflags "
          "\"'-DPLANTED=(a >> 16 == 0x3f85 & b >> 16 == 0x1234) << 16'\"");
    cr_expect_geq(number(only_subject(), "inputs"), 1L << 33);
    cr_expect_eq(number(only_subject(), "failing"), 1);
}

#define TRIPLES "--full --suite '" SOURCE_ROOT "/tests/triples.yaml' --shard 4162878/2^24"

Test(sweeps, the_fused_fma_kernel_gives_the_cpus_verdicts, .init = use_standin_cuda) {
    sweep(TRIPLES);
    expect_statuses_as_named();
    expect_in(last.err, "expected to take about");
    cr_expect_eq(number(subject_named("wrong once"), "exact"), (1 << 24) - 1);
    json_t *witness =
        json_array_get(json_object_get(subject_named("wrong in the high lane"), "witnesses"), 0);
    cr_expect(number(witness, "lane") == 1 && g_str_has_prefix(text(witness, "c"), "0x4321"));
    json_auto_t *on_cpu = json_incref(subjects());
    g_setenv("STANDIN_LOG", "log", true);
    sweep("--device cuda:0 " TRIPLES);
    for (size_t i = 0; i < json_array_size(on_cpu); i++) {
        g_autofree char *wanted = verdict_text(json_array_get(on_cpu, i));
        g_autofree char *got = verdict_text(json_array_get(subjects(), i));
        cr_expect_str_eq(got, wanted, "%s\nagainst\n%s", got, wanted);
    }
    g_autofree char *log = file_text("log");
    expect_in(log, "launch 16\n"); // the fused kernel's blocks
    g_setenv("STANDIN_DROP", "conform_triples", true);
    sweep("--device cuda:0 --subject 'wrong once' " TRIPLES);
    expect_status(3);
}
