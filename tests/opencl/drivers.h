// Real OpenCL drivers that run on the CPU. Each of these enters a scratch folder, and makes its driver
// opencl:0.
#pragma once
#include "tests/program.h"

// Without the driver the test is skipped, but in CI it fails.
static inline void need_opencl(bool found, const char *advice) {
    cr_assert(found || g_strcmp0(g_getenv("CI"), "true") != 0, "CI must have this OpenCL driver: %s", advice);
    if (!found)
        cr_skip_test("NOT RUN: %s", advice);
}

static inline void use_pocl(void) {
    static const char icd[] = "/etc/OpenCL/vendors/pocl.icd";
    enter_scratch();
    need_opencl(g_file_test(icd, G_FILE_TEST_EXISTS), "install pocl-opencl-icd and ocl-icd-opencl-dev");
    g_autofree char *library = file_text(icd), *vendors = g_canonicalize_filename("vendors", NULL);
    g_mkdir_with_parents(vendors, 0700);
    put_file("vendors/pocl.icd", library);
    g_setenv("OCL_ICD_VENDORS", vendors, true);
    // Otherwise it compiles a kernel again for each size of launch.
    g_setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", true);
}

// Its code for AVX2 is the same on every processor that the tests may meet.
static inline void use_intel_runtime(void) {
    const char *folder = g_getenv("CONFORM_INTEL_OPENCL");
    g_autofree char *vendors = g_build_filename(folder ? folder : "", "etc/OpenCL/vendors", NULL);
    enter_scratch();
    only_in_long_run();
    need_opencl(folder && g_file_test(vendors, G_FILE_TEST_IS_DIR),
                "set CONFORM_INTEL_OPENCL to a folder that scripts/get-intel-opencl has filled");
    g_setenv("OCL_ICD_VENDORS", vendors, true);
    g_setenv("CL_CONFIG_CPU_TARGET_ARCH", "core-avx2", true);
}

// Runs the command in a bug report, whose program must exit so.
static inline void expect_reproducer(const char *stem, int status) {
    g_autofree char *path = g_strdup_printf("out/repro/%s.md", stem), *report = file_text(path);
    const char *start = strstr(report, "```sh\n") + strlen("```sh\n"), *run = strstr(start, " && ./");
    g_autofree char *script =
        g_strdup_printf("cd out/repro && %.*s || exit 9\n./%s", (int)(run - start), start, stem);
    put_file("try.sh", script);
    spawn("sh try.sh");
    cr_expect_eq(last.status, status, "%s: status %d\n%s%s", stem, last.status, last.out, last.err);
}
