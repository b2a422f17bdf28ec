// A baseline hides nothing new, and raises no alarm for what is shown to be no worse.
#include "record/diff.h"
#include "reports/files.h"
#include "tests/program.h"

TestSuite(baselines, .init = enter_scratch, .fini = leave_scratch);

// A test bench's negations of numbers in [1, 2), each wrong by so many codes. The first FAILING are wrong at
// the start.
enum { LINES = 60, FAILING = 20, GIVES_NAN = -1 };
struct bench {
    int count, input[LINES + 1], error[LINES + 1];
};

static struct bench random_bench(GRand *random) {
    struct bench b = {.count = LINES};
    for (int i = 0; i < LINES; i++) {
        b.input[i] = 0x3c00 + i * 8 + g_rand_int_range(random, 0, 8);
        b.error[i] = i == 0 ? 400 : i < FAILING ? g_rand_int_range(random, 3, 100) : 0;
    }
    return b;
}

static void verify_bench(struct bench b, GRand *random, const char *options) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int left = b.count; left--;) {
        int i = g_rand_int_range(random, 0, left + 1);
        g_string_append_printf(text, "%04X %04X\n", b.input[i],
                               b.error[i] == GIVES_NAN ? 0x7e00 : b.input[i] + 0x8000 + b.error[i]);
        b.input[i] = b.input[left];
        b.error[i] = b.error[left];
    }
    put_file("results.txt", text->str);
    conform("verify --op neg --format f16 results.txt %s", options);
}

enum way {
    MOVED,
    MOVED_AND_FEWER,
    ONE_MORE,
    GROWN,
    WORST_GROWN,
    NEW_CAUSE,
    DROPPED,
    REPEATED,
    REPLACED,
    WAYS_WORSE,
    UNCHANGED = WAYS_WORSE,
    MENDED,
    SHRUNK,
    EXTENDED,
    WAYS
};

static struct bench changed(struct bench b, enum way way, GRand *random) {
    int wrong = g_rand_int_range(random, 2, FAILING), right = g_rand_int_range(random, FAILING, LINES - 1);
    switch (way) {
    case MOVED_AND_FEWER: b.error[0] = b.error[1] = 0; // fallthrough
    case MOVED: b.error[right] = b.error[wrong], b.error[wrong] = 0; break;
    case ONE_MORE: b.error[right] = 2; break;
    case GROWN: b.error[wrong]++, b.error[0] = 0; break;
    case WORST_GROWN: b.error[0]++; break;
    case NEW_CAUSE: b.error[wrong] = GIVES_NAN; break;
    case DROPPED: b.count--; break;
    case REPEATED: b.input[right] = b.input[right + 1]; break;
    case REPLACED: b.input[right] = 0x4400; break;
    case MENDED: b.error[wrong] = 0; break;
    case SHRUNK: b.error[wrong]--; break;
    case EXTENDED: b.input[b.count++] = 0x4400; break;
    default: break;
    }
    return b;
}

Test(baselines, a_run_made_worse_in_any_way_is_never_green) {
    g_autoptr(GRand) random = g_rand_new_with_seed(12);
    put_file("w.yaml", "[{subject: results.txt, reason: known, ticket: T-1}]");
    for (int round = 0; round < (is_long_run() ? 100 : 6); round++) {
        const char *waivers = round % 2 ? "--waivers w.yaml" : "";
        g_autofree char *first = g_strconcat("--out old ", waivers, NULL);
        g_autofree char *second = g_strconcat("--out new --baseline old ", waivers, NULL);
        struct bench old = random_bench(random);
        verify_bench(old, random, first);
        expect_status(round % 2 ? 0 : 1);
        for (enum way way = 0; way < WAYS; way++) {
            verify_bench(changed(old, way, random), random, second);
            cr_expect_eq(last.status, way < WAYS_WORSE, "round %d, way %d: %s%s", round, way, last.out,
                         last.err);
            conform("diff old new");
            cr_expect_eq(last.status, way < WAYS_WORSE, "round %d, way %d: %s%s", round, way, last.out,
                         last.err);
        }
    }
}

