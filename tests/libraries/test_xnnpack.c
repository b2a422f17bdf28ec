// The xnnpack suite on the real library, and the keys with which a suite says what is missing.
#include "tests/program.h"
#include <glib/gstdio.h>

TestSuite(libraries, .init = enter_scratch, .fini = leave_scratch);

#define XNNPACK "--suite xnnpack --device cpu --quick "
#define PLANTED                                                                                              \
    "--cflags \"'" SOURCE_ROOT "/tests/libraries/planted_xnnpack.cpp' -Wl,--wrap=xnn_run_operator,"          \
    "--wrap=xnn_setup_convert_nc_f16_f32,--wrap=xnn_run_unary_elementwise_nc,--wrap=xnn_setup_reduce_nd\" "

static json_t *conversion_to(const char *format) {
    size_t i = 0;
    json_t *row = NULL;
    json_array_foreach (subjects(), i, row)
        if (!strcmp(text(row, "op"), "convert") && !strcmp(text(row, "format"), format))
            return row;
    cr_assert_fail("no conversion to %s in:\n%s", format, last.out);
    return NULL;
}

// The input comes once in each of the three passes.
static void expect_planted_widening(void) {
    expect_status(1);
    cr_expect_eq(number(conversion_to("f32"), "inputs"), 3L * 65536);
    cr_expect_eq(number(conversion_to("f32"), "failing"), 3);
    expect_in(last.out, "3 failing (1 distinct input)");
    expect_in(last.out, ": 0x1234 (");
    expect_text(conversion_to("f16"), "status", "pass");
}

Test(libraries, a_fault_planted_in_xnnpack_is_found_and_what_it_lacks_is_skipped) {
    sweep(XNNPACK "--subject convert,approxgelu --format f16 " PLANTED);
    expect_planted_widening();
    // No release of Debian has this operator yet.
    expect_text(subject_named("approxgelu"), "status", "skipped");
    expect_in(last.out, "this XNNPACK does not offer it");
}

#define NEWER BUILD_ROOT "/xnnpack"

static void sweep_newer(const char *options) {
    g_autofree char *command =
        g_strconcat("'" NEWER "/run' '" PROGRAM "' " XNNPACK "--out out --cflags \"-I'" NEWER
                    "/usr/include' -L'" NEWER "/link'\" ",
                    options, NULL);
    spawn(command);
    last.record = json_load_file("out/run.json", 0, NULL);
    cr_assert(last.record, "%s%s", last.out, last.err);
}

Test(sweeps, debian_13s_xnnpack_has_sums_and_functions) {
    only_in_long_run();
    if (SANITIZED)
        return;
    spawn("'" SOURCE_ROOT "/tests/libraries/get-xnnpack.sh' '" NEWER "'");
    expect_status(0);
    sweep_newer("--format f16");
    expect_in(last.out, " 0 errors");
    expect_in(last.out, " 1 skipped");
    static const char *const sound[] = {"abs", "floor", "exp", "reduce sum of rows", "reduce sum of columns"};
    for (size_t i = 0; i < G_N_ELEMENTS(sound); i++)
        expect_text(subject_named(sound[i]), "status", "pass");
    expect_text(subject_named("sign"), "status", "fail");

    sweep_newer("--subject convert --format f16 " PLANTED);
    expect_planted_widening();
    sweep_newer("--op sum --case 'pattern=marks m=5 n=100' " PLANTED);
    cr_expect_eq(failing_by(subject_named("reduce sum of rows"), "exact_sum_missed"), 1);
    cr_expect_eq(failing_by(subject_named("reduce sum of columns"), "exact_sum_missed"), 1);
}

Test(libraries, a_missing_library_gets_one_message) {
    put_file("cc", "#!/bin/bash\nexec c++ \"${@/#-lXNNPACK/-lXNNPACK_is_missing}\"\n");
    g_chmod("cc", 0700);
    conform(XNNPACK "--op abs,neg --cc ./cc");
    expect_status(2);
    const char *advice = strstr(last.err, "apt install g++ libxnnpack-dev");
    cr_assert(advice, "%s", last.err);
    cr_expect(!strstr(advice + 1, "apt install") && !strstr(last.out, "ERROR"), "%s%s", last.out, last.err);
}

Test(libraries, install_is_told_for_a_missing_header_and_not_for_a_mistake) {
    put_file("s.yaml",
             "install: get it from the shop\ninclude: shop.h\nformat: f16\n"
             "subjects: [{name: mistake, op: abs, code: a +}, {name: right, op: neg, code: a ^ SIGN}]\n");
    conform("--device cpu --suite s.yaml");
    expect_status(2);
    expect_in(last.err, "get it from the shop");
    expect_in(last.err, "shop.h");
    put_file("shop.h", "#define SIGN 0x8000\n");
    sweep("--device cpu --suite s.yaml");
    expect_text(subject_named("mistake"), "status", "error");
    expect_text(subject_named("right"), "status", "pass");
    cr_expect(!strstr(last.err, "from the shop") && !strstr(last.out, "from the shop"));
}

Test(libraries, runs_if_is_tried_on_every_run) {
    put_file("s.yaml", "include: stdlib.h\nformat: f16\nop: neg\ncode: a ^ 0x8000\nsubjects:\n"
                       "- {name: told, runs_if: getenv(\"HAS_$op\"), lacks: no such unit}\n"
                       "- {name: untold, needs: 1, runs_if: 2 < 1}\n"
                       "- {name: crashes, runs_if: '(abort(), 1)'}\n- {name: always}\n");
    sweep("--device cpu --suite s.yaml");
    expect_text(subject_named("told"), "status", "skipped");
    expect_in(last.out, "no such unit");
    expect_in(last.out, "needs 1 and 2 < 1");
    expect_text(subject_named("crashes"), "status", "error");
    expect_text(subject_named("always"), "status", "pass");
    g_setenv("HAS_neg", "1", true);
    sweep("--device cpu --suite s.yaml");
    expect_text(subject_named("told"), "status", "pass");

    put_file("s.yaml", "language: cuda\nsubjects: [{op: neg, format: f16, code: a, runs_if: 1}]\n");
    conform("list --suite s.yaml");
    expect_status(2);
    expect_in(last.err, "'runs_if' goes with code in c or c++");
}
