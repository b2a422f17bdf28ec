// A hostile machine gives the right verdict or a clear error, and harms no earlier run.
#include "tests/program.h"
#include <glib/gstdio.h>
#include <utime.h>

static void use_own_cache(void) {
    enter_scratch();
    g_autofree char *cache = g_canonicalize_filename("cache", NULL);
    g_setenv("XDG_CACHE_HOME", cache, true);
}

TestSuite(mishaps, .init = use_own_cache, .fini = leave_scratch);

#define NEGATE "--op neg --format f16 --expr 'a ^ 0x8000'"

static int count_entries(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    int count = 0;
    while (g_dir_read_name(listing))
        count++;
    return count;
}

// A limit on file size fails a write as a full disk does. The CSV files fit under it, and the page does not.
Test(mishaps, a_full_disk_leaves_the_earlier_run_whole) {
    put_file("cases.txt", "0001 0001\n");
    sweep(NEGATE);
    g_autofree char *before = file_text("out/results.csv");
    spawn(
        "sh -c 'trap \"\" XFSZ; exec prlimit --fsize=4000 \"$0\" verify --op neg --format f16 cases.txt --out out' '" PROGRAM
        "'");
    expect_status(3);
    expect_in(last.err, "File too large");
    expect_in(last.out, "1 failing");
    g_autofree char *after = file_text("out/results.csv");
    cr_expect_str_eq(before, after);
    cr_expect_eq(count_entries("out"), 5);
}

Test(mishaps, a_compiler_that_crashes_costs_only_its_subject) {
    put_file("flaky-cc", "#!/bin/sh\nfor word; do case $word in *.c)\n"
                         "  grep -q CRASH \"$word\" && kill -SEGV $$\n"
                         "  grep -q KILL_WORKER \"$word\" && kill -KILL $PPID\nesac; done\nexec cc \"$@\"\n");
    g_chmod("flaky-cc", 0700);
    put_file(
        "s.yaml",
        "{op: neg, format: f16, subjects: [{name: first, code: a ^ 0x8000}, {name: crashes, code: a /* CRASH */},\n"
        " {name: kills, code: a /* KILL_WORKER */}, {name: last, code: a ^ 0x8000}]}");
    sweep("--suite s.yaml --cc ./flaky-cc");
    expect_status(3);
    expect_in(text(subject_named("crashes"), "note"), "killed by signal 11");
    expect_in(text(subject_named("kills"), "note"), "while compiling");
    expect_text(subject_named("first"), "status", "pass");
    expect_text(subject_named("last"), "status", "pass");
}

Test(mishaps, the_cache_is_private_and_optional) {
    GStatBuf status;
    put_file("cache", "a file, where the folder would be");
    sweep(NEGATE);
    expect_status(0);
    g_remove("cache");
    g_mkdir_with_parents("cache/conform", 0700);
    g_chmod("cache/conform", 0777);
    sweep(NEGATE);
    expect_status(0);
    cr_expect_eq(count_entries("cache/conform"), 0);
    g_chmod("cache/conform", 0755);
    sweep(NEGATE);
    cr_expect_eq(count_entries("cache/conform"), 1);
    cr_expect(!g_stat("cache/conform", &status) && (status.st_mode & 0777) == 0700);
}

Test(mishaps, the_cache_drops_its_oldest_entries) {
    static const char *const names[] = {"cache/conform/00000000000000000000000000000000",
                                        "cache/conform/11111111111111111111111111111111",
                                        "cache/conform/notes.txt"};
    g_mkdir_with_parents("cache/conform", 0700);
    for (int i = 0; i < 3; i++) {
        put_file(names[i], "");
        cr_assert(!truncate(names[i], 300 << 20) && !utime(names[i], &(struct utimbuf){0, 1000 + i % 2}));
    }
    sweep(NEGATE);
    for (int i = 0; i < 3; i++)
        cr_expect_eq(g_file_test(names[i], G_FILE_TEST_EXISTS), i > 0, "%s", names[i]);
}

