// Subjects that misbehave, on the CPU: they get their own verdict and leave the others alone.
#include "tests/program.h"
#include <glib/gstdio.h>

TestSuite(subjects, .init = enter_scratch, .fini = leave_scratch);

// The subjects that --quick walks whole have one operand, or are sums and products of two.
static json_int_t size_of_space(const json_t *subject) {
    static const struct {
        const char *prefix;
        int bits;
    } widths[] = {{"bf16", 16}, {"f16", 16}, {"e4m3", 8}, {"e5m2", 8},
                  {"e8m0", 8},  {"e2m3", 6}, {"e3m2", 6}, {"e2m1", 4}};
    const char *operand = text(subject, *text(subject, "from") ? "from" : "format"),
               *op = text(subject, "op");
    int operands = !strcmp(op, "add") || !strcmp(op, "mul") ? 2 : 1;
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++)
        if (g_str_has_prefix(operand, widths[i].prefix))
            return (json_int_t)1 << widths[i].bits * operands;
    cr_assert_fail("%s: no width for %s", text(subject, "subject"), operand);
    return 0;
}

Test(sweeps, the_cpu_suite_passes_and_gives_reasons_for_skips) {
    // The test of the wheel runs the bf16 subjects.
    sweep("--quick %s", is_long_run() ? "" : "--format f16,e4m3,e2m1,e8m0,i8,mxfp4,nvfp4,q4_0");
    expect_status(0);
    cr_expect(g_str_has_prefix(last.out, "cpu: "));
    size_t i = 0;
    json_t *s = NULL;
    json_array_foreach (subjects(), i, s) {
        if (!strcmp(text(s, "status"), "skipped")) {
            cr_expect(*text(s, "note") && !number(s, "inputs"), "%s", text(s, "subject"));
            continue;
        }
        // A sample's size is fixed by the plan, before anything is judged.
        json_int_t size = !strcmp(text(s, "coverage"), "exhaustive")
                              ? size_of_space(s)
                              : number(json_object_get(s, "standing"), "whole_inputs");
        cr_expect_geq(size, 16);
        cr_expect_eq(number(s, "exact") + number(s, "within_ulp"), size, "%s", text(s, "subject"));
    }
    expect_text(subject_named("powf"), "coverage", "sampled");
    expect_text(subject_named("erff"), "coverage", "sampled");
    expect_text(subject_named("float sqrt"), "coverage", "exhaustive");
}

Test(subjects, threads_leave_no_trace) {
    const char *half_wrong = ADD_BF16 "--quick --expr 'to_bf(bf(a) + bf(b)) ^ (b & 1) * (a >> 7)'";
    sweep("%s --jobs 1", half_wrong);
    expect_status(1);
    g_autofree char *alone = verdict_text(only_subject());
    sweep("%s --jobs 7", half_wrong);
    g_autofree char *shared = verdict_text(only_subject());
    cr_expect_str_eq(alone, shared);
}

#ifdef __x86_64__
// Up to gcc 12, -ffast-math links in start-up code that turns flushing on. The constructor does the same for
// the compilers that no longer do.
Test(subjects, fast_math_flushes_on_every_thread_and_not_in_the_screen) {
    put_file(
        "start.h",
        "#include <xmmintrin.h>\n#if __GNUC__ > 12 || defined(__clang__)\n"
        "__attribute__((constructor)) static void start(void) { _mm_setcsr(_mm_getcsr() | 0x8040); }\n#endif\n");
    const char *multiply = "--op mul --format bf16 --quick " SUBJECTS_H;
    sweep("%s --jobs 8 --include start.h --cflags=-ffast-math --expr 'to_bf(bf(a) * bf(b))'", multiply);
    expect_status(1);
    json_int_t flushed = failing_by(only_subject(), "subnormal_input_flushed");
    sweep("%s --jobs 1 --expr 'flush_bf(to_bf(bf(flush_bf(a)) * bf(flush_bf(b))))'", multiply);
    cr_expect_gt(flushed, 0);
    cr_expect_eq(flushed, failing_by(only_subject(), "subnormal_input_flushed"));
}

