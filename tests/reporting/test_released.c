// What users stored with release 0.1.0 still opens, whole.
#include "record/store.h"
#include "tests/program.h"

#define RELEASED SOURCE_ROOT "/tests/released/"
#define SUITE "--suite '" RELEASED "suite.yaml' "

TestSuite(released, .init = enter_scratch, .fini = leave_scratch);

// New columns come after the old ones, so each old line starts a new one.
static void expect_old_lines(const char *name) {
    g_autofree char *old_path = g_strconcat(RELEASED, name, NULL);
    g_autofree char *new_path = g_strconcat("again/", name, NULL);
    g_autofree char *stored = file_text(old_path);
    g_autoptr(GString) old = g_string_new(stored);
    g_string_replace(old, "no rival model", "no fault model", 0);
    g_autofree char *new = file_text(new_path);
    g_auto(GStrv) before = g_strsplit(old->str, "\r\n", -1);
    g_auto(GStrv) now = g_strsplit(new, "\r\n", -1);
    cr_assert_eq(g_strv_length(before), g_strv_length(now));
    for (guint i = 0; before[i]; i++)
        cr_expect(g_str_has_prefix(now[i], before[i]), "%s\nis now\n%s", before[i], now[i]);
}

Test(released, its_record_gives_its_reports_and_reproducers) {
    conform("report '" RELEASED "run.json' --out again");
    expect_status(0);
    expect_old_lines("results.csv");
    expect_old_lines("failures.csv");
    conform("repro '" RELEASED "run.json' '*' --out programs");
    expect_status(0);
    expect_in(last.out, "programs/chop_convert_f32_bf16.c");
}

Test(released, its_suite_and_waivers_give_the_same_verdicts_against_its_record) {
    json_auto_t *old = json_load_file(RELEASED "run.json", 0, NULL);
    sweep(SUITE "--quick --waivers '" RELEASED "waivers.yaml' --baseline '" RELEASED "run.json'");
    size_t i = 0;
    json_t *before = NULL;
    json_array_foreach (json_object_get(old, "subjects"), i, before) {
        json_t *now = subject_named(text(before, "subject"));
        expect_text(now, "status", text(before, "status"));
        if (strcmp(text(before, "op"), "sum") != 0) {
            cr_expect_eq(number(now, "inputs"), number(before, "inputs"));
            cr_expect_eq(number(now, "failing"), number(before, "failing"));
            expect_text(now, "digest", text(before, "digest"));
        }
    }
    cr_expect_eq(i, 8);
    // The failing sum now meets more cases, so it alone cannot be held against the old record.
    const char *changes = strstr(last.out, "Since the baseline:");
    cr_assert(changes);
    cr_expect(!strstr(changes, "chop") && !strstr(changes, "off by one"), "%s", changes);
}

Test(released, its_shards_merge) {
    conform("merge '" RELEASED "shard0.json' '" RELEASED "shard1.json'");
    expect_status(1);
    expect_in(last.out, "a sample of 3,145,728 inputs: 1,538,791 failing");
    expect_in(last.out, "all 65,536 inputs: 1 failing");
}

Test(released, its_checkpoint_resumes) {
    // A run resumes only on the machine that it started on, so the checkpoint is given this one's
    // description.
    sweep(SUITE "--subject my_neg");
    json_auto_t *checkpoint = json_load_file(RELEASED "checkpoint.json", 0, NULL);
    json_object_set(checkpoint, "environment", json_object_get(last.record, "environment"));
    cr_assert_eq(json_dump_file(checkpoint, "out/checkpoint.json", 0), 0);
    sweep(SUITE "--subject narrow,my_neg --resume");
    expect_status(0);
    expect_in(last.err, "285,278,208 results done");
    cr_expect_eq(number(subject_named("narrow"), "exact"), INT64_C(1) << 32);
    cr_expect_eq(number(subject_named("my_neg"), "exact"), 65536);
}

static bool is_read(const json_t *root) {
    g_auto(Record) record = {0};
    cr_assert_eq(json_dump_file(root, "changed.json", 0), 0);
    return record_read("changed.json", &record, NULL);
}

// The reader works out the first two from other keys. The rest are not in every row.
static bool may_be_missing(const char *key) {
    return g_strv_contains((const char *const[]){"within_ulp", "text", "operand_type", "result_type",
                                                 "standing", "diagnosis", "across_runs", "across_launches",
                                                 NULL},
                           key);
}

static void expect_keys_required(json_t *root, json_t *object) {
    json_auto_t *whole = json_copy(object);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (whole, key, value) {
        json_object_del(object, key);
        cr_expect(may_be_missing(key) || !is_read(root), "a record with no '%s' was read", key);
        json_object_set_new(object, key, json_is_string(value) ? json_integer(1) : json_string("oops"));
        cr_expect(!strcmp(key, "within_ulp") || !strcmp(key, "text") || !is_read(root),
                  "a '%s' of the wrong type was read", key);
        json_object_set(object, key, value);
    }
}

Test(released, a_record_that_lacks_one_of_its_keys_or_has_the_wrong_type_is_refused) {
    json_auto_t *root = json_load_file(RELEASED "run.json", 0, NULL);
    json_auto_t *rows = json_copy(json_object_get(root, "subjects"));
    size_t i = 0;
    json_t *row = NULL;
    json_array_foreach (rows, i, row) {
        json_object_set_new(root, "subjects", json_pack("[O]", row));
        cr_assert(is_read(root));
        expect_keys_required(root, row);
        expect_keys_required(root, json_object_get(row, "contract"));
        expect_keys_required(root, json_object_get(row, "standing"));
        expect_keys_required(root, json_object_get(row, "diagnosis"));
        expect_keys_required(root, json_array_get(json_object_get(row, "witnesses"), 0));
    }
    expect_keys_required(root, root);
    expect_keys_required(root, json_object_get(root, "environment"));
}
