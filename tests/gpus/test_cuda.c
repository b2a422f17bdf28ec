// The CUDA back end, driven against the stand-in driver.
#include "tests/program.h"
#include <unistd.h>

TestSuite(cuda, .init = use_standin_cuda, .fini = leave_scratch);

#define QUICK_ADD ADD_BF16 "--quick --expr 'to_bf(bf(a) + bf(b))'"

Test(cuda, gpus_are_numbered_before_the_cpu) {
    g_setenv("STANDIN_GPUS", "2", true);
    conform("devices");
    cr_expect(g_str_has_prefix(last.out, "0  cuda:0: stand-in 0"));
    expect_in(last.out, "\n1  cuda:1: stand-in 1");
    expect_in(last.out, "\n2  cpu: ");
    sweep("--device 1 " QUICK_ADD);
    expect_status(0);
    cr_expect(g_str_has_prefix(last.out, "cuda:1: "));
    expect_text(json_object_get(last.record, "environment"), "path", "gpu");
    conform("--device cuda:2");
    expect_status(2);
    expect_in(last.err, "the last is cuda:1");
    conform("--device 0 --suite cpu");
    expect_status(2);
    expect_in(last.err, "--device cpu");
}

Test(cuda, counts_and_witnesses_are_the_cpus) {
    static const char *const cases[] = {
        "--op add --format bf16 --expr 'to_bf(bf(a) + bf(b)) ^ (b & 1) * (a >> 7)'",
        "--op fma --format f16 --expr 'to_hf(fmaf(hf(a), hf(b), hf(c)))'",
        "--op convert --from f64 --format f16 --ulp 0.50001 --expr 'chop_hf(from_bits64(a))'",
        "--op convert --from bf16 --format f32 --expr 'flush_bf(a) << 16'",
        "--op ne --format f16 --expr 'hf(a) != hf(b)'",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        sweep("--quick " SUBJECTS_H "%s", cases[i]);
        expect_status(1);
        g_autofree char *on_cpu = verdict_text(only_subject());
        sweep("--device cuda:0 --quick " SUBJECTS_H "%s", cases[i]);
        g_autofree char *on_gpu = verdict_text(only_subject());
        cr_expect_str_eq(on_cpu, on_gpu, "%s", cases[i]);
    }
}

Test(cuda, driver_errors_are_errors_and_never_a_fall_back) {
    static const char *const failures[] = {
        "cuInit:999",         "cuDeviceGetCount:3", "cuDevicePrimaryCtxRetain:46",
        "cuStreamCreate:2",   "cuMemAlloc_v2:2",    "cuModuleLoadData:209",
        "cuMemsetD8_v2:1",    "cuMemcpyHtoD_v2:1",  "cuLaunchKernel:701",
        "cuMemcpyDtoH_v2:700"};
    for (size_t i = 0; i < G_N_ELEMENTS(failures); i++) {
        g_setenv("STANDIN_FAIL", failures[i], true);
        conform("--device 0 " QUICK_ADD);
        expect_status(3);
        g_autofree char *code = g_strdup_printf("(%s)", strchr(failures[i], ':') + 1);
        cr_expect(strstr(last.out, code) || strstr(last.err, code), "%s:\n%s%s", failures[i], last.out,
                  last.err);
        cr_expect(!strstr(last.out, "cpu: "));
    }
}

Test(cuda, a_gpu_newer_than_the_toolkit_is_named) {
    g_setenv("STANDIN_CAPABILITY", "15", true);
    conform("--device 0 " QUICK_ADD);
    expect_status(3);
    expect_in(last.err, "sm_150");
}

Test(cuda, a_driver_older_than_the_toolkit_is_named) {
    g_setenv("STANDIN_VERSION", "12080", true);
    conform("--device 0 " QUICK_ADD);
    expect_status(3);
    expect_in(last.err, "for CUDA 12.8) is older than NVRTC 13.0");
}

