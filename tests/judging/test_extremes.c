// Reductions at the ends of the range, in many rows, and at every depth.
#include "checks/family.h"
#include "enumerators/array_cases.h"
#include "tests/cases.h"
#include "tests/program.h"

TestSuite(extremes, .init = enter_scratch, .fini = leave_scratch);

#define REDUCTIONS "--device cpu --include '" SOURCE_ROOT "/tests/reductions.h' "

static double bound_used(const json_t *subject) {
    return json_number_value(json_object_get(subject, "bound_used"));
}

Test(extremes, wrong_kernels_fail_and_right_ones_pass) {
    sweep("--device cpu %s --suite '" SOURCE_ROOT "/tests/extremes.yaml'", is_long_run() ? "" : "--quick");
    expect_statuses_as_named();
    size_t i = 0;
    json_t *subject = NULL;
    json_array_foreach (subjects(), i, subject)
        cr_expect(number(subject, "failing") || bound_used(subject) < 1, "%s", text(subject, "subject"));
    cr_expect_gt(bound_used(subject_named("right in lanes dot f32")), 0);
    cr_expect_gt(bound_used(subject_named("wrong products underflow f16")), 1);
    cr_expect_eq(bound_used(subject_named("right in 64 bits")), 0);
    expect_in(last.out, "'pattern=numbered m=65537 ");
}

// The row is 1, 2^-24 and 2^-24, and then 2^-24 again. In order they give 1, and two or three half ulps are
// lost. The last rounding accounts for one, and each addition is allowed one of the terms' total.
Test(extremes, the_share_of_the_bound_is_what_rounding_does_not_explain) {
    struct check check = {operation_find("sum"), .format = format_find("f32")};
    struct array_domain d = array_domain_of(&check, 0);
    const float x[] = {1, 0x1p-24f, 0x1p-24f, 0x1p-24f};
    const struct {
        uint64_t n;
        float got;
        double share;
    } cases[] = {{3, 1, 1 / 2.0}, {4, 1, 2 / 3.0}, {3, 1 + 0x1p-23f, 0}, {3, 1 + 0x1p-22f, 1 / 2.0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct array_tally tally = {0};
        struct array_case t = {PATTERN_uniform, .m = 1, .n = cases[i].n};
        sum_family.judge(&(struct answered_case){&check, &d, &t, {{x}, {&cases[i].got}}}, &tally, NULL);
        cr_expect_float_eq(tally.bound_used, cases[i].share, 1e-6, "case %zu: %g", i, tally.bound_used);
    }
}

static void expect_contained(struct array_domain domain, enum depth depth, bool gpu) {
    g_auto(ArrayCases) shallow = cases_plan(domain, depth - 1, usual_fill_range, gpu);
    g_auto(ArrayCases) deep = cases_plan(domain, depth, usual_fill_range, gpu);
    g_autoptr(GHashTable) cases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < deep.listed->len; i++)
        g_hash_table_add(cases, fields_print(case_fields, &g_array_index(deep.listed, struct array_case, i)));
    for (guint i = 0; i < shallow.listed->len; i++) {
        g_autofree char *text =
            fields_print(case_fields, &g_array_index(shallow.listed, struct array_case, i));
        cr_assert(g_hash_table_contains(cases, text), "depth %d lacks %s", depth, text);
    }
}

Test(extremes, a_deeper_run_has_every_case_of_a_shallower_one) {
    for (const struct operation *op = operations; op->name; op++)
        for (enum depth depth = DEPTH_QUICK; operation_family(op)->cases && depth <= DEPTH_FULL; depth++) {
            struct check check = {op, .format = format_find("f32")};
            if (!check_validate(&check, NULL))
                continue;
            struct array_domain domain = array_domain_of(&check, 7);
            domain.takes_rows = true;
            expect_contained(domain, depth, true);
        }
}

