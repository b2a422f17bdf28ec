// With a vendor's toolkit and no GPU: every kernel compiles to that vendor's machine code.
#include "checks/fault_model.h"
#include "devices/toolkit.h"
#include "kernels/source.h"
#include "kernels/suite_file.h"
#include "reports/words.h"
#include "sweep/selftest/vector.h"
#include "tests/program.h"
#include "tests/toolkit.h"
#include <criterion/parameterized.h>

TestSuite(machine_code, .fini = close_toolkit);

struct target {
    char name[16];
};

// The first two stand for their vendors unless the run is long.
static struct target targets[] = {{"sm_90"}, {"gfx942"}, {"gfx90a"}, {"gfx1100"}, {"gfx1201"}};

ParameterizedTestParameters(machine_code, screens_and_enumerators) {
    return cr_make_param_array(struct target, targets, is_long_run() ? G_N_ELEMENTS(targets) : 2);
}

ParameterizedTest(struct target *target, machine_code, screens_and_enumerators) {
    open_toolkit(target->name);
    g_autoptr(GArray) checks = selftest_checks();
    for (guint i = 0; i < checks->len; i++) {
        const struct check *check = &g_array_index(checks, struct check, i);
        if (!is_long_run() && check->from && check->from != format_find("f32") &&
            check->from != format_find("i64"))
            continue;
        // The modes after these two share the second one's kernel.
        bool directed = is_long_run() || check->op == operation_find("add");
        if (check->contract.round <= (directed ? ROUND_ZERO : ROUND_EVEN))
            expect_kernel(source_for_screen(check, 0), "conform_screen");
        if (check->op == operation_find("fma") && !check->contract.round)
            expect_kernel(source_for_screen(check, 1 << TRAIT_UNFUSED), "conform_screen");
    }
    expect_kernel(source_for_operands(), "conform_operands");
    expect_kernel(source_for_table_screen(), "conform_table_screen");
    expect_kernel(source_for_fill_screen(), "conform_fill_screen");
}

// Returns how many subjects the target lacks.
static guint compile_named(const char *name) {
    g_autoptr(Suite) suite = suite_open(name, NULL);
    g_autoptr(GPtrArray) present = compile_suite(suite);
    return suite->subjects->len - present->len;
}

Test(machine_code, blackwell_has_all_of_ptx) {
    only_in_long_run();
    open_toolkit("sm_100");
    cr_expect_eq(compile_named("ptx"), 0);
}

// test_headers.c compiles the suites for gfx942 and sm_90.
static struct target other_targets[] = {{"gfx1201"}, {"gfx90a"}, {"gfx1100"}};

// What HIP 6.4 lacks of the suite: the start of a target's name, and a pattern for the start of "subject:
// operation".
static const char *const absences[][2] = {
    {"gfx", "__bfloat162(u?char|u?short|u?int|u?ll)_r.:"},
    {"gfx", "__(float|u?short|u?int|u?ll)2bfloat16_r.:"},
    {"gfx",
     "(__double2half|__half2u?char_rz|__floats?2bfloat162_rn|make_bfloat162|__hcmadd|h2?tanh(_approx)?):"},
    {"gfx", "__h((add|sub|mul)2?_rn|fma2?_relu|\\w+2_mask|(min|max)2_nan):"},
    {"gfx", "__h((add|sub|mul|fma)2?_sat|(min|max)_nan|(eq|ne|[lg][te])u2): \\w+ bf16"},
    {"gfx", "__h(min|max)2: \\w+ f16"},
    {"gfx", "__hip_bfloat16( operator=)?\\((unsigned )?long"},
    {"gfx", "__hip_fp8(_\\w+\\((unsigned )?long long|x2_\\w+ operator __hip_bfloat162)"},
    {"gfx", "(__ld(cv|lu)|__st(cg|cs|wb|wt)|atomicAdd)\\("},
    {"gfx", "__ld(ca|cg|cs|g)\\(__hip_bfloat16"},
    {"gfx", "__hip_\\w*fp[46]"},
    {"gfx", "mfma_\\w+:"},
    {"gfx1", "mfma_\\w+ on gfx90a:"},
    {"gfx90a", "wmma_"},
    {"gfx1100", "wmma_\\w+_gfx12:"},
    {"gfx1201", "wmma_\\w+_w32:"},
    {"gfx1201", ".*fnuz"},
    {"gfx90a", "v_cvt_sr_"},
    {"gfx1100", "v_cvt_sr_"},
};

static bool is_expected_absence(const char *target, const struct subject *subject) {
    g_autofree char *label = check_label(&subject->check, subject->convention);
    g_autofree char *text = g_strconcat(subject->name, ": ", label, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(absences); i++)
        if (g_str_has_prefix(target, absences[i][0]) &&
            g_regex_match_simple(absences[i][1], text, G_REGEX_ANCHORED, 0))
            return true;
    return false;
}

ParameterizedTestParameters(machine_code, the_hip_suite) {
    return cr_make_param_array(struct target, other_targets, G_N_ELEMENTS(other_targets));
}

ParameterizedTest(struct target *target, machine_code, the_hip_suite) {
    only_in_long_run();
    open_toolkit(target->name);
    g_autofree char *version = toolkit_name(LANGUAGE_HIP, NULL);
    g_autoptr(Suite) suite = suite_open("hip", NULL);
    g_autoptr(GPtrArray) present = compile_suite(suite);
    for (guint i = 0; i < suite->subjects->len; i++) {
        const struct subject *subject = &g_array_index(suite->subjects, struct subject, i);
        bool expected = is_expected_absence(target->name, subject);
        // Another release may have more.
        if (g_ptr_array_find(present, subject, NULL))
            cr_expect(!expected || strcmp(version, "HIP 6.4.43484") != 0, "%s has %s", target->name,
                      subject->name);
        else
            cr_expect(expected, "%s lacks %s", target->name, subject->name);
    }
}

Test(machine_code, turing_skips_what_it_lacks_of_ptx) {
    open_toolkit("sm_75");
    cr_expect_gt(compile_named("ptx"), 0);
}

Test(machine_code, plain_c_under_nvrtc) {
    open_toolkit("sm_90");
    cr_expect_eq(compile_named(SOURCE_ROOT "/tests/faults.yaml"), 0);
}

Test(machine_code, plain_c_under_hiprtc) {
    open_toolkit("gfx942");
    cr_expect_eq(compile_named(SOURCE_ROOT "/tests/faults.yaml"), 0);
}

Test(machine_code, fused_fma_kernels) {
    open_toolkit("sm_90");
    g_autoptr(Suite) suite = suite_open(SOURCE_ROOT "/bench/fma.yaml", NULL);
    for (guint i = 0; i < suite->subjects->len; i++) {
        const struct subject *subject = &g_array_index(suite->subjects, struct subject, i);
        g_autofree char *text = source_for_subjects(subject->preamble, &subject, 1, true);
        expect_kernel(g_strconcat("#define " TRIPLES_MACRO "\n", text, NULL), "conform_triples_0");
    }
}
