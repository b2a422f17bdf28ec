// Planted faults, each in several subjects. A subject has a letter in its name for each of its faults.
#include "tests/program.h"

TestSuite(groups, .init = enter_scratch, .fini = leave_scratch);

#define NEG(name, format, fault)                                                                             \
    "{name: " name ", op: neg, format: " format ", code: 'a ^ 0x8000 ^ (" fault ")'},"
#define NEG2(name, fault)                                                                                    \
    "{name: " name ", op: neg, format: f16, lanes: 2, code: 'a ^ 0x80008000 ^ " fault "'},"
#define WIDEN(name, format, code)                                                                            \
    "{name: " name ", op: convert, from: " format ", format: f32, code: '" code "'},"
#define LOSES_NAN(value) "to_bits(" value " != " value " ? 0 : " value ")"
#define CAPS(value) "(isinf(" value ") ? copysignf(7, " value ") : " value ")"

static void run_suite(const char *options, const char *rows) {
    g_autofree char *suite =
        g_strdup_printf("{include: " SOURCE_ROOT "/tests/subjects.h, subjects: [%s]}", rows);
    put_file("s.yaml", suite);
    sweep("--quick --suite s.yaml %s", options);
}

static json_t *groups(void) {
    return json_object_get(last.record, "groups");
}

