// AMD's device code on the CPU: docs/amd.md.
#include "devices/toolkit.h"
#include "tests/program.h"
#include "tests/toolkit.h"

TestSuite(emulated, .init = enter_scratch, .fini = leave_scratch);

#define DEVICE "--device emulated:gfx942 "
#define NEG "--op neg --format f16 "

static void need_rocm(void) {
    g_autofree char *name = toolkit_name(LANGUAGE_HIP, NULL);
    if (!name)
        do_without(LANGUAGE_HIP, "its toolkit was not found");
}

static void expect_in_file(const char *name, const char *needle) {
    g_autofree char *contents = file_text(name);
    cr_expect(strstr(contents, needle), "no '%s' in %s", needle, name);
}

Test(emulated, instructions_are_exact_or_skipped_with_the_reason) {
    need_rocm();
    sweep(DEVICE "--quick --suite '" SOURCE_ROOT "/tests/gpus/emulated.yaml'");
    expect_status(1);
    size_t i = 0;
    json_t *subject = NULL;
    json_array_foreach (subjects(), i, subject) {
        const char *name = text(subject, "subject");
        cr_expect(!strncmp(text(subject, "status"), name, 4), "%s:\n%s", name, last.out);
        if (g_str_has_prefix(name, "skip "))
            expect_in(text(subject, "note"), name + strlen("skip "));
    }
    cr_expect_eq(number(subject_named("fail at one input"), "failing"), 1);
}

Test(emulated, a_planted_fault_is_counted_and_labelled_everywhere) {
    need_rocm();
    // Only the device's branch has the fault, and the header is plain C.
    put_file("mine.h", "static unsigned negate(unsigned x) {\n#ifdef __HIP_DEVICE_COMPILE__\n"
                       "    x += x == 0x1234;\n#endif\n    return x ^ 0x8000;\n}\n");
    sweep(DEVICE NEG "--include mine.h --expr 'negate(a)'");
    expect_status(1);
    cr_expect_eq(number(only_subject(), "failing"), 1);
    expect_in(last.out, "emulated:gfx942: gfx942 code emulated on ");
    expect_text(json_object_get(last.record, "environment"), "path", "emulated");
    expect_in_file("out/results.csv", "\nexpr (emulated),");
    expect_in_file("out/failures.csv", "\nexpr (emulated),");
    expect_in_file("out/report.html", "on gfx942 code emulated on ");
    expect_in_file("out/junit.xml", "name=\"path\" value=\"emulated\"");

    conform("repro out '*' --out bug");
    expect_status(0);
    spawn(
        "sh -c 'head -qn1 bug/*.md bug/*.hip | grep -c emulated; grep -c -- --offload-arch=gfx942 bug/*.hip'");
    cr_expect_str_eq(last.out, "2\n1\n");

    conform("--device cpu " NEG "--include mine.h --expr 'negate(a)' --shard 0/2 --out host");
    expect_status(0);
    conform(DEVICE NEG "--include mine.h --expr 'negate(a)' --shard 1/2 --out part");
    conform("merge host part --out both");
    expect_status(2);
    expect_in(last.err, "emulated");
}

// On the host, __float2half_rz rounds to nearest and the others do not exist.
Test(emulated, the_headers_device_branches_run) {
    need_rocm();
    sweep(DEVICE "--quick --format f16 --subject __float2half_rz,__half2int_rz,hceil,hsqrt");
    expect_status(0);
    expect_text(subject_named("__float2half_rz"), "status", "pass");
    expect_text(subject_named("__half2int_rz"), "status", "pass");
    expect_text(subject_named("hceil"), "status", "pass");
    expect_in(text(subject_named("hsqrt"), "note"), "hardware approximation");
}

Test(emulated, it_has_no_number_and_refuses_what_it_cannot_run) {
    conform("devices");
    cr_expect(!strstr(last.out, "emulated"));
    put_file("linked.yaml", "language: hip\nlibraries: m\nsubjects: [{name: x, op: neg, format: f16}]\n");
    static const char *const cases[][2] = {{"--device emulated", "names an AMD target"},
                                           {"--device emulated:sm_90", "names an AMD target"},
                                           {"--device emulated:gfx942:xnack+", "names an AMD target"},
                                           {DEVICE "--suite cpu", "cannot run on emulated:gfx942"},
                                           {DEVICE "--suite cuda", "cannot run on emulated:gfx942"},
                                           {DEVICE "--suite numpy", "compiles as HIP"},
                                           {DEVICE "--suite linked.yaml", "include the code"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
}

Test(emulated, flags_that_change_the_arithmetic_are_never_passed_over) {
    only_in_long_run();
    need_rocm();
    static const char *const cases[][2] = {
        {DEVICE NEG "--expr a --cflags=-fgpu-flush-denormals-to-zero", "flush subnormals"},
        {DEVICE NEG "--expr a --cc gcc", "need clang"},
        {DEVICE NEG "--expr 'a +'", "does not compile"},
        {"--device emulated:gfx999 " NEG "--expr a", "gfx999"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
    static const char *const skips[][2] = {{"-ffast-math", "code generator"},
                                           {"-fno-hip-fp32-correctly-rounded-divide-sqrt", "approximation"}};
    for (size_t i = 0; i < G_N_ELEMENTS(skips); i++) {
        sweep(DEVICE "--quick --op div --format f32 --typed --expr a/b --cflags=%s", skips[i][0]);
        expect_in(text(only_subject(), "note"), skips[i][1]);
    }
    sweep(
        DEVICE
        "--quick --op mul --format f32 --typed --expr 'a * b - 0.0f * (a == 1)' --cflags='-ffp-contract=off -O0 -g'");
    expect_status(0);
}

Test(emulated, the_whole_suite_builds) {
    only_in_long_run();
    need_rocm();
    sweep("--device emulated:gfx90a --quick");
    expect_status(1);
    expect_in(last.out, " 0 errors");
}