Test(cuda, kernels_that_never_ran_do_not_pass) {
    g_setenv("STANDIN_DROP", "conform_subject", true);
    conform("--device 0 " QUICK_ADD);
    expect_status(1);
    conform("--device 0 --op neg --format f16 --expr 'a ^ 0x8000'");
    expect_status(1);
    g_setenv("STANDIN_DROP", "conform_screen", true);
    conform("--device 0 " QUICK_ADD);
    expect_status(3);
}

// The first subject's results are right for the second wherever b is the lesser.
Test(cuda, no_result_is_left_over_for_the_next_subject) {
    put_file(
        "s.yaml",
        "{language: cuda, op: min, format: bf16, subjects: [{name: first, code: b}, {name: idle, whole_array: true, code: (void)out}]}");
    sweep("--device cuda:0 --suite s.yaml --shard 100/65536");
    cr_expect_gt(number(subject_named("idle"), "failing"), 0);
    cr_expect_eq(number(subject_named("idle"), "exact"), 0);
}

// Dropping the leading bit is an error of just 128 ulps. So many results on the bound overflow the host's
// queue, and the batch runs again in halves.
Test(cuda, a_wrong_result_is_not_forgotten_with_its_batch) {
    put_file(
        "flaky.h",
        "static inline uint32_t flaky(uint32_t x) {\n    static int calls;\n"
        "    if (!calls++) return 0x7fff;\n"
        "    return x & 0x7f && (x & 0x7f80) != 0x7f80 && x & 0x7800 ? to_bf(bf(x) - bf(x & 0xff80)) : x;\n}\n");
    sweep("--device cuda:0 --op min --format bf16 " SUBJECTS_H "--include flaky.h --ulp 128 --shard 900/3600 "
          "--expr 'flaky(bf(b) < bf(a) ? b : a)'");
    expect_status(3);
    expect_in(text(only_subject(), "note"), "when the same inputs were run again");
}

Test(cuda, a_kernel_that_faults_spares_the_next) {
    put_file(
        "s.yaml",
        "{language: cuda, op: neg, format: f16, subjects: [{name: bad, code: '(__trap(), a)'}, {name: good, code: a ^ 0x8000}]}");
    sweep("--device cuda:0 --suite s.yaml");
    expect_status(3);
    expect_in(text(subject_named("bad"), "note"), "CUDA_ERROR_LAUNCH_FAILED");
    expect_text(subject_named("good"), "status", "pass");
}

Test(cuda, the_cache_follows_nested_headers) {
    const char *negate = "--device cuda:0 --op neg --format f16 --include outer.h --expr 'a ^ SIGN'";
    put_file("outer.h", "#include \"inner.h\"\n");
    put_file("inner.h", "#define SIGN 0x8000\n");
    conform("%s", negate);
    expect_status(0);
    put_file("inner.h", "#define SIGN 0x4000\n");
    conform("%s", negate);
    expect_status(1);
}

// Only the driver is on the loader's path.
Test(cuda, a_toolkit_needs_no_more_than_its_name) {
    cr_assert(!symlink(STANDIN "/lib/libcuda.so.1", "libcuda.so.1"));
    g_setenv("LD_LIBRARY_PATH", ".", true);
    g_setenv("CUDA_HOME", "", true);
    g_setenv("CUDA_PATH", STANDIN, true);
    conform("--device cuda:0 --op neg --format f16 --expr 'a ^ 0x8000 ^ 0 * %u'", getpid());
    expect_status(0);
}

Test(cuda, dynamic_shared_memory_comes_on_top_of_the_static) {
    put_file(
        "s.yaml",
        "{language: cuda, subjects: [{name: one, op: iota, format: i32, shared_bytes: 49152, threads: 64, "
        "longest: 8, blocks: cover, code: 'if (threadIdx.x < n) out[threadIdx.x] = threadIdx.x'}]}");
    conform("--device cuda:0 --quick --suite s.yaml");
    expect_status(0);
}

Test(cuda, nvrtcs_own_cache_is_turned_off) {
    conform("--device cuda:0 --op neg --format f16 --expr 'a ^ 0x8000 * STANDIN_NO_CACHE'");
    expect_status(0);
}