// Holds each subject of the new run against the old run's only one.
static void expect_regressions_as_named(const char *old_folder, const char *new_folder) {
    g_auto(Record) old = {0};
    g_auto(Record) new = {0};
    cr_assert(record_read(old_folder, &old, NULL) && record_read(new_folder, &new, NULL), "%s", last.err);
    for (struct row *row = new.rows; row < new.rows + new.row_count; row++) {
        const char *name = row->subject;
        struct record one = new;
        one.rows = row;
        one.row_count = 1;
        row->subject = old.rows->subject;
        g_auto(Diff) diff = diff_records(&old, &one);
        cr_expect_eq(diff.regressed, g_str_has_prefix(name, "worse"), "%s", name);
    }
}

// This fails on millions of inputs, far more than a record lists.
static void run_narrowing(const char *options, const char *subjects) {
    g_autofree char *suite = g_strconcat(
        "op: convert\nfrom: f32\nformat: bf16\nportable: true\nprelude: |\n"
        "  static inline uint32_t narrow(uint32_t a) { return (a & 0x7fffffff) > 0x7f800000 ? 0x7fc0 : (a + 0x7fff + (a >> 16 & 1)) >> 16; }\n"
        "  #define FAULT(a, binades) (narrow(a) ^ (((a >> 23) - 100 < binades) & a) * 16)\n"
        "subjects:\n",
        subjects, NULL);
    put_file("s.yaml", suite);
    conform("--device cpu --suite s.yaml %s", options);
}

Test(baselines, a_change_among_more_failures_than_a_record_lists_is_seen) {
    // This shard walks two binades of the fault, and 2^24 inputs in all.
    run_narrowing("--shard 50/256 --out old", "- {name: x, code: 'FAULT(a, 2)'}");
    expect_status(1);
    static const char *const variants[] = {
        "- {name: same, code: 'FAULT(a, 2)'}", "- {name: one binade mended, code: 'FAULT(a, 1)'}",
        "- {name: worse by a move, code: 'FAULT(a, 2) ^ (a - 0x32001000 < 2) * 16'}",
        "- {name: worse at one input, code: 'FAULT(a, 2) ^ (a == 0x32001001) * 1'}",
        "- {name: worse and fewer, code: 'FAULT(a, 1) ^ (a == 0x32801000) * 16'}"};
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        run_narrowing("--shard 50/256 --out new", variants[i]);
        expect_regressions_as_named("old", "new");
    }
}

Test(baselines, another_sample_is_not_green) {
    static const char *const wide = "--op convert --from i64 --format bf16 --expr 0";
    conform("%s --quick --out old", wide);
    conform("%s --quick --baseline old", wide);
    expect_status(0);
    conform("%s --quick --seed 1 --baseline old", wide);
    expect_status(1);
    expect_in(last.out, "cannot be compared (1)");
    expect_in(last.out, "another seed");
    static const char *const power = "--op copysign --format f16 --expr '(a & 0x7fff) | (b & 0x8000)'";
    conform("%s --quick --out old", power);
    expect_status(0);
    conform("%s --baseline old", power);
    expect_status(1);
    expect_in(last.out, "another depth");
    // Where every input is walked, neither matters.
    conform("--op neg --format e5m2 --expr a --quick --out old");
    conform("--op neg --format e5m2 --expr a --seed 7 --baseline old");
    expect_status(0);
    static const char *const iota =
        "--op iota --format i32 --expr 'for (size_t i = 0; i < n; i++) out[i] = i'";
    conform("%s --case n=8 --out old", iota);
    conform("%s --case n=9 --baseline old", iota);
    expect_status(1);
    conform("%s --case n=8 --contract 'aligned 64' --baseline old", iota);
    expect_status(1);
}

Test(baselines, a_looser_contract_hides_no_growth) {
    conform("--op neg --format f16 --expr '(a ^ 0x8000) + (a == 0x3c00) * 2' --out old");
    spawn("sed -i 's/\\* 2/* 50/' old/run.json");
    conform("--op neg --format f16 --expr '(a ^ 0x8000) + (a == 0x3c00) * 50' --ulp 100 --baseline old");
    expect_status(1);
    expect_in(last.out, "grew from 2 to 50 ulp");
}

