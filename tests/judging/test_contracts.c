// A contract's terms through the program's doors, and what the built-in suites' contracts let through.
#include "checks/judge.h"
#include "kernels/suite_file.h"
#include "tests/program.h"

TestSuite(contracts, .init = enter_scratch, .fini = leave_scratch);

// bf16 has 127 NaNs of each sign, and 63 of them are signalling.
Test(contracts, a_nans_bits_are_judged_unless_a_term_frees_them) {
    put_file("signs.yaml",
             "format: bf16\n"
             "prelude: '#define NAN_BIT(a, bit) (((a) & 0x7fff) > 0x7f80 ? (bit) : 0)'\n"
             "subjects:\n"
             "  - {name: wrong sign, op: neg, code: 'a ^ 0x8000 ^ NAN_BIT(a, 0x8000)'}\n"
             "  - {name: wrong quiets, op: abs, code: '(a & 0x7fff) | NAN_BIT(a, 0x40)'}\n"
             "  - {name: wrong lane, op: neg, lanes: 2, code: '(a ^ 0x80008000) | NAN_BIT(a, 0x40)'}\n"
             "  - {name: right copy, op: copysign, code: '(a & 0x7fff) | (b & 0x8000)'}\n"
             "  - {name: freed, op: neg, any_nan_bits: true, code: 'a ^ 0x8000 ^ NAN_BIT(a, 0x8000)'}\n");
    sweep("--device cpu --quick --suite signs.yaml");
    expect_statuses_as_named();
    cr_expect_eq(failing_by(subject_named("wrong sign"), "nan_payload"), 2 * 127);
    cr_expect_eq(failing_by(subject_named("wrong quiets"), "nan_payload"), 2 * 63);
    conform("gen --op neg --format e5m2 --answers");
    expect_in(last.out, "7D FD\n7E FE\n7F FF\n");
    conform("explain --op neg --format f16 --got 0x7fff -- -nan");
    expect_status(0);
}

Test(contracts, a_record_that_lacks_the_term_was_judged_with_free_nans) {
    sweep("--op neg --format e4m3 --expr 'a ^ 0x80'");
    json_object_del(json_object_get(only_subject(), "contract"), "any_nan_bits");
    cr_assert_eq(json_dump_file(last.record, "out/run.json", 0), 0);
    conform("report out");
    expect_status(0);
    g_autofree char *page = file_text("out/report.html");
    expect_in(page, "round rn; any_nan_bits");
}

Test(contracts, results_out_of_range_are_freed_and_no_others) {
    put_file("cases.txt", "7E00 80\n5800 80\nBC00 FF\n57F0 7F\n");
    sweep("verify --op convert --from f16 --format i8 cases.txt");
    cr_expect_eq(number(only_subject(), "failing"), 2);
    sweep("verify --op convert --from f16 --format i8 --contract any_out_of_range cases.txt");
    expect_status(0);
    put_file("cases.txt", "7E00 80\n57F0 80\n");
    sweep("verify --op convert --from f16 --format i8 --contract any_out_of_range cases.txt");
    cr_expect_eq(number(only_subject(), "failing"), 1);
}

#define EXPLAIN "explain --op sqrt --format f16 4 --contract "

Test(contracts, no_term_is_dropped_in_silence) {
    static const char *const cases[][2] = {
        {EXPLAIN "'ulp 1; ulp 2'", "ulp is given twice"},
        {EXPLAIN "'round rn; Round=rz'", "round is given twice"},
        {EXPLAIN "'any-zero; any_zero false'", "any_zero is given twice"},
        {EXPLAIN "'ties first'", "'ties' does not go with sqrt"},
        {"--op sum --format f32 --expr 0 --contract 'ties first'", "'ties' does not go with sum"},
        {EXPLAIN "'must_keep_subnormals; flush_results'", "contradicts"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
    conform(EXPLAIN "'ulp 0.5; any_zero; ulp 2^-1; any_zero true'");
    expect_status(0);
}

static const struct check *check_named(const struct suite *suite, const char *name) {
    for (guint i = 0; i < suite->subjects->len; i++)
        if (!strcmp(g_array_index(suite->subjects, struct subject, i).name, name))
            return &g_array_index(suite->subjects, struct subject, i).check;
    cr_assert_fail("no subject %s", name);
    return NULL;
}

Test(contracts, ptx_allows_what_its_manual_does) {
    static const struct {
        const char *name;
        struct operands x;
        uint64_t got;
        bool allowed;
    } cases[] = {
        {"neg.f16", {0x7c01, 0, 0}, 0x7fff, true},
        {"add.rn.sat.f16", {0x7e00, 0, 0}, 0x8000, false},
        {"add.rn.sat.f16", {0x8000, 0x8000, 0}, 0x8000, true},
        {"fma.rn.relu.bf16", {0, 0, 0}, 0x8000, false},
        {"cvt.rn.relu.f16x2.e5m2x2", {0xff, 0, 0}, 0xff00, false},
        {"cvt.rn.satfinite.relu.e4m3x2.f32", {0xffc00000, 0, 0}, 0xff, false},
        {"tanh.approx.f16", {0x0100, 0, 0}, 0, false},
        {"tanh.approx.bf16", {0x0040, 0, 0}, 0, false},
        {"ex2.approx.f16", {0xcde0, 0, 0}, 2, true}, // 2^-23.5 is 1.41 of the least number
        {"ex2.approx.f16", {0xcde0, 0, 0}, 3, false},
        {"ex2.approx.f16", {0xfc00, 0, 0}, 1, false},
        {"ex2.approx.ftz.bf16", {0xc2fc, 0, 0}, 0x007f, false},
        {"cvt.ftz.f32.bf16", {0x0001, 0, 0}, 0x00010000, false},
    };
    g_autoptr(Suite) suite = suite_open("ptx", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        uint16_t verdict = judge(check_named(suite, cases[i].name), cases[i].x, cases[i].got).verdict;
        cr_expect_eq(!verdict || verdict & VERDICT_WITHIN, cases[i].allowed, "case %zu, %s", i,
                     cases[i].name);
    }
}

// The least normal number comes out a code too small, which is inside the bound.
Test(contracts, a_screen_lets_no_subnormal_past_a_compulsory_flush) {
    sweep("--op convert --from f32 --format bf16 --quick " SUBJECTS_H
          "--contract 'ulp 2; must_flush_results' "
          "--expr 'flush_bf(to_bf(from_bits(a))) - (to_bf(from_bits(a)) == 0x80)'");
    expect_status(1);
    cr_expect_eq(number(only_subject(), "within_ulp"), 0);
}
