// matmul, attention and conv2d, as a user meets them.
#include "tests/program.h"

TestSuite(matrices, .init = enter_scratch, .fini = leave_scratch);

#define SUITE "--quick --suite '" SOURCE_ROOT "/tests/matrices.yaml' "

static void expect_diagnosis(const char *subject, const char *words) {
    g_autofree char *heading = g_strdup_printf("FAIL  %s  [", subject);
    const char *start = strstr(last.out, heading);
    cr_assert(start, "%s did not fail:\n%s", subject, last.out);
    g_auto(GStrv) lines = g_strsplit(start, "\n", 3);
    expect_in(lines[1], words);
}

Test(matrices, faults_are_named_and_shrunk_and_have_reproducers) {
    static const char *const diagnoses[][2] = {{"wrong tail", "whole groups of 8 terms"},
                                               {"wrong accumulator", "'accumulator bf16'"},
                                               {"wrong beta", "read when beta is 0"},
                                               {"wrong tf32", "'operands_via tf32'"},
                                               {"wrong f16", "'operands_via f16'"},
                                               {"wrong maximum", "no maximum subtracted"},
                                               {"wrong diagonal", "off by one, and shows the next key"},
                                               {"wrong heads", "h % kv_heads"},
                                               {"wrong weights", "'stages_via bf16'"},
                                               {"wrong start", "starts with hidden keys"},
                                               {"wrong way round", "flipped filters"},
                                               {"wrong padding", "neighbouring row"},
                                               {"wrong nibbles", "swapped nibbles"}};
    static const char *const reproduced[] = {"wrong beta", "wrong start", "wrong padding", "wrong nibbles"};
    sweep(SUITE);
    expect_statuses_as_named();
    for (size_t i = 0; i < G_N_ELEMENTS(diagnoses); i++)
        expect_diagnosis(diagnoses[i][0], diagnoses[i][1]);
    expect_in(text(json_array_get(json_object_get(subject_named("wrong beta"), "witnesses"), 0), "case"),
              " m=1 n=1 k=1 ");
    for (size_t i = 0; i < G_N_ELEMENTS(reproduced); i++) {
        conform("repro out '%s' --out repro%zu", reproduced[i], i);
        expect_status(0);
        g_autofree char *command = g_strdup_printf(
            "sh -c 'cd repro%zu && cc *.c -I. -I\"$0\" -lm -o it || exit 9; ./it' '" SOURCE_ROOT "/tests'",
            i);
        spawn(command);
        expect_status(1);
        expect_in(last.out, "got 0x");
    }
}

Test(matrices, shards_and_threads_leave_no_trace) {
    sweep(SUITE "--subject 'wrong tail' --jobs 1");
    g_autofree char *whole = verdict_text(only_subject());
    for (int i = 0; i < 2; i++)
        conform(SUITE "--subject 'wrong tail' --jobs 2 --shard %d/2 --out shard%d", i, i);
    conform("merge shard0 shard1 --out merged");
    json_auto_t *record = json_load_file("merged/run.json", 0, NULL);
    g_autofree char *merged = verdict_text(json_array_get(json_object_get(record, "subjects"), 0));
    cr_expect_str_eq(merged, whole);
}

#define ONES "--op matmul --format bf16 --case 'pattern=ones m=1 n=2 k=259' "

// 259 lies midway between two numbers of bf16, and the even one is 260.
Test(matrices, a_file_is_judged_and_a_place_is_explained) {
    put_file("right.txt", "out 4382 4382\n");
    put_file("narrow.txt", "out 4382 4380\n");
    conform("verify " ONES "right.txt");
    expect_status(0);
    sweep("verify " ONES "narrow.txt");
    expect_status(1);
    cr_expect_eq(failing_by(only_subject(), "exact_result_missed"), 1);
    conform("verify " ONES "--contract 'accumulator bf16' narrow.txt");
    expect_status(0);
    conform("explain " ONES "1");
    expect_in(last.out, "y, 259 by 2 in bf16: 1 1");
    expect_in(last.out, "want 0x4382  260           rounded from 259\n");
}

// gen prints each case's sizes.
static void expect_every_case(const char *arguments, const char *pattern) {
    g_autofree char *command =
        g_strdup_printf("sh -c '\"$0\" gen --quick --format bf16 %s | grep ^case' '" PROGRAM "'", arguments);
    spawn(command);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(last.out), "\n", -1);
    cr_expect_geq(g_strv_length(lines), 12, "%s", arguments);
    for (char **line = lines; *line; line++)
        cr_assert(g_regex_match_simple(pattern, *line, 0, 0), "%s gives %s", arguments, *line);
}