// Each is wrong on one call: the fifth of its length, which only the sameness probes reach, or among the rows
// that identify a unit.
Test(extremes, a_wrong_result_among_the_probes_counts) {
    put_file(
        "s.yaml",
        "{include: " SOURCE_ROOT "/tests/reductions.h, format: f32, from: bf16, op: dot, subjects: [\n"
        "{name: repeated, code: 'static int calls; *out = n == 4093 && ++calls == 5 ? 1e9 : row_dot(x, y, n, 0)'},\n"
        "{name: identified, identify: true, longest: 4,\n"
        " code: 'static int calls; EACH(r, m) out[r] = row_dot(x, y, n, r); if (m == 4096 && ++calls == 2) out[7] = 1e9'}]}");
    sweep("--device cpu --quick --suite s.yaml");
    cr_expect_eq(number(subject_named("repeated"), "failing"), 1, "%s", last.out);
    cr_expect_eq(number(subject_named("identified"), "failing"), 1, "%s", last.out);
}

Test(extremes, a_result_in_eight_bits_is_judged) {
    for (int dropped = 0; dropped < 2; dropped++) {
        conform(REDUCTIONS "--quick --op sum --format e5m2 --contract 'accumulator f32; longest 40' --expr "
                           "'SEQUENTIAL(float, i + %d < n ? from_e5m2(x[i]) : 0) *out = to_e5m2(total)'",
                dropped);
        expect_status(dropped);
    }
}

Test(extremes, what_cannot_be_judged_is_refused_by_name) {
    static const char *const cases[][2] = {
        {"--op sum --format e4m3 --expr 1", "sum in e4m3: "},
        {"--op dot --from e2m1 --format e2m3 --expr 1", "dot from e2m1 in e2m3: "},
        {"--op sum --from e8m0 --format f32 --expr 1", "e8m0"},
        {"--op sum --from f16 --format bf16 --expr 1", "must hold every element"},
        {"--op sum --from bf16 --format f16 --expr 1", "must hold every element"},
        {"--op argmax --format e3m2 --expr 1", "e3m2"},
        {"--op argmax --format f16 --contract 'index e8m0' --expr 1", "integer format"},
        {"--op sum --format f32 --contract 'most_rows 2' --case 'pattern=ones m=3 n=1' --expr 1",
         "most_rows"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
}

Test(extremes, a_grid_that_no_driver_need_take_is_refused) {
    struct array_domain d =
        array_domain_of(&(struct check){operation_find("sum"), .format = format_find("f32")}, 0);
    struct array_case t = {PATTERN_ones, .m = (1 << 22) - 1, .n = 1, .threads = 1024,
                           .blocks = (1 << 22) - 1};
    cr_expect(case_validate(&d, &t, NULL));
    t.blocks = ++t.m;
    cr_expect(!case_validate(&d, &t, NULL));
}

Test(extremes, no_row_is_longer_than_its_indices_can_count) {
    static const char *const names[] = {"argmax", "argsort", "topk"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        struct check narrow = check_with_terms(names[i], "f16", "index i8"),
                     wide = check_with_terms(names[i], "f16", "index u16");
        cr_expect_eq(array_domain_of(&narrow, 0).limits.longest, 128, "%s", names[i]);
        cr_expect_eq(array_domain_of(&wide, 0).limits.longest, 65536, "%s", names[i]);
    }
}

// A reproducer demands the witness's `want` only where nothing else would pass.
Test(extremes, only_an_exact_sum_has_one_answer) {
    struct check check = check_with_terms("sum", "f32", "");
    const struct family *family = check_family(&check);
    for (int cause = FIRST_OWN_CAUSE; cause < CAUSE_COUNT && family->causes[cause]; cause++)
        cr_expect_eq(family->has_one_answer(&check, cause),
                     g_strv_contains((const char *[]){"exact_sum_missed", "unlike_the_model", NULL},
                                     family->causes[cause]),
                     "%s", family->causes[cause]);
}
