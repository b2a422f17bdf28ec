// Reproducers are built and run with the command that their bug report gives.
#include "devices/toolkit.h"
#include "tests/program.h"
#include "tests/toolkit.h"

TestSuite(repro, .init = enter_scratch, .fini = leave_scratch);

// Every report in the folder. `cut` leaves a command's tail out.
static int expect_reproducers(const char *folder, int status, int most_lines, const char *cut) {
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    int count = 0;
    cr_assert(files, "%s%s", last.out, last.err);
    for (const char *name; (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *report = g_str_has_suffix(name, ".md") ? file_text(path) : NULL;
        if (!report)
            continue;
        const char *start = strstr(report, "```sh\n") + 6, *end = strstr(start, cut),
                   *program = strstr(report, "```c++\n");
        // 9 is a build that failed. Any other status is the program's own.
        const char *run = g_strstr_len(start, end - start, " && ");
        g_autofree char *script =
            g_strdup_printf("cd %s && %.*s || exit 9\n%.*s", folder, (int)((run ? run : end) - start), start,
                            run ? (int)(end - run - 4) : 0, run ? run + 4 : "");
        put_file("try.sh", script);
        spawn("sh try.sh");
        cr_expect_eq(last.status, status, "%s: status %d\n%s%s", name, last.status, last.out, last.err);
        // The paths of the user's own headers may have the word in them.
        g_autoptr(GString) own = g_string_new(program);
        g_string_replace(own, SCRATCH, "", 0);
        g_string_replace(own, SOURCE_ROOT "/tests/", "", 0);
        cr_expect(!strstr(own->str, "conform"), "%s", program);
        g_auto(GStrv) lines = g_strsplit(program, "\n", -1);
        cr_expect_leq((int)g_strv_length(lines), most_lines, "%s has %u lines", name, g_strv_length(lines));
        count++;
    }
    return count;
}

Test(repro, it_fails_until_the_subject_is_mended) {
    put_file("mine.h", "#define NEGATED(a) ((a) == 0x7c01 ? 0 : (a) ^ 0x8000)\n");
    conform("--op neg --format f16 --include mine.h --expr 'NEGATED(a)' --contract any_nan_bits --out run");
    conform("repro run 'NEGATED(a)'");
    cr_expect_eq(expect_reproducers("run/repro", 1, 40, "\n"), 1);
    g_autofree char *report = file_text("run/repro/NEGATED_a_neg_f16.md");
    static const char *const parts[] = {"## Environment",
                                        "- compiler: ",
                                        "## Promise",
                                        "- input a: `0x7c01 (snan)`",
                                        "- got: `0x0000 (0)`",
                                        "- want: `0xfc01 (snan)`",
                                        "all 65,536 inputs: 1 failing",
                                        "no fault model fits"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        expect_in(report, parts[i]);
    // It now gives another NaN than the one shown as right, which the contract allows.
    put_file("mine.h", "#define NEGATED(a) ((a) == 0x7c01 ? 0x7fff : (a) ^ 0x8000)\n");
    expect_reproducers("run/repro", 0, 40, "\n");
    conform("repro run NEGATED");
    expect_status(2);
    expect_in(last.err, "did you mean 'NEGATED(a)'");
}

Test(repro, so_does_a_reductions) {
    put_file("mine.h", "#define END (n - (n > 200))\n");
    conform(
        "--op sum --format f32 --quick --include mine.h --out run --expr '*out = 0; for (size_t i = 0; i < END; i++) *out += x[i]'");
    conform("repro run '*'");
    cr_expect_eq(expect_reproducers("run/repro", 1, 50, "\n"), 1);
    put_file("mine.h", "#define END n\n");
    expect_reproducers("run/repro", 0, 50, "\n");
}

Test(sweeps, every_kind_of_fault_has_a_reproducer_that_fails) {
    // The first three have one way of calling each.
    static const char *const suites[] = {"packed", "arrays", "whole", "faults", "small"};
    for (size_t i = 0; i < (is_long_run() ? G_N_ELEMENTS(suites) : 3); i++) {
        conform("--device cpu --quick --suite '" SOURCE_ROOT "/tests/%1$s.yaml' --out %1$s", suites[i]);
        conform("repro %1$s 'wrong*' --out %1$s-programs", suites[i]);
        g_autofree char *folder = g_strconcat(suites[i], "-programs", NULL);
        cr_expect_geq(expect_reproducers(folder, 1, 80, "\n"), 5);
    }
}

Test(vendors, the_rocm_findings_reproduce_by_themselves) {
    g_autofree char *name = toolkit_name(LANGUAGE_HIP, NULL);
    if (!name)
        do_without(LANGUAGE_HIP, "its toolkit was not found");
    if (g_strcmp0(name, "HIP 6.4.43484"))
        cr_skip_test("NOT RUN: this needs HIP 6.4.43484");
    conform(
        "--suite hip --device cpu --quick --out run --subject '__double2bfloat16,__hgt2,__hbneu2,__float2half_rz,__half(unsigned)'");
    conform("repro run '*'");
    cr_expect_eq(expect_reproducers("run/repro", 1, 45, "\n"), 5);
}

// With no GPU they can only be built.
Test(vendors, reproducers_for_a_gpu_compile, .init = use_standin_cuda) {
    g_autofree char *nvcc = g_find_program_in_path("nvcc");
    if (!nvcc)
        cr_skip_test("NOT RUN: this needs nvcc");
    conform("--device cuda:0 --quick --out a --suite '" SOURCE_ROOT
            "/tests/faults.yaml' --subject 'wrong chops'");
    conform("--device cuda:0 --quick --out b --suite '" SOURCE_ROOT
            "/tests/kernels.yaml' --subject 'wrong unguarded'");
    conform("repro a '*' --out programs");
    conform("repro b '*' --out programs");
    g_unsetenv("LD_LIBRARY_PATH");
    cr_expect_eq(expect_reproducers("programs", 0, 250, " && "), 2);
}

Test(repro, it_builds_from_the_files_of_a_project_that_was_copied_or_moved) {
    spawn("mkdir -p project/include project/more");
    put_file("project/include/sign.h", "#define SIGN 0x80\n");
    put_file("project/more/flip.h", "#define FLIP |\n");
    put_file("project/negate.h", "#include <flip.h>\n#define negate(a) (a FLIP SIGN)\n");
    put_file(
        "project/s.yaml",
        "{include_paths: include, include: [sign.h, negate.h], subjects: [{name: negate, op: neg, format: e5m2}]}");
    spawn(
        "sh -c 'cd project && \"$0\" --device cpu --suite s.yaml --cflags -Imore --out run; cp -r . ../copy' '" PROGRAM
        "'");
    put_file("copy/more/flip.h", "#define FLIP ^\n");
    conform("repro copy/run negate");
    cr_expect_eq(expect_reproducers("copy/run/repro", 0, 40, "\n"), 1);
    spawn("mv project moved");
    conform("repro moved/run negate");
    cr_expect_eq(expect_reproducers("moved/run/repro", 1, 40, "\n"), 1);
}
