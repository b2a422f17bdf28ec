// Intel's OpenCL runtime for CPUs, which has cl_khr_fp16 and two faults. docs/findings.md describes them.
#include "tests/opencl/drivers.h"

TestSuite(opencl_intel, .init = use_intel_runtime, .fini = leave_scratch);

Test(opencl_intel, default_settings_find_the_fault_in_fma) {
    sweep("--device opencl:0 --format f16 --op add,fma,exp,sin,sqrt,tanh");
    expect_status(1);
    size_t i = 0;
    json_t *subject = NULL;
    json_array_foreach (subjects(), i, subject)
        expect_text(subject, "status", strcmp(text(subject, "op"), "fma") ? "pass" : "fail");
    cr_expect_eq(number(subject_named("half + half"), "exact"), INT64_C(1) << 32);
    expect_in(last.out, "0x0b13 (0.00021589), 0x8886 (-0.00013804), 0x0095 (8.8811e-06) gave 0x0094");
    expect_in(text(json_object_get(last.record, "environment"), "compiler"),
              "CL_CONFIG_CPU_TARGET_ARCH=core-avx2");
    conform("repro out 'fma(half)'");
    expect_reproducer("fma_half_fma_f16", 1);
}

Test(opencl_intel, the_whole_suite_runs_and_raises_no_other_alarm) {
    sweep("--device opencl:0 --quick");
    size_t i = 0;
    json_t *subject = NULL;
    json_array_foreach (subjects(), i, subject) {
        const char *name = text(subject, "subject");
        bool faulty = g_regex_match_simple("^(fma\\(|convert_uint\\d*_sat(_rtz)?$)", name, 0, 0);
        cr_expect_str_eq(text(subject, "status"), faulty ? "fail" : "pass", "%s %s", name,
                         text(subject, "note"));
    }
    // Each of the NaNs, which have 10 free bits and a sign.
    cr_expect_eq(failing_by(subject_named("convert_uint_sat"), "nan_lost"), 2 * 1023);
}

Test(opencl_intel, a_typed_expression_has_half_and_its_one_fault_is_found) {
    sweep("--device opencl:0 --op add --format f16 --typed "
          "--expr 'as_ushort(a) == 0x3c00 && as_ushort(b) == 0x4248 ? a : a + b'");
    cr_expect_eq(number(only_subject(), "failing"), 1);
    cr_expect_eq(number(only_subject(), "exact"), (INT64_C(1) << 32) - 1);
    sweep("--device opencl:0 --against-device cpu --op mul --format f16 --typed --expr 'a * b' --quick");
    expect_status(0);
}

// A subject that gives back one operand shows, in a witness, what the kernel counted to.
Test(opencl_intel, the_walk_of_all_triples_gives_each_operand_its_own_digit) {
    for (const char *operand = "abc"; *operand; operand++) {
        sweep("--device opencl:0 --op fma --format f16 --full --shard 4000000/16777216 --expr %c", *operand);
        json_t *witness = json_array_get(json_object_get(only_subject(), "witnesses"), 0);
        cr_assert(witness, "%s", last.out);
        expect_text(witness, "got", text(witness, (char[]){*operand, 0}));
    }
}
