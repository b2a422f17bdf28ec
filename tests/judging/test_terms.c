// Every term of the table goes through every door and comes back the same.
#include "checks/family.h"
#include "checks/terms.h"
#include "kernels/suite_file.h"
#include "record/store.h"
#include "schedule/fingerprint.h"
#include "tests/program.h"
#include <math.h>

TestSuite(terms, .init = enter_scratch, .fini = leave_scratch);

// A term is tried with each value that it takes, on the first subject that it suits. None is a default.
static const char *const values[] = {"true",
                                     "a=[-8,8]",
                                     "bounded",
                                     "as_next",
                                     "1 + abs(a * result)",
                                     "32",
                                     "0.375",
                                     "f32",
                                     "u16",
                                     "rz",
                                     "last",
                                     "descending",
                                     "ordered",
                                     "one",
                                     "0.25, 1",
                                     "open",
                                     "64, 96",
                                     "n/16 + log2(n) + 4",
                                     "block=4 bits=24",
                                     "zeros",
                                     "1",
                                     "m=4 n=768",
                                     "nearest",
                                     "away",
                                     "halves",
                                     "element",
                                     "both",
                                     "additive",
                                     "k=64"};
// An operation, its format, its `from`, and keys that other terms depend on.
static const char *const bases[][4] = {{"exp", "bf16"},
                                       {"convert", "bf16", "f16"},
                                       {"fill_random", "f32"},
                                       {"dot", "f32", "f16"},
                                       {"topk", "f16"},
                                       {"softmax", "bf16"},
                                       {"rms_norm", "f16"},
                                       {"var", "f32"},
                                       {"quantize", "nvfp4", "bf16"},
                                       {"quantize", "mxfp8_e4m3", "bf16"},
                                       {"matmul", "bf16"},
                                       {"add", "f16", NULL, "round: sr,"},
                                       {"add", "f16", NULL, "round: sr, random_bits: 20,"},
                                       {"attention", "bf16"},
                                       {"conv2d", "bf16", NULL, "bias: true, stages_via: bf16,"},
                                       {"attention", "bf16", NULL, "causal: true, mask: boolean,"}};

static struct check check_of(const char *const base[4]) {
    struct check check = {operation_find(base[0]), format_find(base[1]),
                          base[2] ? format_find(base[2]) : NULL};
    g_autofree char *line = g_strdelimit(g_strdup(base[3] ? base[3] : ""), ",", ';');
    cr_assert(check_set_terms(&check, line, NULL));
    return check;
}

static uint64_t fingerprint(const struct check *check) {
    struct subject subject = {.check = *check};
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_ptr_array_add(subjects, &subject);
    return fingerprint_of_terms(&(struct plan){.subjects = subjects}, 0, 1);
}

// A term, a value, and the check before it was set.
struct setting {
    const struct contract_term *term;
    const char *value;
    struct check plain;
    const char *keys; // of its base, or NULL
};

static void expect_set(struct setting s, const struct check *check, const char *door) {
    for (const struct contract_term *term = contract_terms; term->field.name; term++) {
        g_autofree char *now = field_print(&term->field, check);
        g_autofree char *before = field_print(&term->field, &s.plain);
        cr_expect_str_eq(now, term == s.term ? s.value : before, "with %s %s from %s, %s is %s",
                         s.term->field.name, s.value, door, term->field.name, now);
    }
}

static void through_a_suite(struct setting s, const char *outer, const char *inner, const char *door) {
    bool from = s.plain.from && strcmp(s.term->field.name, "from") != 0;
    g_autofree char *yaml = g_strdup_printf(
        "{%s %s subjects: [{%s name: f, op: %s, format: %s, %s%s}]}", s.keys ? s.keys : "", outer, inner,
        s.plain.op->name, s.plain.format->name, from ? "from: " : "", from ? s.plain.from->name : "");
    g_autoptr(GError) error = NULL;
    g_autoptr(Suite) suite = suite_parse("s.yaml", ".", yaml, strlen(yaml), &error);
    cr_assert(suite, "%s\n%s", yaml, error->message);
    expect_set(s, &g_array_index(suite->subjects, struct subject, 0).check, door);
}

static void through_suites(struct setting s) {
    g_autofree char *key = g_strdup_printf("%s: '%s',", s.term->field.name, s.value);
    g_autofree char *amendment = g_strdup_printf("amend: {%s match: f},", key);
    through_a_suite(s, "", key, "a subject");
    through_a_suite(s, key, "", "a group");
    if (s.term->role != TERM_IDENTITY)
        through_a_suite(s, amendment, "", "an amendment");
}

