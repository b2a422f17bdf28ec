// The vendors' own host code. What it gets wrong is tied to the version of its headers: docs/findings.md.
#include "devices/gpu/gpu.h"
#include "devices/toolkit.h"
#include "tests/program.h"
#include "tests/toolkit.h"

TestSuite(vendors, .init = enter_scratch, .fini = leave_scratch);

static void need_toolkit(enum language language, const char *version) {
    g_autofree char *name = toolkit_name(language, NULL);
    if (!name)
        do_without(language, "its toolkit was not found");
    if (version && g_strcmp0(name, version))
        cr_skip_test("NOT RUN: this needs %s, and found %s", version, name);
}

static json_t *row(const char *name, const char *format) {
    size_t i = 0;
    json_t *subject = NULL;
    json_array_foreach (subjects(), i, subject)
        if (!strcmp(text(subject, "subject"), name) && !strcmp(text(subject, "format"), format))
            return subject;
    cr_assert_fail("no %s in %s", name, format);
    return NULL;
}

static int count_with_status(const char *status) {
    size_t i = 0;
    int count = 0;
    json_t *subject = NULL;
    json_array_foreach (subjects(), i, subject)
        count += !strcmp(text(subject, "status"), status);
    return count;
}

Test(vendors, hip_6_4s_faults_are_found) {
    need_toolkit(LANGUAGE_HIP, "HIP 6.4.43484");
    sweep(
        "--suite hip --device cpu --quick %s",
        is_long_run()
            ? ""
            : "--subject '__double2bfloat16,__hgt2,__hbneu2,__float2half_rz,__hisnan2,__hne,__hip_bfloat162 operator<,"
              "__half operator<=,__hadd,__hfma_relu,__hip_cvt_float_to_fp8*'");
    expect_status(1);
    static const char *const findings[][3] = {{"__double2bfloat16", "bf16", "wrong_neighbour"},
                                              {"__hgt2", "bf16", "gross_error"},
                                              {"__hbneu2", "bf16", "gross_error"},
                                              {"__float2half_rz", "f16", "wrong_neighbour"},
                                              {"__hisnan2", "bf16", "gross_error"},
                                              {"__hne", "f16", "nan_compare"},
                                              {"__hip_bfloat162 operator<", "bf16", "gross_error"},
                                              {"__half operator<=", "f16", "nan_compare"}};
    for (size_t i = 0; i < G_N_ELEMENTS(findings); i++)
        cr_expect_gt(failing_by(row(findings[i][0], findings[i][1]), findings[i][2]), 0, "%s",
                     findings[i][0]);
    g_autofree char *page = file_text("out/report.html");
    cr_expect_lt(strlen(page), 5000000);
    if (is_long_run())
        cr_expect_eq(count_with_status("fail"),
                     68 + 157 + 4); // of the 16-bit headers, of hip_fp8.h, and of its stochastic path
    // The summary has one witness for a group, which in the whole suite is led by a conversion from bf16.
    g_autofree char *witnesses = file_text("out/failures.csv");
    cr_expect(g_regex_match_simple("__hip_cvt_float_to_fp8.*,0x1a800001,.*,0x01,.*0x00", witnesses, 0, 0));
    expect_in(last.out, is_long_run() ? "0x1a81 (5.335e-23) gave 0x01 (0.0019531), want 0x00 (0)"
                                      : "0x1a800001 (5.29395655e-23) gave 0x01 (0.0019531), want 0x00 (0)");
    expect_in(last.out, "only for |a| in [2^-74, 2^-72)");
    expect_in(text(json_object_get(row("__hgt2", "bf16"), "contract"), "source"), "AMD's own promise");
    expect_in(text(json_object_get(row("__hbneu2", "bf16"), "contract"), "source"), "AMD promises nothing");
    expect_text(row("__hadd", "bf16"), "status", "pass");
    expect_text(row("__hfma_relu", "f16"), "status", "skipped");
}

Test(vendors, cuda_13s_host_code) {
    need_toolkit(LANGUAGE_CUDA, "CUDA 13.0");
    sweep("--suite cuda --device cpu --quick --format bf16 --op 'min*,max*,add,fma,lt,exp'");
    expect_status(1);
    expect_text(json_object_get(last.record, "environment"), "path", "host");
    cr_expect_eq(failing_by(row("__hmax_nan", "bf16"), "sign_of_zero"),
                 number(row("__hmax_nan", "bf16"), "failing"));
    cr_expect_eq(count_with_status("fail"), 4);
    expect_text(row("__hmax", "bf16"), "status", "pass");
    expect_text(row("hexp", "bf16"), "status", "skipped");
}