Test(mishaps, runs_that_share_a_cache_keep_their_own_verdicts) {
    put_file(
        "race",
        "for i in 1 2 3 4 5 6; do\n"
        "  (\"$1\" --device cpu --op neg --format f16 --expr \"a ^ $((i % 2)) << 15\" >/dev/null; echo $? >status$i) &\n"
        "done; wait; cat status*");
    spawn("sh race '" PROGRAM "'");
    cr_expect_str_eq(last.out, "0\n1\n0\n1\n0\n1\n");
}

Test(mishaps, awkward_paths_work_and_meet_no_shell) {
    static const char folder[] = "café 'a' \"b\" $(touch ran) `touch ran`; %s {x,y}";
    g_autofree char *home = g_canonicalize_filename(folder, NULL);
    cr_assert(!g_mkdir(folder, 0700) && !g_chdir(folder));
    g_setenv("XDG_CACHE_HOME", home, true);
    g_setenv("TMPDIR", home, true);
    put_file("the sign é.h", "#define SIGN 0x4000\n");
    put_file(
        "it's mine.yaml",
        "{include: the sign é.h, subjects: [{name: $(touch ran), op: neg, format: f16, code: a ^ SIGN}]}");
    g_autofree char *quoted = g_shell_quote(home);
    conform("--device cpu --suite %1$s/\"it's mine.yaml\" --out %1$s/out --cflags '-DX=$(touch\\ ran)'",
            quoted);
    expect_status(1);
    conform("repro %s/out '*'", quoted);
    expect_status(0);
    conform("--device cpu --op neg --format f16 --include %s/'the sign é.h' --expr 'a ^ 2 * SIGN'", quoted);
    expect_status(0);
    cr_expect(!g_file_test("ran", G_FILE_TEST_EXISTS) && !g_file_test("../ran", G_FILE_TEST_EXISTS));
}

Test(mishaps, reading_a_record_runs_none_of_it) {
    put_file("marker-cc", "#!/bin/sh\ntouch ran\nexec cc \"$@\"\n");
    put_file(
        "marker.h",
        "#include <stdio.h>\n__attribute__((constructor)) static void mark(void) { fopen(\"ran\", \"w\"); }\n");
    g_chmod("marker-cc", 0700);
    sweep("--cc ./marker-cc --include marker.h --op neg --format f16 --expr a --shard 0/1");
    cr_assert(!g_remove("ran"));
    static const struct {
        const char *words;
        int status;
    } commands[] = {{"report out", 0},
                    {"report out out --out both", 0},
                    {"diff out out", 0},
                    {"merge out --out merged", 1},
                    {"repro out a", 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        conform("%s", commands[i].words);
        expect_status(commands[i].status);
        cr_expect(!g_file_test("ran", G_FILE_TEST_EXISTS), "%s", commands[i].words);
    }
}

Test(mishaps, input_past_a_limit_is_refused) {
    g_autoptr(GString) values = g_string_new("{N: 0}");
    for (int i = 1; i < 150; i++)
        g_string_append_printf(values, ", {N: %d}", i);
    g_autofree char *outer = g_strdelimit(g_strdup(values->str), "N", 'M');
    g_autofree char *suite = g_strdup_printf(
        "{op: neg, format: f16, code: a, subjects: [{let: [%s], subjects: [{let: [%s], name: $M $N}]}]}",
        outer, values->str);
    g_autofree char *line = g_strnfill(5000, '0');
    put_file("many.yaml", suite);
    put_file("long.txt", line);
    put_file("large.json", "{");
    cr_assert(!truncate("large.json", 257 << 20));
    static const char *const cases[][2] = {{"list --suite many.yaml", "20000 subjects"},
                                           {"verify --op neg --format f16 long.txt", "over 4096 bytes"},
                                           {"report large.json", "over 256 MiB"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
}
