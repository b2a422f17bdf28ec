// The row operations, through the program and the library.
#include "include/conform.h"
#include "tests/program.h"
#include "tests/row_kernels.h"

TestSuite(row_operations, .init = enter_scratch, .fini = leave_scratch);

#define ALL_ROW_OPS "--op softmax,log_softmax,logsumexp,cumsum,mean,var,amax,rms_norm,layer_norm "

// Outside the long run, only short rows.
static void put_faults(void) {
    g_autofree char *suite =
        g_strconcat("subjects: [{import: " SOURCE_ROOT "/tests/rows.yaml}]\n",
                    is_long_run() ? "" : "amend: {match: '*', longest: 24, most_rows: 40}\n", NULL);
    put_file("faults.yaml", suite);
}

Test(row_operations, known_faults_fail_are_named_and_shrink) {
    put_faults();
    sweep("--suite faults.yaml --quick --cflags -O1");
    expect_status(1);
    expect_statuses_as_named();
    size_t i = 0;
    json_t *subject = NULL;
    json_array_foreach (subjects(), i, subject) {
        if (!number(subject, "failing"))
            continue;
        json_t *diagnosis = json_object_get(subject, "diagnosis");
        cr_expect(strstr(text(diagnosis, "text"), text(subject, "source")), "%s %s", text(subject, "subject"),
                  text(diagnosis, "text"));
        cr_expect_eq(number(diagnosis, "matches"), number(subject, "inputs"), "%s", text(subject, "subject"));
    }
    expect_in(last.out, "(nan), want 0x3f80 (1), with --case 'pattern=peak m=1 n=6 position=5'");
    expect_in(last.out, "(0), want 0x3e800000 (0.25), with --case 'pattern=offset m=1 n=2 ");
}

// Llama's RMSNorm narrows before it multiplies by the weight.
#define LLAMA "--op rms_norm --format bf16 --quick --include llama.h --expr llama "
static void put_llama(const char *narrowing) {
    g_autofree char *code = g_strdup_printf(
        "#include \"" SOURCE_ROOT "/tests/subjects.h\"\n"
        "static void llama(const uint16_t *x, const uint16_t *w, size_t m, size_t n, float eps, uint16_t *out) {\n"
        "    for (; m--; x += n, out += n) {\n"
        "        float sum = 0;\n"
        "        for (size_t i = 0; i < n; i++) sum += bf(x[i]) * bf(x[i]);\n"
        "        for (size_t i = 0; i < n; i++) out[i] = to_bf(%s(bf(x[i]) / sqrtf(sum / n + eps))) * bf(w[i]));\n"
        "    }\n}\n",
        narrowing);
    put_file("llama.h", code);
}
#define SHORT "--contract 'longest 20; most_rows 30' "

Test(row_operations, the_named_contract_passes_and_shards_agree) {
    put_llama("bf(to_bf");
    sweep(LLAMA SHORT);
    expect_status(1);
    expect_text(json_object_get(only_subject(), "diagnosis"), "passes_with", "stages_via bf16");
    g_autofree char *whole = g_strdup(text(json_object_get(only_subject(), "diagnosis"), "text"));
    json_int_t failing = number(only_subject(), "failing");
    conform(LLAMA SHORT "--shard 0/2 --jobs 2 --out a");
    conform(LLAMA SHORT "--shard 1/2 --jobs 1 --out b");
    conform("merge a b --out out");
    json_decref(last.record);
    last.record = json_load_file("out/run.json", 0, NULL);
    cr_expect_eq(number(only_subject(), "failing"), failing);
    expect_text(json_object_get(only_subject(), "diagnosis"), "text", whole);
    sweep(LLAMA "--contract 'longest 20; most_rows 30; stages_via bf16'");
    expect_status(0);
    double used = json_number_value(json_object_get(only_subject(), "bound_used"));
    cr_expect(used > 0.5 && used <= 1, "%g", used);
}

Test(row_operations, a_reproducer_fails_until_the_kernel_is_mended) {
    put_llama("bf(to_bf");
    conform(LLAMA SHORT "--out run");
    conform("repro run llama");
    expect_status(0);
    const char *run = "sh -c 'cd run/repro && cc llama_rms_norm_bf16.c -lm && ./a.out'";
    spawn(run);
    expect_status(1);
    put_llama("(");
    spawn(run);
    expect_status(0);
}

Test(row_operations, explain_gives_the_true_value_and_the_interval) {
    conform("explain --op var --format f32 --case 'pattern=balanced m=1 n=4 position=1'");
    expect_status(0);
    expect_in(last.out, "row 0 of x: 3 3 1 1\n");
    expect_in(last.out, " want 0x3f800000");
    expect_in(last.out, "least 0x3f7f");
    expect_in(last.out, " most 0x3f8000");
    conform("explain --op softmax --format f16 --case 'pattern=level m=1 n=2 position=3'");
    expect_in(last.out, " also NaN");
}

