// The headings of diff, explain, and reading records.
#include "tests/program.h"

TestSuite(triage, .init = enter_scratch, .fini = leave_scratch);

// Negation in f16. Each row is a name and what it does to the result.
static void run_into(const char *options, const char *rows) {
    g_autofree char *suite = g_strdup_printf("{op: neg, format: f16, subjects: [%s]}", rows);
    put_file("s.yaml", suite);
    conform("--device cpu --suite s.yaml %s", options);
}

#define RIGHT(name) "{name: " name ", code: a ^ 0x8000},"
#define WRONG(name, fault) "{name: " name ", code: 'a ^ 0x8000 ^ (" fault ")'},"

static void expect_diff(const char *old, const char *new, int status, const char *heading) {
    run_into("--out old", old);
    run_into("--out new --baseline old", new);
    expect_status(status);
    conform("diff old new");
    expect_status(status);
    expect_in(last.out, heading);
}

Test(triage, diff_names_each_kind_of_change) {
    expect_diff(WRONG("x", "a == 5"), WRONG("x", "a == 5"), 0, "no differences");
    expect_diff(RIGHT("x"), WRONG("x", "a == 5"), 1, "newly failing (1):\n  x ");
    expect_diff(WRONG("x", "a == 5"), RIGHT("x"), 0, "newly fixed (1):\n  x ");
    expect_diff(RIGHT("x"), RIGHT("x") RIGHT("y"), 0, "added (1):\n  y ");
    expect_diff(RIGHT("x"), RIGHT("x") WRONG("y", "a == 5"), 1, "newly failing (1):\n  y ");
    expect_diff(RIGHT("x") RIGHT("y"), RIGHT("x"), 1, "no longer run (1):\n  y ");
    expect_diff(RIGHT("x") RIGHT("y"), RIGHT("x") "{name: y, code: a, needs: '0'}", 1,
                "no longer run (1):\n  y ");
    expect_diff(WRONG("x", "a == 5"), WRONG("x", "a == 5 | a == 9"), 1, "changed for the worse (1)");
    expect_diff(WRONG("x", "a == 5 | a == 9"), WRONG("x", "a == 5"), 0, "changed (1)");
}

Test(triage, diff_sees_bits_change_behind_equal_counts_and_witnesses) {
    expect_diff(WRONG("x", "(a >> 8 == 1) * 4"), WRONG("x", "(a >> 8 == 1) * 4 ^ (a == 0x1f0) * 6"), 0,
                "the result bits are not");
}

Test(triage, diff_names_the_environment_and_lost_inputs) {
    conform("--op convert --from i16 --format f16 --expr 0 --out a");
    conform("--op convert --from i16 --format f16 --expr 0 --out b --cflags -O1");
    conform("diff a b");
    expect_status(0);
    expect_in(last.out, "environment (1):\n  flags: ");
    conform("--op iota --format i32 --expr 'for (size_t i = 0; i < n; i++) out[i] = i' --case n=9 --out a");
    conform(
        "--op iota --format i32 --expr 'for (size_t i = 0; i < n; i++) out[i] = i' --case n=8 --baseline a");
    expect_status(1);
    expect_in(last.out, "only 8 of the 9 inputs");
}

