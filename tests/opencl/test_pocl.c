// OpenCL devices, on PoCL. It is a real driver, and lacks cl_khr_fp16.
#include "include/conform.h"
#include "tests/opencl/drivers.h"
#include <dlfcn.h>
#include <link.h>

TestSuite(opencl, .init = use_pocl, .fini = leave_scratch);

#define ON_POCL "--device opencl:0 "
#define SUITE(name) "--suite '" SOURCE_ROOT "/tests/opencl/" name ".yaml' "
#define NEG "--op neg --format f16 "

static void expect_one_fault(const char *name, const char *a, json_int_t inputs) {
    json_t *subject = subject_named(name);
    cr_expect_eq(number(subject, "failing"), 1, "%s\n%s", name, last.out);
    cr_expect_eq(number(subject, "exact"), inputs - 1, "%s\n%s", name, last.out);
    expect_text(json_array_get(json_object_get(subject, "witnesses"), 0), "a", a);
}

Test(opencl, its_devices_are_listed_and_have_no_numbers) {
    conform("devices");
    expect_status(0);
    cr_expect(
        g_regex_match_simple("^\\d+  cpu: .*\n-  opencl:0: .*\\(CPU without cl_khr_fp16, driver .*\n\\z",
                             last.out, G_REGEX_MULTILINE, 0),
        "%s", last.out);
    g_auto(GStrv) lines = g_strsplit(last.out, "\n", -1);
    g_autofree char *past_the_cpu = g_strdup_printf("--device %u", g_strv_length(lines) - 2);
    const char *const cases[][2] = {
        {past_the_cpu, "(cpu). See conform devices"},
        {"--device opencl:1", "the last is opencl:0"},
        {"--device cpu --suite opencl", "did you mean --device opencl:0?"},
        {ON_POCL "--suite cpu", "is in the language c and cannot run on opencl:0"},
        {ON_POCL NEG "--expr a --include cmath", "is in the language c++"},
        {ON_POCL NEG "--expr a --cc gcc", "opencl:0 has its own"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
}

static int never_called(void *context, struct conform_batch *batch) {
    (void)batch, (void)context;
    abort();
}

Test(opencl, the_library_refuses_such_a_device) {
    only_in_long_run();
    conform_record *record = conform_check("neg", "f16", "device opencl:0", NULL, never_called, NULL);
    cr_expect_eq(conform_status_of(record), CONFORM_BAD_INPUT);
    expect_in(conform_text(record, "summary"), "runs only code that it compiles");
    conform_free(record);
}

Test(opencl, a_planted_fault_is_counted_once) {
    sweep(ON_POCL SUITE("faults") "--jobs 3");
    expect_status(1);
    expect_text(json_object_get(last.record, "environment"), "path", "opencl");
    expect_one_fault("wrong counted", "0x1234", 65536);
    expect_one_fault("wrong stored", "0xc321", 65536);
    expect_one_fault("wrong in three lanes", "0x7001", 65536);
}

Test(opencl, a_planted_fault_is_counted_once_in_every_kind_of_call) {
    only_in_long_run();
    sweep(ON_POCL SUITE("faults") "--subject '*' --jobs 5");
    expect_statuses_as_named();
    expect_one_fault("wrong in a domain", "0x3c01", 1025);
    expect_one_fault("wrong first operand", "0xabcd", INT64_C(1) << 32);
    expect_one_fault("wrong float", "0xbf812345", INT64_C(1) << 32);
    expect_one_fault("wrong long call", "0x4321", 3 * 65536);
    conform("repro out 'wrong*'");
    static const char *const stems[] = {"wrong_counted_neg_f16", "wrong_stored_neg_f16",
                                        "wrong_in_three_lanes_neg_f16", "wrong_float_convert_f32_f16_rz",
                                        "wrong_long_call_neg_f16"};
    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++)
        expect_reproducer(stems[i], 1);
}

Test(opencl, a_lane_that_reads_its_neighbour_is_found) {
    only_in_long_run();
    put_file("s.yaml",
             "{language: opencl, format: f16, op: copysign, types: {f16: ushort4}, any_nan_bits: true,\n"
             " subjects: [{name: wrong, code: '(a.s0132 & (ushort)0x7fff) | (b & (ushort)0x8000)'}]}\n");
    sweep(ON_POCL "--suite s.yaml --quick");
    expect_statuses_as_named();
    conform("repro out wrong");
    expect_reproducer("wrong_copysign_f16", 1);
}

Test(opencl, without_half_the_storage_functions_run_and_the_rest_say_why) {
    sweep(ON_POCL "--quick --subject 'vload_half,vstorea_half4_rtp,exp(half)'");
    expect_status(0);
    cr_expect_eq(number(subject_named("vload_half"), "exact"), 65536);
    cr_expect_gt(number(subject_named("vstorea_half4_rtp"), "exact"), 0);
    expect_text(subject_named("exp(half)"), "status", "skipped");
    expect_in(text(subject_named("exp(half)"), "note"), "lacks cl_khr_fp16");
    // PoCL says that its float keeps subnormals.
    cr_expect_not(strstr(last.out, "flush"));
}

Test(opencl, the_whole_suite_runs) {
    only_in_long_run();
    sweep(ON_POCL "--quick");
    expect_status(0);
    size_t i = 0;
    json_t *subject = NULL;
    json_array_foreach (subjects(), i, subject)
        expect_text(subject, "status", *text(subject, "subject") == 'v' ? "pass" : "skipped");
}

#define WITH_FIRST(code)                                                                                     \
    "{language: opencl, op: neg, format: f16, subjects: [{name: first, code: '" code "'},\n"                 \
    " {name: next, code: a ^ 0x8000}]}\n"

static void expect_error_and_next(const char *message) {
    expect_status(3);
    expect_text(subject_named("first"), "status", "error");
    expect_in(text(subject_named("first"), "note"), message);
    cr_expect_eq(number(subject_named("next"), "exact"), 65536);
}

Test(opencl, a_kernel_that_does_not_build_has_the_drivers_message) {
    put_file("s.yaml", WITH_FIRST("a + no_such_name"));
    sweep(ON_POCL "--suite s.yaml");
    expect_error_and_next("s.yaml:1:5: use of undeclared identifier 'no_such_name'");
}

Test(opencl, a_kernel_that_crashes_is_an_error) {
    put_file("s.yaml", WITH_FIRST("*(volatile __global ushort *)(size_t)(a * 2 % 64 + 64)"));
    sweep(ON_POCL "--suite s.yaml");
    expect_error_and_next("crashed (Segmentation fault)");
}

Test(opencl, a_kernel_that_hangs_is_an_error) {
    only_in_long_run();
    put_file("s.yaml",
             "{language: opencl, op: neg, format: f16,\n"
             " prelude: 'uint spin(uint a) { volatile uint x = a; while (x == 77) {} return a ^ 0x8000; }',\n"
             " subjects: [{name: first, code: spin(a)}, {name: next, code: a ^ 0x8000}]}\n");
    sweep(ON_POCL "--suite s.yaml --timeout 15");
    expect_error_and_next("made no progress");
}

// The double calls a copy of the real loader, under another name.
static void use_faulty_loader(void) {
    struct link_map *real = NULL;
    void *loader = dlopen("libOpenCL.so.1", RTLD_LAZY);
    cr_assert(loader && !dlinfo(loader, RTLD_DI_LINKMAP, &real));
    g_autofree char *
        script = g_strdup_printf(
           "LC_ALL=C sed s/libOpenCL.so.1/libOpenCX.so.1/ '%s' >libOpenCX.so.1 && cc -shared -fPIC -D_GNU_SOURCE "
           "'" SOURCE_ROOT
           "/tests/opencl/faulty_loader.c' -Wl,--no-as-needed libOpenCX.so.1 -o libOpenCL.so.1",
           real->l_name),
       *here = g_get_current_dir();
    put_file("make.sh", script);
    spawn("sh make.sh");
    expect_status(0);
    g_setenv("LD_LIBRARY_PATH", here, true);
}

Test(opencl, a_kernel_that_the_driver_fails_or_never_runs_does_not_pass) {
    only_in_long_run();
    use_faulty_loader();
    put_file("s.yaml", WITH_FIRST("a ^ 0x8000"));
    g_setenv("FAULT", "kernel", true);
    sweep(ON_POCL "--suite s.yaml");
    expect_error_and_next("CL_OUT_OF_RESOURCES (-5): page fault at 0x1000");
    // The first subject leaves the right results in memory that the second may be given.
    g_setenv("FAULT", "idle", true);
    sweep(ON_POCL "--suite s.yaml");
    expect_text(subject_named("first"), "status", "pass");
    cr_expect_eq(number(subject_named("next"), "failing"), 65535);
}

static void expect_only_opencl_disturbed(const char *note, const char *reason) {
    conform("devices");
    expect_status(0);
    expect_in(last.out, "  cpu: ");
    cr_expect_not(strstr(last.out, "opencl:"));
    cr_expect(*note ? strstr(last.err, note) != NULL : !*last.err, "%s", last.err);
    conform("--device 0 " NEG "--expr 'a ^ 0x8000'");
    expect_status(0);
    conform(ON_POCL "--quick");
    expect_status(3);
    expect_in(last.err, reason);
}

Test(opencl, a_broken_installation_disturbs_nothing_else) {
    put_file("vendors/pocl.icd", "libnot_there.so\n");
    expect_only_opencl_disturbed("", "found no driver with a device");
    use_faulty_loader();
    g_setenv("FAULT", "crash", true);
    expect_only_opencl_disturbed("a driver crashed (Aborted)", "crashed (Aborted)");
    g_setenv("FAULT", "list", true);
    expect_only_opencl_disturbed("CL_OUT_OF_HOST_MEMORY", "could not list the platforms");
    put_file("libOpenCL.so.1", "not a library");
    expect_only_opencl_disturbed("cannot load the OpenCL loader", "cannot load the OpenCL loader");
}

#define MINE NEG "--include 'my folder/mine.h' --expr 'negated(a)' "

static void put_header(const char *faulty) {
    g_mkdir_with_parents("my folder", 0700);
    put_file("my folder/mine.h",
             "#include <stdint.h>\n#include \"inner.h\"\n"
             "static inline uint16_t negated(uint16_t a) { return a ^ SIGN ^ (a == FAULTY); }\n");
    g_autofree char *inner = g_strdup_printf("#define FAULTY %s\n", faulty);
    put_file("my folder/inner.h", inner);
}

Test(opencl, resuming_answers_for_no_header_that_changed) {
    only_in_long_run();
    put_header("-1");
    sweep(ON_POCL MINE "--cflags -DSIGN=0x8000");
    expect_status(0);
    put_header("7");
    conform(ON_POCL MINE "--cflags -DSIGN=0x8000 --out out --resume");
    expect_status(1);
    expect_in(last.out, "1 failing");
}

Test(opencl, shards_add_up_and_are_merged_only_if_their_code_is_the_same) {
    only_in_long_run();
    const char *run = ON_POCL "--op lt --format bf16 --cflags -DSIGN=0 --include 'my folder/mine.h' "
                              "--expr '(as_float(a << 16) < as_float(b << 16)) ^ (a == 9 && b == FAULTY)'";
    put_header("7");
    conform("%s --shard 0/2 --out 0", run);
    conform("%s --shard 1/2 --out 1", run);
    conform("merge 0 1 --out both");
    expect_status(1);
    expect_in(last.out, "all 4,294,967,296 inputs: 1 failing");
    put_header("8");
    conform("%s --shard 1/2 --out 1", run);
    conform("merge 0 1 --out other");
    expect_status(2);
}

Test(opencl, a_reproducer_fails_until_the_header_is_mended) {
    only_in_long_run();
    put_file("mine.h", "#include <stdint.h>\n#define NEGATED(a) (a ^ SIGN ^ (a == 7))\n");
    sweep(ON_POCL NEG "--include mine.h --expr 'NEGATED(a)' --cflags -DSIGN=0x8000");
    conform("repro out 'NEGATED(a)'");
    expect_reproducer("NEGATED_a_neg_f16", 1);
    put_file("mine.h", "#include <stdint.h>\n#define NEGATED(a) (a ^ SIGN)\n");
    expect_reproducer("NEGATED_a_neg_f16", 0);
}

Test(opencl, it_is_compared_with_the_cpu_from_either_side) {
    only_in_long_run();
    put_file("mine.h", "#ifdef __OPENCL_VERSION__\n#define ODD 77\n#else\n#define ODD -1\n#endif\n");
    static const char *const sides[] = {"opencl:0 --against-device cpu", "cpu --against-device opencl:0"};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        sweep("--device %s " NEG "--include mine.h --expr 'a ^ 0x8000 ^ (a == ODD)'", sides[i]);
        expect_one_fault("a ^ 0x8000 ^ (a == ODD)", "0x004d", 65536);
    }
}