// Saves the program in docs/findings.md whose first line names this file. Returns the output that it
// promises, which is the word that opens the comment after its printf.
static char *put_finding(const char *name) {
    g_autofree char *page = file_text(SOURCE_ROOT "/docs/findings.md");
    g_autofree char *pattern = g_strdup_printf("^```c\\S*\n(// %s\n.*?printf.*?// ([-\\w]+).*?)^```", name);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, page, G_REGEX_MULTILINE | G_REGEX_DOTALL, 0);
    cr_assert_eq(g_strv_length(parts), 4, "docs/findings.md has no %s", name);
    put_file(name, parts[1]);
    return g_strconcat(parts[2], "\n", NULL);
}

static void expect_finding(const char *name, const char *build_command) {
    g_autofree char *promised = put_finding(name);
    spawn(build_command);
    expect_status(0);
    spawn("./a.out");
    expect_status(0);
    cr_expect_str_eq(last.out, promised);
}

Test(vendors, the_manuals_cuda_finding_prints_what_it_says) {
    need_toolkit(LANGUAGE_CUDA, "CUDA 13.0");
    g_autofree char *root = toolkit_root(LANGUAGE_CUDA);
    g_autofree char *command = g_strdup_printf("c++ -I'%s/include' zeros.cpp", root);
    expect_finding("zeros.cpp", command);
}

#ifdef __x86_64__
Test(vendors, the_manuals_clang_finding_prints_what_it_says) {
    need_toolkit(LANGUAGE_HIP, "HIP 6.4.43484");
    g_autofree char *clang = rocm_compiler();
    g_autofree char *command = g_strdup_printf("'%s' -O2 -mf16c -x c narrow.c", clang);
    expect_finding("narrow.c", command);
}
#endif

Test(vendors, hips_header_and_runtime_are_what_the_back_end_assumes) {
    need_toolkit(LANGUAGE_HIP, NULL);
    put_file(
        "layout.c",
        "#include <hip/hip_runtime_api.h>\n#include <stddef.h>\n#include \"devices/gpu/hip_properties.h\"\n"
        "_Static_assert(sizeof(struct hip_properties) == sizeof(hipDeviceProp_tR0600), \"size\");\n"
        "_Static_assert(offsetof(struct hip_properties, target) == offsetof(hipDeviceProp_tR0600, gcnArchName), \"place\");\n"
        "_Static_assert(hipErrorNoDevice == 100 && hipStreamDefault == 0, \"codes\");\n");
    g_autofree char *root = toolkit_root(LANGUAGE_HIP);
    g_autofree char *command = g_strdup_printf(
        "cc -fsyntax-only -D__HIP_PLATFORM_AMD__ -I'%s/include' -I'%s' layout.c", root, SOURCE_ROOT);
    spawn(command);
    expect_status(0);
    // This binds every symbol in the real library.
    conform("devices");
    expect_status(0);
}

// cuda.h turns a plain name into its versioned symbol, so a name that it would still change is the wrong one.
Test(vendors, cudas_headers_are_what_the_back_end_assumes) {
    need_toolkit(LANGUAGE_CUDA, NULL);
    g_autoptr(GString) program = g_string_new(
        "#include <cuda.h>\n#include <nvrtc.h>\n#define TEXT(x) #x\n#define SYMBOL(x) TEXT(x)\n"
        "static_assert(CUDA_ERROR_NO_DEVICE == 100 && CUDA_ERROR_STUB_LIBRARY == 34 && CU_STREAM_DEFAULT == 0 &&\n"
        "    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR == 75 && CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR == 76 &&\n"
        "    NVRTC_ERROR_INVALID_OPTION == 5 && NVRTC_ERROR_COMPILATION == 6 && sizeof(CUdeviceptr) == 8);\n");
#define CUDA_SYMBOL(field, cuda, hip, parameters) cuda,
    static const char *const symbols[] = {DRIVER_FUNCTIONS(CUDA_SYMBOL) "cuDeviceGetAttribute",
                                          "cuDevicePrimaryCtxRetain", "cuCtxSetCurrent"};
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++)
        g_string_append_printf(
            program, "static_assert(sizeof &%2$.*1$s && !__builtin_strcmp(SYMBOL(%2$.*1$s), \"%2$s\"));\n",
            (int)strcspn(symbols[i], "_"), symbols[i]);
    put_file("symbols.cpp", program->str);
    g_autofree char *root = toolkit_root(LANGUAGE_CUDA);
    g_autofree char *command =
        g_strdup_printf("c++ -std=c++17 -fsyntax-only -I'%s/include' symbols.cpp", root);
    spawn(command);
    expect_status(0);
}