Test(triage, explain_works_an_input_through) {
    conform("explain --op add --format bf16 1 0x1p-8 --got 0x3F81");
    expect_status(1);
    static const char *const lines[] = {
        "a 0x3f80  1 ", "0 01111111 0000000", "true 1.00390625  midway", "below 0x3f80",
        "above 0x3f81", "want 0x3f80",        "failing: tie, 0.5 ulp",   "rounding ties away from zero"};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        expect_in(last.out, lines[i]);
    static const char *const cases[][2] = {
        {"--op convert --from f32 --format f16 0x34200000", "want 0x0002"},
        {"--op convert --from f32 --format f16 --round rz 0x39587000", "want 0x0ac3"},
        {"--op convert --from i32 --format bf16 16842753", "want 0x4b81"},
        {"--op convert --from f64 --format f16 0x409ffdffffff0000", "want 0x67ff"},
        {"--op fma --format bf16 0x3f88 0x3f88 0x0d80", "want 0x3f91"},
        {"-1.5 --op mul --format f16 -inf", "want 0x7c00"},
        {"--op ne --format f16 nan 1", "want 0x0"},
        {"--op neg --format f16 0.1", "0.1 is not a value of f16"},
        {"--op convert --from f16 --format i8 --round rd -- -2.5", "want 0xfd"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        conform("explain %s", cases[i][0]);
        expect_status(0);
        expect_in(last.out, cases[i][1]);
    }
    static const char *const refused[] = {
        "--op add --format f16 1",   "--op neg --format f16 0x12345",
        "--op neg --format f16 1,5", "--op convert --from u8 --format f16 256",
        "--op sum --format f16 1",   "--format f16 1"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        conform("explain %s", refused[i]);
        expect_status(2);
    }
}

Test(triage, explain_runs_a_subject_on_one_input, .init = use_standin_cuda) {
    for (int i = 0; i < 2; i++) {
        const char *run = i ? "explain --device cpu --suite '" SOURCE_ROOT "/tests/faults.yaml'"
                            : "explain --device cuda:0 --suite '" SOURCE_ROOT "/tests/faults.yaml'";
        conform("%s --subject 'wrong chops' 0x3f801800", run);
        expect_status(1);
        expect_in(last.out, "want 0x3c01");
        expect_in(last.out, "got 0x3c00");
        conform("%s --subject 'wrong chops' 1", run);
        expect_status(0);
    }
}

Test(triage, a_damaged_or_foreign_record_is_named) {
    run_into("--out good", WRONG("x", "a == 5"));
    g_autofree char *whole = file_text("good/run.json");
    static const char *const edits[][3] = {
        {"\"format_version\": 1", "\"format_version\": 99", "upgrade conform"},
        {"\"conform_version\"", "\"version\"", "not a record of conform's"},
        {"\"op\": \"neg\"", "\"op\": \"frob\"", "subject 1: unknown operation"},
        {"\"exact\": 65535", "\"exact\": 65536", "do not agree"},
        {"\"status\": \"fail\"", "\"status\": \"pass\"", "do not agree"},
        {"\"class\": \"failing\"", "\"class\": \"x\"", "no witness"},
        {"\"map\": \"", "\"map\": \"0*99999 ", "malformed"},
        {"\"started\": \"", "\"started\": \"x", "not a date"}};
    for (size_t i = 0; i <= G_N_ELEMENTS(edits); i++) {
        g_autoptr(GString) damaged = g_string_new(whole);
        if (i < G_N_ELEMENTS(edits))
            cr_assert(g_string_replace(damaged, edits[i][0], edits[i][1], 0));
        put_file("run.json", g_string_truncate(damaged, i < G_N_ELEMENTS(edits) ? damaged->len : 700)->str);
        conform("diff good .");
        expect_status(2);
        expect_in(last.err, "cannot read ./run.json: ");
        expect_in(last.err, i < G_N_ELEMENTS(edits) ? edits[i][2] : "cut short");
    }
}

Test(triage, every_report_can_be_drawn_again_from_the_record) {
    static const char *const suites[] = {"fault_models.yaml' --op sqrt,mul",
                                         "arrays.yaml' --subject '*flushes,*unstable'"};
    static const char *const names[] = {"results.csv", "failures.csv", "report.html", "junit.xml"};
    for (size_t s = 0; s < G_N_ELEMENTS(suites); s++) {
        conform("--device cpu --quick --out run --suite '" SOURCE_ROOT "/tests/%s", suites[s]);
        conform("report run --out again");
        expect_status(0);
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            g_autofree char *command = g_strdup_printf("cmp run/%1$s again/%1$s", names[i]);
            spawn(command);
            expect_status(0);
        }
    }
}
