// The parts of the OpenCL back end that need no driver.
#include "devices/opencl/api.h"
#include "devices/opencl/includes.h"
#include "kernels/opencl/fit.h"
#include "kernels/suite_file.h"
#include "tests/opencl/drivers.h"

TestSuite(opencl_text, .init = enter_scratch, .fini = leave_scratch);

Test(opencl_text, the_declarations_agree_with_the_real_headers) {
    need_opencl(g_file_test("/usr/include/CL/cl.h", G_FILE_TEST_EXISTS), "install ocl-icd-opencl-dev");
    put_file(
        "check.c",
        "#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl_ext.h>\n#include \"devices/opencl/api.h\"\n"
        "#define CONSTANT(name, value) _Static_assert(CL_##name == (value), #name);\n"
        "#define FUNCTION(result, name, parameters) \\\n"
        "    _Static_assert(__builtin_types_compatible_p(__typeof__(cl##name), result parameters), #name);\n"
        "OPENCL_ERRORS(CONSTANT) OPENCL_CONSTANTS(CONSTANT) OPENCL_FUNCTIONS(FUNCTION)\n"
        "CONSTANT(DEVICE_TYPE_ALL, OPENCL_DEVICE_TYPE_ALL)\n");
    spawn("cc -fsyntax-only -I'" SOURCE_ROOT "' check.c");
    expect_status(0);
}

// What a C preprocessor makes of the text, which has no other way to find a header.
static void preprocess(const char *source) {
    g_autofree char *text = opencl_include_headers(source, (const char *const[]){"other", NULL}, NULL);
    g_mkdir_with_parents("apart", 0700);
    put_file("apart/all.c", text);
    spawn("cc -E -P -nostdinc -ffreestanding apart/all.c");
    g_auto(GStrv) words = g_regex_split_simple("\\s+", g_strstrip(last.out), 0, 0);
    g_free(last.out);
    last.out = g_strjoinv(" ", words);
}