Test(opencl, plain_c_runs_and_is_diagnosed) {
    only_in_long_run();
    sweep(ON_POCL "--quick --op convert --from f32 --format bf16 --typed --include '" SOURCE_ROOT
                  "/examples/mine.h' "
                  "--expr 'my_chop(fmaf(a, 1, -0.0f))'");
    expect_status(1);
    expect_in(last.out, "behaves as");
    expect_in(last.out, "toward zero");
    sweep(ON_POCL NEG "--typed --expr -a");
    expect_in(text(only_subject(), "note"), "leave out --typed");
    static const char *const cases[][2] = {
        {ON_POCL NEG "--expr a --cflags -no-such-option",
         "nothing compiles with the flags '-no-such-option'"},
        {ON_POCL NEG "--expr a --cflags \"'-DA=1 + 2'\"", "cannot hold a space"},
        {ON_POCL NEG "--expr a --include missing.h", "cannot read the header <missing.h>"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
}

Test(opencl, array_kernels_are_judged_and_reproduced) {
    only_in_long_run();
    sweep(ON_POCL SUITE("arrays") "--quick");
    expect_statuses_as_named();
    expect_in(last.out, "n=257");
    cr_expect_gt(failing_by(subject_named("wrong fill"), "wrote_outside_output"), 0);
    conform("repro out 'wrong*'");
    expect_reproducer("wrong_sum_sum_f16_f32", 1);
    expect_reproducer("wrong_fill_iota_i32", 1);
}