static void night(const char *code, const char *options, int status) {
    g_autofree char *suite =
        g_strdup_printf("{op: neg, format: e5m2, subjects: [{name: x, code: '%s'}]}", code);
    g_autofree char *command = g_strconcat(
        "'" SOURCE_ROOT "/nightly/conform-nightly' 'my runs' --device cpu --suite s.yaml ", options, NULL);
    put_file("s.yaml", suite);
    spawn(command);
    expect_status(status);
}

Test(baselines, a_nightly_job_stays_red_until_it_is_mended_waived_or_accepted) {
    static const char *const right = "a ^ 0x80", *const wrong = "a ^ 0x80 ^ (a == 60)",
                             *const worse = "a == 61 ? 0x7f : a ^ 0x80 ^ (a == 60)";
    g_setenv("CONFORM", PROGRAM, true);
    g_setenv("KEEP", "2", true);
    night(wrong, "", 1);
    night(wrong, "", 1);
    night(right, "", 0);
    for (int i = 0; i < 3; i++)
        night(wrong, "", 1);
    put_file("w.yaml", "- {subject: x, cause: gross_error, reason: known, ticket: T-1}\n");
    night(wrong, "--waivers w.yaml", 0);
    night(worse, "--waivers w.yaml", 1);
    put_file("w.yaml", "- {subject: x, cause: gross_error, reason: known, ticket: T-1}\n"
                       "- {subject: x, cause: nan_invented, reason: known, ticket: T-2}\n");
    night(worse, "--waivers w.yaml", 0);
    night(right, "--waivers w.yaml", 0);
    // A waiver that was left behind does not cover the fault's return.
    night(wrong, "--waivers w.yaml", 1);
    spawn("'" SOURCE_ROOT "/nightly/conform-nightly' --accept 'my runs'");
    expect_status(0);
    night(wrong, "--waivers w.yaml", 0);
    expect_in(last.out, "no differences");
    g_autofree char *page = file_text("my runs/report.html");
    expect_in(page, "2 runs of 1 subjects");
}

// The expected figures come from gen's own list of the sample.
static void expect_distinct(const char *device, const char *fault, bool (*is_wrong)(uint32_t),
                            double tolerance) {
    conform("gen --op convert --from f32 --format bf16 --quick");
    g_autoptr(GHashTable) distinct = g_hash_table_new(NULL, NULL);
    json_int_t repeats = 0;
    for (char *line = last.out; *line; line++) {
        uint32_t a = (uint32_t)strtoul(line, &line, 16);
        repeats += is_wrong(a);
        if (is_wrong(a))
            g_hash_table_add(distinct, GUINT_TO_POINTER(a));
    }
    sweep(
        "--device %s --op convert --from f32 --format bf16 --quick --expr '((a & 0x7fffffff) > 0x7f800000 ? 0x7fc0 : "
        "(a + 0x7fff + (a >> 16 & 1)) >> 16) ^ (%s) * 16'",
        device, fault);
    double want = g_hash_table_size(distinct), got = (double)number(only_subject(), "distinct_failing");
    cr_assert_gt((double)repeats, want * (1 + tolerance));
    cr_expect_eq(number(only_subject(), "failing"), repeats);
    cr_expect_leq(ABS(got - want), want * tolerance, "%.0f, not %.0f", got, want);
    expect_in(last.out, tolerance > 0 ? " failing (about " : " distinct input");
}

static bool is_near_one(uint32_t a) {
    return a >> 20 == 0x3f8;
}

static bool is_small_and_round(uint32_t a) {
    return a >> 30 == 0 && (a & 0xfe) == 0;
}

Test(baselines, a_sample_says_how_many_distinct_inputs_failed) {
    expect_distinct("cpu", "a >> 20 == 0x3f8", is_near_one, 0);
    expect_distinct("cpu", "a >> 30 == 0 && (a & 0xfe) == 0", is_small_and_round, 0.1);
}