Test(opencl_text, headers_are_put_in_place_as_a_preprocessor_would) {
    g_mkdir_with_parents("other", 0700);
    put_file("once.h", "\xef\xbb\xbf#pragma once\nonce __LINE__");
    put_file("other/a.h", "#ifndef A\n#define A\n#include \"b.h\"\na __LINE__\n#endif\n");
    put_file("other/b.h", "#include <a.h>\r\nb \\\n");
    static const char *const cases[][2] = {
        {"#include \"once.h\"\n #  include \"./once.h\" // again\nend __LINE__", "once 2 end 3"},
        {"#if 0\n#include \"once.h\"\n#include <missing.h>\n#endif\n#include \"once.h\"", "once 2"},
        {"#line 70 \"s.yaml\"\n#include /* it */ <a.h> /* of\ntwo lines */\n__FILE__ __LINE__",
         "b a 4 \"s.yaml\" 72"},
        {"/*\n#include \"once.h\"\n*/ \"/*\"\n#include <stdint.h>\n#include <b.h>\n\"*/\"",
         "\"/*\" a 4 b \"*/\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        preprocess(cases[i][0]);
        expect_status(0);
        cr_expect_str_eq(last.out, cases[i][1], "%s\ngave %s", cases[i][0], last.out);
    }
    preprocess("#define NAME \"once.h\"\n#include NAME\n");
    expect_in(last.err, "must name its header without a macro");
}

static const struct subject *find(const struct suite *suite, const char *name, const char *from) {
    for (guint i = 0; i < suite->subjects->len; i++) {
        const struct subject *s = &g_array_index(suite->subjects, struct subject, i);
        if (!strcmp(s->name, name) && operand_format(&s->check, 0) == format_find(from))
            return s;
    }
    cr_assert_fail("no %s", name);
    return NULL;
}

static struct suite *fitted(uint64_t half, uint64_t single, bool embedded, const char *flags) {
    struct suite *suite = suite_open("opencl", NULL);
    cr_assert(suite);
    opencl_fit_suite(suite, &(struct opencl_claims){true, embedded, half, single, 1024},
                     (char *[]){(char *)flags, NULL});
    return suite;
}

#define CONTRACT(suite, name, from) (find(suite, name, from)->check.contract)
enum { USUAL = OPENCL_FP_INF_NAN | OPENCL_FP_ROUND_TO_NEAREST, WHOLE = USUAL | OPENCL_FP_DENORM };

Test(opencl_text, only_a_device_that_claims_no_subnormals_may_flush_them) {
    g_autoptr(Suite) keeps = fitted(WHOLE, WHOLE, false, "");
    for (guint i = 0; i < keeps->subjects->len; i++) {
        const struct subject *s = &g_array_index(keeps->subjects, struct subject, i);
        cr_expect_not(s->check.contract.flush_inputs || s->check.contract.flush_results ||
                          s->check.contract.flush_in_bound,
                      "%s", s->name);
    }
    g_autoptr(Suite) flushes = fitted(USUAL, WHOLE, false, "");
    cr_expect(CONTRACT(flushes, "half + half", "f16").flush_inputs &&
              CONTRACT(flushes, "exp(half4)", "f16").flush_in_bound);
    cr_expect(CONTRACT(flushes, "convert_half_rtp", "f32").flush_results);
    cr_expect_not(CONTRACT(flushes, "convert_half_rtp", "f32").flush_inputs);
    g_autoptr(Suite) told = fitted(WHOLE, WHOLE, false, "-w -cl-denorms-are-zero");
    cr_expect(CONTRACT(told, "half + half", "f16").flush_results &&
              CONTRACT(told, "vstore_half", "f32").flush_inputs);
    // The storage functions never flush a half.
    cr_expect_not(CONTRACT(told, "vstore_half", "f32").flush_results ||
                  CONTRACT(told, "vload_half", "f16").flush_inputs);
}

Test(opencl_text, the_default_rounding_is_the_devices) {
    g_autoptr(Suite) suite = fitted(OPENCL_FP_INF_NAN, WHOLE, false, "");
    cr_expect_eq(CONTRACT(suite, "half * half", "f16").round, ROUND_ZERO);
    cr_expect_eq(CONTRACT(suite, "convert_half4", "i32").round, ROUND_ZERO);
    cr_expect_eq(CONTRACT(suite, "(half)float", "f32").round, ROUND_ZERO);
    cr_expect_eq(CONTRACT(suite, "convert_half_rte", "f32").round, ROUND_EVEN);
    cr_expect_eq(CONTRACT(suite, "vstore_half", "f32").round, ROUND_EVEN);
    cr_expect_eq(CONTRACT(suite, "float * float", "f32").round, ROUND_EVEN);
}

Test(opencl_text, what_a_device_does_not_promise_is_skipped) {
    g_autoptr(Suite) finite = fitted(OPENCL_FP_ROUND_TO_NEAREST, WHOLE, false, "");
    expect_in(find(finite, "half + half", "f16")->lacks, "CL_FP_INF_NAN");
    cr_expect_str_neq(find(finite, "convert_half_rte", "f32")->needs, "0");
    g_autoptr(Suite) embedded = fitted(USUAL, WHOLE, true, "");
    expect_in(find(embedded, "exp(half)", "f16")->lacks, "embedded profile");
    cr_expect_str_neq(find(embedded, "sin(half)", "f16")->needs, "0");
    cr_expect_str_neq(find(embedded, "fma(half)", "f16")->needs, "0");
    cr_expect(CONTRACT(embedded, "vstore_half", "f32").flush_results);
}

Test(opencl_text, a_users_own_terms_stay_and_groups_fit_the_device) {
    put_file("s.yaml",
             "{language: opencl, format: f16, code: a, subjects: [{name: own, op: neg, flush_inputs: true},\n"
             " {name: listed, op: exp, profile: opencl}, {name: any, op: sum}]}\n");
    g_autoptr(Suite) suite = suite_open("s.yaml", NULL);
    opencl_fit_suite(suite, &(struct opencl_claims){true, false, WHOLE, WHOLE, 256}, NULL);
    cr_expect(CONTRACT(suite, "own", "f16").flush_inputs);
    cr_expect_not(CONTRACT(suite, "listed", "f16").flush_inputs);
    // A bit for each of 64, 128 and 256, in units of 32.
    cr_expect_eq(find(suite, "any", "f16")->check.array.limits.threads, 1 << 1 | 1 << 3 | 1 << 7);
}
