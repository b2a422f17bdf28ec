// The HIP back end, driven against the stand-in runtime.
#include "tests/program.h"

TestSuite(hip, .init = use_standin_hip, .fini = leave_scratch);

#define QUICK_ADD ADD_BF16 "--quick --expr 'to_bf(bf(a) + bf(b))'"

Test(hip, gpus_are_listed_with_their_targets) {
    g_setenv("STANDIN_GPUS", "2", true);
    conform("devices");
    expect_in(last.out, "hip:1: stand-in 1");
    expect_in(last.out, "gfx942:sramecc+:xnack-");
    sweep("--device hip:1 " QUICK_ADD);
    expect_status(0);
    expect_text(json_object_get(last.record, "environment"), "device", "hip:1");
    conform("--device hip:2");
    expect_status(2);
    conform("--device hip:0 --suite cuda");
    expect_status(2);
}

Test(hip, both_wave_sizes_give_the_cpus_counts_and_witnesses) {
    static const char half_wrong[] = ADD_BF16 "--quick --expr 'to_bf(bf(a) + bf(b)) ^ (b & 1) * (a >> 7)'";
    static const struct {
        const char *target;
        int wave;
    } gpus[] = {{"gfx90a", 64}, {"gfx1100", 32}};
    sweep("--device cpu %s", half_wrong);
    expect_status(1);
    g_autofree char *on_cpu = verdict_text(only_subject());
    for (size_t i = 0; i < G_N_ELEMENTS(gpus); i++) {
        g_setenv("STANDIN_TARGET", gpus[i].target, true);
        conform("--device hip:0 --op neg --format f16 --expr 'a ^ 0x8000 * (warpSize == %d)'", gpus[i].wave);
        expect_status(0);
        sweep("--device hip:0 %s", half_wrong);
        g_autofree char *on_gpu = verdict_text(only_subject());
        cr_expect_str_eq(on_cpu, on_gpu, "%s", gpus[i].target);
    }
}

Test(hip, runtime_errors_are_errors_and_never_a_fall_back) {
    static const char *const failures[] = {"cuInit:999", "cuCtxSetCurrent:101", "cuMemAlloc_v2:2",
                                           "cuLaunchKernel:719"};
    for (size_t i = 0; i < G_N_ELEMENTS(failures); i++) {
        g_setenv("STANDIN_FAIL", failures[i], true);
        conform("--device hip:0 " QUICK_ADD);
        expect_status(3);
        cr_expect(strstr(last.out, "HIP could not") || strstr(last.err, "HIP could not"), "%s", failures[i]);
    }
}

Test(hip, a_runtime_with_no_gpu_leaves_the_cpu) {
    g_setenv("STANDIN_GPUS", "0", true);
    conform("--device hip:0");
    expect_status(3);
    expect_in(last.err, "sees no GPU");
    conform("devices");
    expect_status(0);
    cr_expect(!strstr(last.out, "hip:"));
}

// With AMD's driver loaded, a runtime that cannot be used is an error.
static void expect_no_gpu_without_the_driver(const char *complaint) {
    bool driverless = !g_file_test("/dev/kfd", G_FILE_TEST_EXISTS);
    conform("devices");
    expect_status(driverless ? 0 : 3);
    conform("--device hip:0");
    expect_status(3);
    expect_in(last.err, driverless ? "there is no /dev/kfd" : complaint);
}

Test(hip, a_runtime_that_cannot_start_is_no_gpu_without_the_driver) {
    g_setenv("STANDIN_FAIL", "cuInit:101", true);
    expect_no_gpu_without_the_driver("rocminfo");
}

Test(hip, an_old_or_broken_runtime_is_no_gpu_without_the_driver) {
    g_setenv("ROCM_PATH", ".", true);
    spawn("mkdir lib");
    spawn("cp '" STANDIN "/lib/libnvrtc.so' lib/libamdhip64.so.5");
    expect_no_gpu_without_the_driver("too old");
    put_file("lib/libamdhip64.so.5", "not a library");
    expect_no_gpu_without_the_driver("cannot load");
}
