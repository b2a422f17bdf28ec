// With a vendor's toolkit and no GPU: every kernel compiles to that vendor's machine code.
#include "checks/rival.h"
#include "kernels/source.h"
#include "runner/selftest.h"
#include "tests/toolkit.h"
#include <criterion/parameterized.h>

TestSuite(machine_code, .fini = close_toolkit);

struct target {
    char name[16];
};

static struct target targets[] = {{"sm_90"}, {"gfx90a"}, {"gfx942"}, {"gfx1100"}, {"gfx1201"}};

ParameterizedTestParameters(machine_code, screens_and_enumerators) {
    return cr_make_param_array(struct target, targets, G_N_ELEMENTS(targets));
}

ParameterizedTest(struct target *target, machine_code, screens_and_enumerators) {
    open_toolkit(target->name);
    g_autoptr(GArray) checks = selftest_checks();
    for (guint i = 0; i < checks->len; i++) {
        const struct check *check = &g_array_index(checks, struct check, i);
        // The modes after these two share the second one's kernel.
        if (check->contract.round <= ROUND_ZERO)
            expect_kernel(source_for_screen(check, 0), "conform_screen");
        if (check->op->screen == SCREEN_FMA && !check->contract.round)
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
    open_toolkit("sm_100");
    cr_expect_eq(compile_named("ptx"), 0);
}

// tests/test_headers.c compiles the suites for gfx942 and sm_90.
static struct target other_targets[] = {{"gfx90a"}, {"gfx1100"}, {"gfx1201"}};

ParameterizedTestParameters(machine_code, the_hip_suite) {
    return cr_make_param_array(struct target, other_targets, G_N_ELEMENTS(other_targets));
}

ParameterizedTest(struct target *target, machine_code, the_hip_suite) {
    open_toolkit(target->name);
    cr_expect_lt(compile_named("hip"), 550);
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
