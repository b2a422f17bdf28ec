// verify and the library go through the scheduler, so shards, resuming, waivers and baselines work as in a
// run.
#include "include/conform.h"
#include "tests/program.h"

TestSuite(doors, .init = enter_scratch, .fini = leave_scratch);

// Three batches and a part of a fourth, with every thousandth sum wrong.
static void write_sums(void) {
    spawn("sh -c '\"$0\" gen --op add --format bf16 --quick --answers | head -n 800000 |"
          " awk \"NR % 1000 == 0 { \\$3 = \\$3 == 1234 ? 4321 : 1234 } 1\" >sums.txt' '" PROGRAM "'");
}

static void expect_same_verdict(const char *one, const char *other) {
    json_auto_t *a = json_load_file(one, 0, NULL), *b = json_load_file(other, 0, NULL);
    cr_assert(a && b, "%s", last.err);
    static const char *const keys[] = {"status", "inputs",    "failing", "coverage",
                                       "causes", "witnesses", "digest",  "failing_results",
                                       "given",  "max_ulp",   "unit"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        json_t *x = json_object_get(json_array_get(json_object_get(a, "subjects"), 0), keys[i]),
               *y = json_object_get(json_array_get(json_object_get(b, "subjects"), 0), keys[i]);
        cr_expect(x == y || json_equal(x, y), "%s differs", keys[i]);
    }
}

static void expect_shards_to_merge(const char *options, int shards, int status) {
    g_autoptr(GString) parts = g_string_new(NULL);
    conform("verify %s --out whole", options);
    expect_status(status);
    for (int i = 0; i < shards; i++) {
        conform("verify %s --shard %d/%d --out part%d", options, i, shards, i);
        cr_assert(last.status == 0 || last.status == status, "%s", last.err);
        g_string_append_printf(parts, " part%d", i);
    }
    conform("merge%s --out merged", parts->str);
    expect_status(status);
    expect_same_verdict("whole/run.json", "merged/run.json");
}

Test(doors, shards_of_a_file_merge_to_its_whole_verdict) {
    write_sums();
    expect_shards_to_merge("--op add --format bf16 sums.txt", 3, 1);
    expect_in(last.out, "800,000 inputs: 800 failing");
    put_file("few.txt", "3c bc\n40 40\n");
    expect_shards_to_merge("--op neg --format e5m2 few.txt", 2, 1);
    put_file("dots.txt", "3c00 3c00 3c00 3c00 3f800000 40400000\n3c00 3c00 3c00 4000 3f800000 40800000\n");
    expect_shards_to_merge("--op dot --from f16 --format f32 dots.txt", 2, 0);
    spawn("sh -c '\"$0\" gen --op neg --format f16 --binary >same.u16' '" PROGRAM "'");
    expect_shards_to_merge("--op neg --format f16 same.u16", 2, 1);
}

Test(doors, shards_of_other_files_do_not_merge_and_a_pipe_has_none) {
    for (int i = 0; i < 2; i++) {
        spawn(i ? "sh -c 'head -c 131072 /dev/zero >r.u16'"
                : "sh -c '\"$0\" gen --op neg --format f16 --binary >r.u16' '" PROGRAM "'");
        conform("verify --op neg --format f16 r.u16 --shard %d/2 --out part%d", i, i);
    }
    conform("merge part0 part1");
    expect_status(2);
    spawn("sh -c 'echo 3c bc | \"$0\" verify --op neg --format e5m2 --shard 0/2 -' '" PROGRAM "'");
    expect_status(2);
    expect_in(last.err, "--shard needs a file");
}

// It chops, and stops working after so many results.
static int chop(void *context, struct conform_batch *batch) {
    int64_t *left = context;
    for (size_t i = 0; i < batch->n; i++)
        ((uint16_t *)batch->out)[i] = (uint16_t)(((const uint32_t *)batch->a)[i] >> 16);
    return (*left -= (int64_t)batch->n) < 0;
}

// Returns how many results it asked for.
static int64_t check_chop(const char *options, int64_t most, enum conform_status status, const char *says) {
    int64_t left = most;
    g_autofree char *terms = g_strconcat("from f32; ", options, NULL);
    conform_record *record = conform_check("convert", "bf16", terms, "chop", chop, &left);
    cr_expect_eq(conform_status_of(record), status, "%s: %s", options, conform_text(record, "summary"));
    expect_in(conform_text(record, "summary"), says);
    conform_free(record);
    return most - left;
}

Test(doors, a_function_has_shards_waivers_and_a_baseline) {
    check_chop("quick; out whole", INT64_MAX, CONFORM_FAIL, "rounding toward zero");
    check_chop("quick; shard 0/2; revision 1; out part0", INT64_MAX, CONFORM_FAIL, "");
    check_chop("quick; shard 1/2; revision 2; out part1", INT64_MAX, CONFORM_FAIL, "");
    conform("merge part0 part1");
    expect_status(2);
    check_chop("quick; shard 1/2; revision 1; out part1", INT64_MAX, CONFORM_FAIL, "");
    conform("merge part0 part1 --out merged");
    expect_same_verdict("whole/run.json", "merged/run.json");
    put_file("w.yaml", "[{subject: chop, reason: it truncates, ticket: T-1}]");
    check_chop("quick; waivers w.yaml", INT64_MAX, CONFORM_PASS, "WAIVED");
    check_chop("quick; baseline whole", INT64_MAX, CONFORM_PASS, "no differences");
    check_chop("quick; baseline whole; seed 1", INT64_MAX, CONFORM_FAIL, "another seed");
    check_chop("shard 0/2", 0, CONFORM_BAD_INPUT, "needs a revision");
    check_chop("baseline whole; out whole", 0, CONFORM_BAD_INPUT, "overwrite the baseline");
}

Test(doors, a_function_resumes_only_its_own_revision) {
    static const char *const options = "round rz; shard 3/64; resume; out run; revision ";
    g_autofree char *first = g_strconcat(options, "1", NULL);
    g_autofree char *second = g_strconcat(options, "2", NULL);
    int64_t whole = check_chop(first, INT64_MAX, CONFORM_PASS, "67,108,864 inputs: exact");
    check_chop(first, whole * 3 / 4, CONFORM_ERROR, "the function returned 1");
    // The first work item is a quarter of the shard. Later ones are sized by the clock, and may be cut short.
    cr_expect_lt(check_chop(first, INT64_MAX, CONFORM_PASS, "67,108,864 inputs: exact"), whole * 4 / 5);
    check_chop(first, whole * 3 / 4, CONFORM_ERROR, "the function returned 1");
    cr_expect_eq(check_chop(second, INT64_MAX, CONFORM_PASS, "started over"), whole);
}
