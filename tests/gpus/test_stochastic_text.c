// The vendors' stochastic conversions compile for the targets that have them, and are absent elsewhere.
#include "kernels/suite_file.h"
#include "tests/program.h"
#include "tests/toolkit.h"

TestSuite(stochastic_text, .fini = close_toolkit);

static guint count_present(const char *name, const char *target, const char *prefix) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Suite) suite = suite_open(name, &error);
    cr_assert(suite, "%s", error->message);
    for (guint i = suite->subjects->len; i--;)
        if (!g_str_has_prefix(g_array_index(suite->subjects, struct subject, i).name, prefix))
            g_array_remove_index(suite->subjects, i);
    open_toolkit(target);
    g_autoptr(GPtrArray) present = compile_suite(suite);
    close_toolkit();
    return present->len;
}

Test(stochastic_text, cvt_rs) {
    cr_expect_eq(count_present("ptx", "sm_100", "cvt.rs"), 2 * 4 + 5 * 4);
    cr_expect_eq(count_present("ptx", "sm_120", "cvt.rs"), 0);
}

Test(stochastic_text, v_cvt_sr) {
    cr_expect_eq(count_present("hip", "gfx942", "v_cvt_sr"), 2);
    if (is_long_run())
        cr_expect_eq(count_present("hip", "gfx1201", "v_cvt_sr"), 2);
}
