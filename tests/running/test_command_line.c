#include "tests/program.h"

TestSuite(command_line, .init = enter_scratch, .fini = leave_scratch);

#define NEG "--op neg --format f16 "

Test(command_line, bad_input_names_the_cause_and_a_way_out) {
    static const struct {
        const char *words;
        int status;
        const char *says;
    } cases[] = {
        {"--format bflot16", 2, "unknown format 'bflot16'; did you mean 'bf16'?"},
        {"--op add,mull", 2, "'mull' matches nothing in suite cpu; did you mean 'mul'?"},
        {"--subject 'flot add'", 2, "did you mean 'float add'?"},
        {"--device 99", 2, "there is no device 99; the last is"},
        {"--device cpuu", 2, "did you mean 'cpu'?"},
        {"--suite cdua", 2, "did you mean 'cuda'?"},
        {"--suite none.yaml", 2, "cannot read the suite none.yaml"},
        {"--fromat bf16", 2, "did you mean '--format'?"},
        {"bf16", 2, "did you mean --format bf16?"},
        {"lsit", 2, "did you mean 'list'?"},
        {"--jobs 0", 2, "--jobs takes a whole number from 1"},
        {"--quick --full", 2, "not both"},
        {"--ulp 1", 2, "--ulp goes with --expr"},
        {"--format", 2, "--format needs a value"},
        {"--expr a", 2, "--expr needs one --op and one --format"},
        {"--op convert --format f16 --expr a", 2, "--from f32"},
        {NEG "--expr a --round nr", 2, "did you mean 'rn'?"},
        {NEG "--expr a --ulp nan", 2, "an ulp bound lies between"},
        {NEG "--expr 'a +'", 2, "--expr does not compile"},
        {NEG "--expr '-(float)a'", 2, "--expr does not compile"},
        {NEG "--expr 'undeclared(a)'", 2, "undeclared"},
        {NEG "--expr a --include none.h", 2, "none.h"},
        {NEG "--expr a --cflags=-fnonsense", 2, "nothing compiles with the flags"},
        {NEG "--expr a --cc no-such-compiler", 3, "no-such-compiler"},
        {NEG "--expr a --out file/out", 2, "cannot write to --out file/out"},
    };
    put_file("file", "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        conform("%s %s", strstr(cases[i].words, "--device") ? "" : "--device cpu", cases[i].words);
        cr_expect_eq(last.status, cases[i].status, "%s: %d", cases[i].words, last.status);
        expect_in(last.err, cases[i].says);
    }
}

Test(command_line, a_named_gpu_never_falls_back) {
    conform("devices");
    if (strstr(last.out, "cuda:0"))
        cr_skip_test("this machine has a GPU");
    cr_expect(g_str_has_prefix(last.out, "0  cpu: "));
    conform("--device cuda:0 --quick");
    expect_status(3);
    expect_in(last.err, "--device cpu needs no GPU");
    conform("--device 0 --op neg --format BFloat16");
    expect_status(0);
    cr_expect(g_str_has_prefix(last.out, "cpu: "));
}

Test(command_line, help_version_and_list) {
    conform("--help");
    expect_status(0);
    expect_in(last.out, "conform --format bf16 --device 0");
    conform("--version");
    expect_in(last.out, "conform " CONFORM_VERSION);
    conform("list --suite cuda --format bf16 --op 'a*'");
    expect_status(0);
    expect_in(last.out, "__hadd ");
    cr_expect(!strstr(last.out, "__hmul") && !strstr(last.out, " f16"));
}

Test(command_line, bad_input_leaves_an_earlier_run_alone) {
    sweep(NEG "--expr 'a ^ 0x8000'");
    g_autofree char *before = file_text("out/run.json");
    conform("--device cpu --out out " NEG "--expr 'a +'");
    g_autofree char *after = file_text("out/run.json");
    cr_expect_str_eq(before, after);
}

Test(command_line, files_have_the_fixed_columns_and_keep_text_as_text) {
    put_file("s.yaml",
             "subjects:\n- {name: right, op: neg, format: f16, code: a ^ 0x8000}\n"
             "- {name: '=f(\"a\", b)', op: neg, format: bf16, code: 'a == 1 ? 0x8000 : a ^ 0x8000'}\n");
    sweep("--suite s.yaml --seed 5");
    expect_status(1);
    g_autofree char *results = file_text("out/results.csv");
    g_autofree char *failures = file_text("out/failures.csv");
    cr_expect(g_str_has_prefix(
        results,
        "suite,subject,op,format,from,round,coverage,inputs,exact,within_ulp,failing,max_ulp,status"));
    expect_in(results, "\r\ns,right,neg,f16,,rn,exhaustive,65536,65536,0,0,0,pass,");
    expect_in(results, "\r\ns,\"'=f(\"\"a\"\", b)\",neg,bf16,,rn,exhaustive,65536,65535,0,1,1,fail,");
    cr_expect(g_str_has_prefix(failures, "suite,subject,op,format,from,round,a,b,c,got,want,cause"));
    expect_in(failures, ",neg,bf16,,rn,0x0001,,,0x8000,0x8001,subnormal_input_flushed,");
    cr_expect_eq(number(last.record, "format_version"), 1);
    cr_expect_eq(number(last.record, "seed"), 5);
    json_t *environment = json_object_get(last.record, "environment");
    expect_text(environment, "path", "host");
    cr_expect(*text(environment, "compiler") && json_array_size(json_object_get(environment, "flags")));
    cr_expect_lt(strstr(last.out, "FAIL "), strstr(last.out, "PASS "), "failures come first");
}

Test(command_line, a_function_of_floats_needs_typed_and_is_told_so) {
    sweep("--op convert --from f32 --format bf16 --quick " SUBJECTS_H "--expr 'to_bf(a)'");
    expect_status(1);
    expect_in(last.out, "add --typed");
    sweep("--op convert --from f32 --format bf16 --quick " SUBJECTS_H "--expr 'to_bf(a)' --typed");
    expect_status(0);
    sweep("--op convert --from bf16 --format f64 " SUBJECTS_H "--expr 'bf(a)' --typed");
    expect_status(0);
}

Test(command_line, exact_flags_replace_the_suites) {
    static const char *const options = "--op neg --format e5m2 --expr '(a ^ 0x80) + TUNED' --include tuned.h";
    put_file(
        "tuned.h",
        "#if defined __AVX2__ || defined __OPTIMIZE__\n#define TUNED 1\n#else\n#define TUNED 0\n#endif\n");
    sweep("%s --exact-cflags -O0", options);
    expect_status(0);
    expect_in(last.out, " -O0\n");
    cr_expect_null(strstr(last.out, "native"));
    sweep("%s --cflags -g", options);
    expect_status(1);
}

Test(command_line, installed_scripts_answer_help) {
    spawn("'" SOURCE_ROOT "/cluster/conform-slurm' --help");
    expect_status(0);
    expect_in(last.out, "Usage: conform-slurm FOLDER");
}