Test(subjects, modes_that_one_leaves_on_reach_no_screen_and_no_other_subject) {
    put_file(
        "s.yaml",
        "format: bf16\ninclude: [xmmintrin.h, '" SOURCE_ROOT "/tests/subjects.h']\n"
        "prelude: |\n  static uint32_t spoil(uint32_t x) { _mm_setcsr(0xffc0); return x; }\n"
        "  static uint32_t narrow(uint32_t a) { return (a & 0x7fffffff) > 0x7f800000 ? 0x7fc0 : (a + 0x7fff + (a >> 16 & 1)) >> 16; }\n"
        "subjects:\n- {name: spoiler, op: convert, from: f32, code: spoil(narrow(a))}\n"
        "- {name: flusher, op: mul, code: 'spoil(to_bf(bf(flush_bf(a)) * bf(b)))'}\n"
        "- {name: bystander, op: mul, code: to_bf(bf(a) * bf(b))}\n");
    sweep("--suite s.yaml --quick");
    expect_text(subject_named("spoiler"), "status", "pass");
    cr_expect_gt(failing_by(subject_named("flusher"), "subnormal_input_flushed"), 0);
    expect_text(subject_named("bystander"), "status", "pass");
}
#endif

Test(subjects, crashes_hangs_and_compile_errors_spare_the_rest) {
    put_file("s.yaml", "op: neg\nformat: f16\ninclude: [stdlib.h, stdio.h, unistd.h]\nsubjects:\n"
                       "- {name: crashes, code: '*(volatile unsigned *)(8ul * a)'}\n"
                       "- {name: exits, code: '(exit(0), a)'}\n"
                       "- {name: hangs, code: '(pause(), a)'}\n"
                       "- {name: misspelt, code: a ^ sign}\n"
                       "- {name: wrong, code: a}\n"
                       "- {name: prints, code: '(a || puts(\"chat\" \"ter\"), a ^ 0x8000)'}\n");
    sweep("--suite s.yaml --timeout 2");
    expect_status(3);
    static const char *const notes[][2] = {{"crashes", "Segmentation fault"},
                                           {"exits", "exited with status 0"},
                                           {"hangs", "--timeout"},
                                           {"misspelt", "s.yaml:8"}};
    for (int i = 0; i < 4; i++) {
        expect_text(subject_named(notes[i][0]), "status", "error");
        expect_in(text(subject_named(notes[i][0]), "note"), notes[i][1]);
    }
    expect_text(subject_named("wrong"), "status", "fail");
    expect_text(subject_named("prints"), "status", "pass");
    cr_expect(!strstr(last.out, "chatter") && strstr(last.err, "chatter"));
}

Test(subjects, a_run_of_nothing_but_skips_is_an_error) {
    put_file("s.yaml", "subjects: [{op: neg, format: f16, code: a, needs: '0', lacks: no such unit}]");
    sweep("--suite s.yaml");
    expect_status(3);
    expect_in(last.out, "no such unit");
    expect_in(last.out, "nothing ran");
}

Test(subjects, the_cache_follows_nested_headers_flags_and_damage) {
    g_autofree char *cache = g_canonicalize_filename("cache", NULL);
    g_setenv("XDG_CACHE_HOME", cache, true);
    const char *negate = "--op neg --format f16 --include outer.h --expr 'a ^ SIGN'";
    put_file("outer.h", "#include \"inner.h\"\n");
    put_file("inner.h", "#ifndef SIGN\n#define SIGN 0x8000\n#endif\n");
    sweep("%s", negate);
    expect_status(0);
    g_autoptr(GDir) folder = g_dir_open("cache/conform", 0, NULL);
    g_autofree char *entry = g_build_filename("cache/conform", g_dir_read_name(folder), NULL);
    put_file(entry, "no longer a shared object");
    sweep("%s", negate);
    expect_status(0);
    sweep("%s --cflags=-DSIGN=0", negate);
    expect_status(1);
    put_file("inner.h", "#ifndef SIGN\n#define SIGN 0x4000\n#endif\n");
    sweep("%s", negate);
    expect_status(1);
}

Test(subjects, a_bound_is_judged_exactly) {
    const char *chop =
        "--op convert --from f32 --format bf16 --quick " SUBJECTS_H "--expr 'chop_bf(from_bits(a))'";
    sweep("%s --ulp 1", chop);
    expect_status(0);
    cr_expect_gt(number(only_subject(), "within_ulp"), 0);
    cr_expect_float_eq(json_real_value(json_object_get(only_subject(), "max_ulp")), 1 - 0x1p-16, 1e-8);
    sweep("%s --ulp 0.99998", chop);
    expect_status(1);
    sweep("%s --round rz", chop);
    cr_expect_eq(number(only_subject(), "exact"), number(only_subject(), "inputs"));
}