Test(matrices, a_subject_gets_only_the_shapes_that_it_takes) {
    expect_every_case("--op matmul --contract \"scales; shape m=3 n=5 k=7 scale=0.25\"",
                      "m=3 n=5 k=7 batch=1 scale=0.25 ");
    expect_every_case("--op matmul --contract \"multiple_of 16; longest 32\"",
                      "m=(16|32) n=(16|32) k=(16|32) ");
    expect_every_case("--op attention --contract \"self_attention; fixed_sizes k=8; longest 9\"",
                      "m=(\\d) n=\\1 k=8 .*heads=(\\d+) kv_heads=\\2 value_dim=8");
    expect_every_case("--op conv2d --contract \"fixed_sizes kernel_h=3 padding_w=0 groups=2; longest 4\"",
                      "kernel_h=3 .*padding_w=0 .*groups=2 ");
}

#define UNDER(op, terms) "gen --format bf16 --op " op " --contract '" terms "'"

Test(matrices, what_makes_no_sense_is_refused) {
    static const char *const cases[][2] = {
        {UNDER("matmul", "shape m=65536 n=65536 k=65536"), "at most 2^26 elements"},
        {UNDER("matmul", "shape m=4500 n=4500 k=4500"), "2^36 products"},
        {UNDER("matmul", "shape m=1 n=1 k=2000000"), "no size is over 2^20"},
        {UNDER("matmul", "shape m=2 n=2"), "start at 1"},
        {UNDER("matmul", "shape m=2 n=2 k=2 heads=2"), "does not have"},
        {UNDER("matmul", "shape m=2 n=2 k=2 batch=2"), "'batched'"},
        {UNDER("matmul", "fixed_sizes groups=2"), "does not have"},
        {UNDER("matmul", "multiple_of 64; longest 32"), "no case has the sizes"},
        {"--op matmul --from mxfp4 --format f32 --contract 'transposed y; accumulator f16' --expr 1",
         "the range of f32"},
        {"--op matmul --from mxfp4 --format f32 --contract 'transposed y; stages_via f16' --expr 1",
         "the range of f32"},
        {UNDER("matmul", "causal"), "'causal' does not go with matmul"},
        {UNDER("matmul", "ulp 1"), "takes no ulp"},
        {UNDER("matmul", "adds; beta"), "not both"},
        {UNDER("matmul", "split_k 4"), "goes with 'stages_via'"},
        {UNDER("matmul", "from mxfp4"), "'transposed y'"},
        {UNDER("matmul", "from mxfp4; transposed y; shape m=1 n=1 k=33"), "whole blocks"},
        {UNDER("matmul", "from mxfp4; transposed y; accumulator f16"), "the range of f32"},
        {UNDER("matmul", "packing halves"), "4-bit elements"},
        {UNDER("matmul", "from i8"), "signed floating-point"},
        {"gen --op matmul --format e4m3", "bf16, f16 or f32"},
        {UNDER("attention", "from mxfp4"), "block format"},
        {UNDER("attention", "bottom_right"), "goes with 'causal'"},
        {UNDER("attention", "grouped; shape m=2 n=2 k=2 heads=3 kv_heads=2"), "multiple of kv_heads"},
        {UNDER("conv2d", "beta"), "does not go with conv2d"},
        {UNDER("conv2d", "shape m=2 n=2 k=1 kernel_h=3"), "must fit"},
        {UNDER("conv2d", "shape m=2 n=2 k=3 filters=2 groups=2"), "multiples of the groups"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
}

Test(matrices, the_gpu_kernels_pass_on_the_standin, .init = use_standin_cuda) {
    static const char *const cases[][2] = {
        {"matmul", "m=5 n=67 k=9"},
        {"attention", "m=5 n=7 k=19 batch=2 heads=4 kv_heads=2"},
        {"conv2d",
         "m=5 n=7 k=4 batch=2 filters=6 groups=2 kernel_h=3 kernel_w=2 stride_w=2 padding_h=1 dilation_w=2"}};
    put_file("grid.yaml", "{language: cuda, subjects: [{let: {Bfloat: none}, import: shared/gpu_matrices}]}");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        sweep(
            "--device cuda:0 --suite grid.yaml --op %s --format f32 --case 'pattern=normal threads=64 blocks=2 %s'",
            cases[i][0], cases[i][1]);
        expect_status(0);
        expect_text(only_subject(), "status", "pass");
    }
}