static void through_a_record(struct setting s, const struct check *check) {
    g_autofree struct row *row = g_new0(struct row, 1);
    row->subject = row->code = row->source = row->preamble = "";
    row->check = *check;
    char *const none[] = {NULL};
    g_autofree char *json = record_json(&(struct record){
        none, "s", "quick", none, .started = 1, .row_count = 1, .rows = row, .version = "", .mpfr = ""});
    put_file("run.json", json);
    g_auto(Record) record = {0};
    g_autoptr(GError) error = NULL;
    bool read = record_read("run.json", &record, &error);
    cr_assert(read, "%s", error->message);
    expect_set(s, &record.rows->check, "a record");
}

static void through_a_report(struct setting s, const struct check *check) {
    g_autofree char *shown = contract_text(check);
    struct check again = s.plain;
    cr_expect(check_set_terms(&again, shown, NULL), "%s", shown);
    expect_set(s, &again, "a report");
}

static bool try_setting(struct setting s) {
    struct check check = s.plain;
    g_autofree char *line = g_strjoin(" ", s.term->field.name, s.value, NULL);
    if (!check_set_terms(&check, line, NULL) || !check_validate(&check, NULL))
        return false;
    expect_set(s, &check, "a line");
    cr_expect_neq(fingerprint(&check), fingerprint(&s.plain), "%s", line);
    through_suites(s);
    through_a_record(s, &check);
    if (s.term->role == TERM_PROMISE)
        through_a_report(s, &check);
    return true;
}

Test(terms, each_goes_through_every_door) {
    int count = 0;
    for (const struct contract_term *term = contract_terms; term->field.name; term++, count++) {
        // A profile sets other terms too: tests/judging/test_bounds.c.
        bool tried = !strcmp(term->field.name, "profile");
        for (size_t b = 0; b < G_N_ELEMENTS(bases) && !tried; b++)
            for (size_t v = 0; v < G_N_ELEMENTS(values); v++)
                tried |= try_setting((struct setting){term, values[v], check_of(bases[b]), bases[b][3]});
        cr_expect(tried, "no value and subject here suit %s", term->field.name);
    }
    cr_expect_geq(count, 44);
}

Test(terms, the_fingerprint_has_every_bit_of_a_bound) {
    struct check one = check_of(bases[0]), other = one;
    one.contract.ulp = 1;
    other.contract.ulp = nextafter(1, 2);
    cr_expect_neq(fingerprint(&one), fingerprint(&other));
}

Test(terms, a_subject_inherits_only_what_goes_with_it) {
    const char yaml[] = "{format: f16, accumulator: f32, amend: {match: '*', ties: last},"
                        " subjects: [{name: $op, op: [sum, sort]}]}";
    g_autoptr(Suite) suite = suite_parse("s.yaml", ".", yaml, strlen(yaml), NULL);
    cr_assert(suite);
    const struct subject *s = (const struct subject *)suite->subjects->data;
    cr_expect(s[0].check.array.accumulator == format_find("f32") && s[0].check.array.ties == TIES_FIRST);
    cr_expect(!s[1].check.array.accumulator && s[1].check.array.ties == TIES_LAST);
}

#define SUM "--op sum --format f32 --expr 0 --contract "

Test(terms, what_cannot_be_read_is_refused) {
    put_file("unused.yaml", "amend: {match: f, ties: last}\nsubjects: [{op: neg, format: f16, name: f}]");
    put_file("wrong.yaml", "amend: {match: f, depth: deep}\nsubjects: [{op: sum, format: f32, name: f}]");
    put_file("axis.yaml", "amend: {match: f, round: rz}\nsubjects: [{op: neg, format: f16, name: f}]");
    static const char *const cases[][2] = {
        {"--suite unused.yaml", "unused.yaml:1: 'ties' goes with argmax"},
        {"--suite wrong.yaml", "wrong.yaml:1: depth is a sum such as"},
        {"--suite axis.yaml", "unknown key 'round'"},
        {SUM "'depth logn'", "'log2(n) + 8', not 'logn'"},
        {SUM "'depth'", "'depth' needs a value"},
        {SUM "'scales on'", "scales: expected true or false, not 'on'"},
        {SUM "'ulp max(a, b)'", "a bound is a formula only for operations on single values"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
}