static const char *member_name(const json_t *member) {
    return text(json_array_get(subjects(), (size_t)number(member, "subject")), "subject");
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// Each group is its members' names, and the groups are in alphabetical order.
static void expect_groups(const char *wanted) {
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func(g_free);
    size_t i = 0, k = 0;
    json_t *group = NULL, *member = NULL;
    json_array_foreach (groups(), i, group) {
        GString *names = g_string_new(NULL);
        json_array_foreach (json_object_get(group, "members"), k, member)
            g_string_append_printf(names, "%s%s", k ? " " : "", member_name(member));
        g_ptr_array_add(lists, g_string_free(names, false));
    }
    g_ptr_array_sort(lists, by_text);
    g_ptr_array_add(lists, NULL);
    g_autofree char *found = g_strjoinv("; ", (char **)lists->pdata);
    cr_expect_str_eq(found, wanted, "the groups are\n%s\nand not\n%s\n%s%s", found, wanted, last.out,
                     last.err);
}

static char *first_id(void) {
    return g_strdup(text(json_array_get(groups(), 0), "id"));
}

Test(groups, the_same_results_join_spellings_and_lanes_and_nothing_else_does) {
    run_suite("", NEG("a1", "f16", "a == 5") NEG("a2", "f16", "a > 4 && a < 6")
                      NEG2("a3", "((a & 0xffff) == 5) ^ (a >> 16 == 5) << 16")
              // Another input, another result, one lane only, and the same bits in another format.
              NEG("b", "f16", "a == 7") NEG("c", "f16", "(a == 5) * 2") NEG2("d", "(a >> 16 == 5) << 16")
                  NEG("e", "bf16", "a == 5"));
    expect_groups("a1 a2 a3; b; c; d; e");
    expect_in(last.out, ", 3 subjects: the same failing results, under gross_error\nFAIL  a1  [");
    expect_in(last.out, "also a2, a3\n");
    expect_in(last.out, "7 subjects with failures fall into 5 groups\nFAIL  7 failed");
}

Test(groups, a_confirmed_model_joins_formats) {
    run_suite("",
              "{name: a1, op: convert, from: f32, format: bf16, code: chop_bf(from_bits(a))},"
              "{name: a2, op: convert, from: f32, format: f16, code: chop_hf(from_bits(a))},"
              // The model is still named for this one, but it does not give every result.
              "{name: b, op: convert, from: f32, format: bf16, code: chop_bf(from_bits(a)) ^ (a == 0) * 4},"
              "{name: c, op: sqrt, format: f16, code: chop_hf(sqrt(hf(a)))}");
    expect_groups("a1 a2; b; c");
    expect_in(last.out, "2 subjects: it behaves as rounding toward zero");
    expect_in(text(json_object_get(subject_named("b"), "diagnosis"), "text"), "toward zero");
}

#define TWO_FAULTS                                                                                           \
    WIDEN("a1", "f16", LOSES_NAN("hf(a)"))                                                                   \
    WIDEN("a2", "bf16", LOSES_NAN("bf(a)"))                                                                  \
    WIDEN("b", "f16", "to_bits" CAPS("hf(a)")) WIDEN("ab", "bf16", LOSES_NAN(CAPS("bf(a)")))

Test(groups, a_subject_with_two_faults_is_in_two_groups) {
    run_suite("", TWO_FAULTS WIDEN("c", "f16", "a == 0x7e00 ? 0 : to_bits(hf(a))")
                      WIDEN("d", "bf16", "to_bits(isinf(bf(a)) ? copysignf(9, bf(a)) : bf(a))"));
    expect_groups("a1 a2 ab; b ab; c; d");
    expect_in(last.out, "3 subjects: a NaN operand gives zero");
    expect_in(last.out, "2 subjects: an infinite operand gives a number of size 7");
    g_autofree char *results = file_text("out/results.csv");
    cr_expect(g_regex_match_simple("\ns,ab,.*,[0-9a-f]{8} [0-9a-f]{8}\r\n", results, 0, 0), "%s", results);
    g_autofree char *id = first_id();
    g_autofree char *failures = file_text("out/failures.csv");
    g_autofree char *line = g_strdup_printf("\ns,ab,.*,nan_lost,.*,%s\r\n", id);
    cr_expect(g_regex_match_simple(line, failures, 0, 0), "%s", failures);
}

Test(groups, one_symptom_with_different_results_is_left_apart) {
#define ADD(name, which)                                                                                     \
    "{name: " name ", op: add, format: f16, code: 'a == 0x7c00 && b == " which                               \
    " ? 0 : to_hf(hf(a) + hf(b))'},"
    run_suite("", ADD("a1", "0x3c00") ADD("a2", "15360") ADD("b", "1"));
    expect_groups("a1 a2; b");
}

Test(groups, they_do_not_depend_on_threads_or_shards) {
    run_suite("--jobs 1", TWO_FAULTS);
    json_auto_t *whole = json_incref(groups());
    for (int i = 0; i < 2; i++)
        conform("--device cpu --quick --suite s.yaml --jobs 3 --shard %d/2 --out %d", i, i);
    conform("merge 0 1 --out merged");
    json_auto_t *merged = json_load_file("merged/run.json", 0, NULL);
    cr_expect(json_array_size(whole) == 2 && json_equal(whole, json_object_get(merged, "groups")));
}

Test(groups, failures_that_share_nothing_are_told_subject_by_subject) {
    run_suite("", NEG("a", "f16", "a == 5") WIDEN("bc", "bf16", LOSES_NAN(CAPS("bf(a)"))));
    expect_groups("a; bc");
    g_autofree char *page = file_text("out/report.html");
    cr_expect(!strstr(last.out, "group") && !strstr(page, "<details"), "%s", last.out);
}

Test(groups, each_has_one_reproducer_and_one_bug_report) {
    run_suite("", TWO_FAULTS);
    g_autofree char *id = g_strdup(text(json_array_get(groups(), 1), "id"));
    conform("repro out 'group:*'");
    expect_status(0);
    spawn("sh -c 'ls out/repro/*/*.md | wc -l'");
    cr_expect_str_eq(last.out, "2\n");
    g_autofree char *path = g_strdup_printf("out/repro/%s/b_convert_f16_f32.md", id);
    g_autofree char *report = file_text(path);
    expect_in(report, "- `ab` (convert bf16>f32): 2 failing\n");
    g_autofree char *build = g_strdup_printf("sh -c 'cd out/repro/%s && cc *.c -lm && ./a.out'", id);
    spawn(build);
    expect_status(1);
    expect_in(last.out, "7f800000");
    conform("repro out group:0");
    expect_status(2);
    expect_in(last.err, "this run has no group '0'");
}

static void waive_first_group(void) {
    g_autofree char *id = first_id();
    g_autofree char *path = g_strdup_printf("out/repro/%s/waiver.yaml", id);
    conform("repro out group:%s", id);
    g_autofree char *written = file_text(path);
    conform("--device cpu --suite s.yaml --waivers %s", path);
    expect_status(2);
    expect_in(last.err, "this waiver has no ticket");
    g_autoptr(GString) waiver = g_string_new(written);
    g_string_replace(waiver, "ticket: ''", "ticket: T-1", 0);
    put_file("w.yaml", waiver->str);
}

Test(groups, a_waiver_covers_its_group_and_no_other) {
    run_suite("", TWO_FAULTS);
    waive_first_group();
    run_suite("--waivers w.yaml", TWO_FAULTS);
    expect_status(1);
    expect_in(last.out, "2 failed, 0 errors, 2 waived");
    expect_text(subject_named("ab"), "status", "fail");
    conform("--device cpu --suite s.yaml --waivers w.yaml --subject a2");
    expect_status(0);
}

Test(groups, a_waiver_never_covers_other_results_or_another_subject) {
#define KNOWN(name) NEG(name, "f16", "a >= 8 && a < 32 && a != 20")
    run_suite("", KNOWN("a1") KNOWN("a2"));
    waive_first_group();
    run_suite("--waivers w.yaml", KNOWN("a1") KNOWN("a2"));
    expect_status(0);
    // It has the same count, causes and first witnesses.
    run_suite("--waivers w.yaml", KNOWN("a1") NEG("a2", "f16", "a >= 8 && a < 32 && a != 21") KNOWN("a3"));
    expect_text(subject_named("a1"), "status", "waived");
    expect_text(subject_named("a2"), "status", "fail");
    expect_text(subject_named("a3"), "status", "fail");
    expect_in(last.out, "(T-1) does not cover 1 of the group's subjects, such as a3");
    run_suite("--waivers w.yaml", NEG("a1", "f16", "0"));
    expect_in(last.out, "(T-1) matches no failure of this run");
    static const char *const refused[][2] = {{"group: 0123abcd", "has both 'group' and 'members'"},
                                             {"subject: a1, members: [0123456789abcdef]", "has both"},
                                             {"group: '*', members: [0123456789abcdef]", "'group' is an id"},
                                             {"group: 0123abcd, members: [a1]", "a member is 16 hex digits"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autofree char *file = g_strdup_printf("- {%s, reason: r, ticket: t}", refused[i][0]);
        put_file("w.yaml", file);
        conform("--device cpu --suite s.yaml --waivers w.yaml");
        expect_status(2);
        expect_in(last.err, refused[i][1]);
    }
}

Test(groups, a_diff_tells_each_group_once) {
    run_suite("",
              NEG("a1", "f16", "0") NEG("a2", "f16", "0") NEG("a3", "f16", "a == 5") NEG("b", "f16", "0"));
    spawn("mv out old");
    run_suite("", NEG("a1", "f16", "a == 5") NEG("a2", "f16", "a == 5") NEG("a3", "f16", "a == 5")
                      NEG("b", "f16", "a == 9"));
    conform("diff old out");
    expect_status(1);
    cr_expect(g_regex_match_simple("^newly failing \\(3\\):\n  group \\w+, 2 of its 3 subjects: .*\n +a1 .*\n"
                                   " +also a2\n  b .*\nFAIL",
                                   last.out, 0, 0),
              "%s", last.out);
    conform("diff out old");
    expect_in(last.out, "newly fixed (3):\n  group ");
}
