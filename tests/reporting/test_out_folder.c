// Nothing that a user has is written over, and nothing that was counted is lost.
#include "reports/out_folder.h"
#include "tests/program.h"
#include <glib/gstdio.h>

TestSuite(out_folder, .init = enter_scratch, .fini = leave_scratch);

#define NEGATE "--op neg --format e5m2 --expr 'a ^ 0x80' "

static void expect_file(const char *name, const char *wanted) {
    g_autofree char *found = file_text(name);
    cr_expect_str_eq(found, wanted, "%s", name);
}

Test(out_folder, another_programs_files_are_not_overwritten) {
    static const char *const names[] = {"results.csv", "failures.csv", "report.html", "junit.xml",
                                        "run.json"};
    static const char *const mine = "a,result\n3c,bc\n";
    conform(NEGATE "--out run");
    conform(NEGATE "--out sim");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename("sim", names[i], NULL);
        put_file(path, mine);
        conform("verify --op neg --format e5m2 %s --out sim/.", path);
        expect_status(2);
        expect_in(last.err, "would be overwritten");
        conform(NEGATE "--out sim");
        expect_status(2);
        expect_file(path, mine);
        g_remove(path);
    }
    put_file("report.html", mine);
    conform("report run run");
    expect_status(2);
    expect_file("report.html", mine);
}

Test(out_folder, a_baseline_a_shard_and_another_runs_reports_are_not_overwritten) {
    conform(NEGATE "--out run");
    conform(NEGATE "--shard 0/1 --out part");
    spawn("ln -s run link");
    g_autofree char *before = file_text("run/run.json");
    static const char *const cases[][2] = {
        {NEGATE "--baseline run --out ./run/", "overwrite the baseline"},
        {NEGATE "--baseline run/run.json --out link", "overwrite the baseline"},
        {"merge part --baseline link --out run", "overwrite the baseline"},
        {"merge part --out part", "overwrite the shard"},
        {"report part --out run", "a run of its own"},
        {"report part run --out run", "a run of its own"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
    expect_file("run/run.json", before);
}

Test(out_folder, every_unfinished_run_is_kept) {
    g_mkdir("run", 0777);
    put_file("results.txt", "3c bc\n");
    put_file("run/checkpoint.json", "first");
    conform(NEGATE "--out run");
    expect_status(0);
    put_file("run/checkpoint.json", "second");
    conform("verify --op neg --format e5m2 results.txt --out run");
    expect_status(0);
    expect_in(last.err, "run/checkpoint.old.2.json");
    expect_file("run/checkpoint.old.json", "first");
    expect_file("run/checkpoint.old.2.json", "second");
}

Test(out_folder, a_folder_has_one_run_at_a_time) {
    struct out_folder *held = out_folder_open("run", false, NULL);
    conform(NEGATE "--out run");
    expect_status(2);
    expect_in(last.err, "another run is using run");
    out_folder_close(held);
    conform(NEGATE "--out run");
    expect_status(0);
    spawn("ls -A run");
    cr_expect_str_eq(last.out, "failures.csv\njunit.xml\nreport.html\nresults.csv\nrun.json\n");
}

Test(out_folder, an_empty_shard_passes_and_merges) {
    for (int i = 0; i < 3; i++) {
        conform(NEGATE "--shard %d/3 --out part%d", i, i);
        expect_status(0);
    }
    conform("merge part0 part1 part2");
    expect_status(0);
    expect_in(last.out, "all 256 inputs: exact");
}

Test(out_folder, a_merge_keeps_the_counts_of_shards_beside_one_that_broke) {
    for (int i = 0; i < 2; i++)
        conform(
            "--op neg --format f16 --expr 'a == 5 ? (__builtin_trap(), 0) : a ^ 0x8000 ^ (a == 0xbc00)' --shard %d/2 --out part%d",
            i, i);
    for (int i = 0; i < 2; i++) {
        conform("merge part%d part%d --out whole", i, 1 - i);
        expect_status(3);
        g_autofree char *results = file_text("whole/results.csv");
        expect_in(results, ",32768,32767,0,1,1,error,");
    }
}

Test(out_folder, no_option_is_dropped) {
    static const char *const cases[][2] = {
        {"--suite cpu --suite hip", "give one --suite"},
        {NEGATE "--out a --out b", "give one --out"},
        {NEGATE "--contract any_zero --contract via_f32", "semicolons"},
        {NEGATE "--ulp 1 --contract 'ulp 2'", "--ulp and --contract disagree"},
        {NEGATE "--round rz --contract 'round rn'", "--round and --contract disagree"},
        {"verify --op neg --format f16 --subject a,b -", "one --subject"},
        {"--forma f16", "write --format in full"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
    conform(NEGATE "--jobs 1 --jobs=1");
    expect_status(0);
}

// 0.5 is 2^1073 ulps of f64 from zero.
Test(out_folder, an_error_too_large_for_a_double_leaves_a_record_that_can_be_read) {
    sweep("--device cpu --op convert --from f16 --format f64 --expr 0x3fe0000000000000");
    expect_status(1);
    conform("repro out '*'");
    expect_status(0);
}
