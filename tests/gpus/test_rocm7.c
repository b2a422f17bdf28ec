// ROCm 7's headers, which scripts/test --long fetches beside ROCm 6's, and the runtime routines that they
// need.
#include "devices/toolkit.h"
#include "tests/program.h"
#include "tests/toolkit.h"

TestSuite(rocm7, .init = enter_scratch, .fini = leave_scratch);

static void need_rocm_7(void) {
    only_in_long_run();
    const char *root = g_getenv("CONFORM_TEST_ROCM7");
    g_setenv("ROCM_PATH", root ? root : "none", true);
    g_autofree char *name = toolkit_name(LANGUAGE_HIP, NULL);
    if (!name || !g_str_has_prefix(name, "HIP 7."))
        do_without(LANGUAGE_HIP, "CONFORM_TEST_ROCM7 does not name ROCm 7");
}

// Each conversion that the header defines has a subject, and that ran.
static void expect_conversions_of(const char *header) {
    g_autofree char *path = g_build_filename(g_getenv("ROCM_PATH"), "include/hip/amd_detail", header, NULL);
    g_autofree char *source = file_text(path);
    g_auto(GStrv) parts = g_regex_split_simple("\\b(__hip_cvt_\\w+\\()", source, G_REGEX_RAW, 0);
    cr_expect_gt(g_strv_length(parts), 20);
    for (guint k = 1; k < g_strv_length(parts); k += 2) {
        bool ran = false;
        size_t i = 0;
        json_t *subject = NULL;
        json_array_foreach (subjects(), i, subject)
            ran |= g_str_has_prefix(text(subject, "subject"), parts[k]) && number(subject, "inputs");
        cr_expect(ran, "%s: no subject for %s", header, parts[k]);
    }
}

Test(rocm7, the_suite_builds_with_no_flags_and_covers_fp4_and_fp6) {
    need_rocm_7();
    sweep("--suite hip --device cpu --quick");
    expect_status(1);
    expect_in(last.out, " 0 errors");
    expect_conversions_of("amd_hip_fp4.h");
    expect_conversions_of("amd_hip_fp6.h");
    // docs/findings.md: -0 alone is widened wrongly.
    cr_expect_eq(number(subject_named("__hip_cvt_fp4_to_halfraw(__HIP_E2M1)"), "failing"), 1);
    expect_text(subject_named("__hip_fp4x2_e2m1 operator double2 high"), "status", "pass");
    expect_text(subject_named("__hgt2"), "status", "fail");
}

Test(rocm7, a_planted_fault_is_counted_on_the_host_and_in_device_code) {
    need_rocm_7();
    static const char *const devices[] = {"emulated:gfx942", "cpu"};
    for (size_t i = 0; i < G_N_ELEMENTS(devices); i++) {
        sweep("--device %s --op convert --from bf16 --format f32 --typed --include hip/hip_bf16.h --expr "
              "'(float)__float2bfloat16(__bfloat162float(__ushort_as_bfloat16(a + (a == 0x1234))))'",
              devices[i]);
        expect_status(1);
        cr_expect_eq(number(only_subject(), "failing"), 1);
    }
    conform("repro out '*' --out bug");
    spawn("sh -c 'cd bug && sed -n \"3s|^// *||p\" *.hip | sh'");
    expect_status(1);
    expect_in(last.out, "got 0x12350000");
}

Test(rocm7, its_device_code_is_emulated) {
    need_rocm_7();
    sweep("--device emulated:gfx90a --quick --op add,fma,max,lt,neg");
    expect_in(last.out, " 0 errors");
    expect_text(subject_named("__hadd"), "status", "pass");
}

// No library has this routine, so the test holds whichever compiler is there.
Test(rocm7, a_missing_runtime_routine_is_named_once) {
    g_autoptr(GString) suite =
        g_string_new("prelude: unsigned __truncsfzf2(unsigned);\nop: neg\nformat: f16\nsubjects:\n");
    for (int i = 0; i < 60; i++)
        g_string_append_printf(suite, "  - {name: s%d, code: '%s'}\n", i,
                               i < 30 ? "a ^ 0x8000" : "__truncsfzf2(a)");
    put_file("suite.yaml", suite->str);
    put_file("counting-cc", "#!/bin/sh\necho >>calls\nexec cc \"$@\"\n");
    spawn("chmod +x counting-cc");
    conform("--device cpu --suite suite.yaml --cc ./counting-cc");
    expect_status(3);
    g_autofree char *all = g_strconcat(last.out, last.err, NULL);
    g_auto(GStrv) around = g_strsplit(all, "__truncsfzf2", -1);
    cr_expect_eq(g_strv_length(around), 2, "%s", all);
    expect_in(all, "--rtlib=compiler-rt");
    g_autofree char *calls = file_text("calls");
    cr_expect_lt(strlen(calls), 10);
}