Test(row_operations, verify_judges_a_file) {
    static const struct {
        const char *answer, *terms;
        int status;
    } files[] = {{"out 3400 3400 3400 3400\n", "accumulator f32", 0},
                 {"out 3400 3400 3401 3400\n", "accumulator f32", 1},
                 {"out 3400 3400 3401 3400\n", "accumulator f16", 0},
                 {"out 3400 3400 7C00 3400\n", "accumulator f16", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        put_file("out.txt", files[i].answer);
        sweep(
            "verify --op softmax --format f16 --contract '%s' --case 'pattern=level m=1 n=4 position=1' out.txt",
            files[i].terms);
        expect_status(files[i].status);
    }
}

static int call_kernel(void *kernel, struct conform_batch *batch) {
    run_row_kernel(kernel, batch->a, batch->b, batch->c, batch->m, batch->n,
                   (float)conform_scalar(batch, "eps"), batch->out);
    return 0;
}

Test(row_operations, the_library_takes_one_shape) {
    struct row_kernel k = {LAYER_NORM, IN_BF16, LANES, ONLINE};
    for (int wrong = 0; wrong < 2; wrong++) {
        k.fault = wrong ? EPS_OUTSIDE : NO_FAULT;
        conform_record *record =
            conform_check("layer_norm", "bf16", "shape m=3 n=50; eps 1e-3; quick", "k", call_kernel, &k);
        cr_expect_eq(conform_status_of(record), wrong ? CONFORM_FAIL : CONFORM_PASS, "%s",
                     conform_text(record, "summary"));
        if (wrong)
            expect_in(conform_text(record, "summary"), "eps outside the root");
        conform_free(record);
    }
}

// This kernel takes an infinity or NaN for the largest number.
Test(row_operations, fp8_and_finite_only) {
    const char *code =
        "--op amax --format e5m2 --quick --expr 'int best = -128; for (size_t i = 0; i < n; i++) { "
        "int size = (x[i] & 127) < 123 ? x[i] & 127 : 123, key = x[i] >> 7 ? -size : size; best = key > best ? key : best; } "
        "*out = best < 0 ? 128 - best : best'";
    sweep("%s --contract 'longest 20'", code);
    expect_status(1);
    cr_expect(failing_by(only_subject(), "nan_lost") && failing_by(only_subject(), "overflow"));
    sweep("%s --contract 'longest 20; finite_only'", code);
    expect_status(0);
}

Test(row_operations, what_makes_no_sense_is_refused) {
#define SOFTMAX_WITH(terms) "--op softmax --format bf16 --expr f --contract '" terms "'"
    static const char *const cases[][2] = {
        {SOFTMAX_WITH("shape m=1 n=1048577"), "n is at most 2^20"},
        {SOFTMAX_WITH("shape m=4097 n=4096"), "at most 2^24"},
        {SOFTMAX_WITH("shape m=4 n=4 heads=2"), "only sizes are m and n"},
        {"--op softmax --format bf16 --expr f --case 'pattern=normal m=1 n=2000000'", "n is at most 2^20"},
        {SOFTMAX_WITH("eps 1e-5"), "'eps' does not go with softmax"},
        {SOFTMAX_WITH("ulp 1"), "no ulp or error bound"},
        {SOFTMAX_WITH("accumulator i32"), "the accumulator is bf16, f16, f32 or f64"},
        {SOFTMAX_WITH("operands_via i8"), "floating-point formats"},
        {SOFTMAX_WITH("function_ulp 0"), "at least 0.5"},
        {SOFTMAX_WITH("function_ulp 100; accumulator bf16"), "over a quarter"},
        {"--op softmax --format i8 --expr f", "signed floating-point formats of up to 32 bits"},
        {"--op mean --format f32 --expr f --contract 'function_ulp 2'", "does not go with mean"},
        {"--op amax --format f32 --expr f --contract 'accumulator f16'", "does not go with amax"},
        {"--op amax --format f32 --expr f --contract 'nans last'", "'above'"},
        {"--op rms_norm --format f32 --expr f --contract 'eps -1'", "not negative"},
        {"--op var --format f32 --expr f --contract 'correction 2'", "correction"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
}

Test(row_operations, the_cpus_kernels_pass) {
    sweep("--device cpu %s --format %s", is_long_run() ? ALL_ROW_OPS : "--op logsumexp,layer_norm --quick",
          is_long_run() ? "bf16,f16,f32" : "f32");
    expect_status(0);
    cr_expect_eq(json_array_size(subjects()), is_long_run() ? 27 : 2);
}

// The vendors' 16-bit types are not among what the stand-in can compile.
Test(row_operations, the_gpus_kernels_pass_on_the_stand_in, .init = use_standin_cuda) {
    put_file(
        "gpu.yaml",
        "language: c++\nportable: true\nlet: {Bfloat: uint16_t}\nsubjects: [{import: shared/gpu_rows}]\n");
    sweep("--device cuda:0 --suite gpu.yaml --format f32 --case 'pattern=numbered m=3 n=300'");
    expect_status(0);
    cr_expect_eq(json_array_size(subjects()), 9);
    json_t *subject = NULL;
    size_t i = 0;
    json_array_foreach (subjects(), i, subject)
        expect_text(subject, "status", "pass");
}
