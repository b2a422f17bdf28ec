#include "kernels/suite_file.h"
#include <criterion/criterion.h>

static struct suite *parse(const char *text, GError **error) {
    return suite_parse("s.yaml", ".", text, strlen(text), error);
}

Test(suite_files, groups_hand_keys_down_and_lists_multiply) {
    g_autoptr(Suite) suite =
        parse("\xef\xbb\xbf# title\r\nFormat: [BF16, half]\r\nulp: 0.6\r\n\r\nsubjects:\r\n"
              "- {name: f_$format_$round, op: add, round: [rn, rz]}\r\n",
              NULL);
    cr_assert(suite);
    cr_assert_eq(suite->subjects->len, 4);
    const struct subject *s = &g_array_index(suite->subjects, struct subject, 3);
    cr_expect_str_eq(s->code, "f_f16_rz(a, b)");
    cr_expect(s->check.contract.ulp == 0.6 && s->check.contract.round == ROUND_ZERO && s->line == 6);
}

Test(suite_files, an_inherited_term_need_only_apply_to_some) {
    g_autoptr(Suite) suite =
        parse("format: f16\nties: last\nlet: [{o: neg}, {o: argmax}]\nsubjects: [{name: f, op: $o}]", NULL);
    cr_assert(suite);
    cr_expect_eq(g_array_index(suite->subjects, struct subject, 1).check.array.ties, TIES_LAST);
}

Test(suite_files, errors_give_the_line_and_the_cause) {
    static const char *const cases[][2] = {
        {"", "s.yaml:1: the file is empty"},
        {"subjects: []", "s.yaml:1: expected 'subjects:'"},
        {"subjects:\n- {op: add, format: f16, cdoe: a}",
         "s.yaml:2: unknown key 'cdoe'; did you mean 'code'?"},
        {"subjects:\n- {op: add, format: f16, code: f(a, b)}", "s.yaml:2: a comma split the code"},
        {"subjects:\n- op: lt\n  format: f16\n  code: !f (a)", "s.yaml:4: put text that starts with !"},
        {"subjects:\n- {op: ad, format: f16, code: a}", "did you mean 'add'?"},
        {"subjects:\n- {op: add, code: a}", "s.yaml:2: this subject has no format"},
        {"subjects:\n- {op: add, op: sub, format: f16, code: a}", "'op' is given twice"},
        {"op: add\nformat: f16\nsubjects: [{name: f}, {name: f}]", "'f' is listed twice"},
        {"subjects: [{op: add, format: f16, code: a, any_zero: maybe}]", "expected true or false"},
        {"subjects: [{op: add, format: f16, code: a}]\n---\nsubjects: []", "a file holds one document"},
        {"subjects:\n- {op: neg, format: f16, code: a, ties: last}", "s.yaml:2: 'ties' goes with argmax"},
        {"accumulator: f32\nsubjects: [{op: argmax, format: f16, name: f}]",
         "s.yaml:1: 'accumulator' goes with sum"},
        {"subjects: [{op: neg, format: f16, name: f, whole_array: true, aligned: 64}]",
         "'aligned' goes with fill_random, iota, sum"},
        {"let: {f: g, f: h}\nsubjects: [{op: neg, format: f16, name: $f}]", "s.yaml:1: 'f' is given twice"},
        {"types: {f16: A, f16: B}\nsubjects: [{op: neg, format: f16, name: f}]", "'f16' is given twice"},
        {"types: {f16: A, half: B}\nsubjects: [{op: neg, format: f16, name: f}]", "f16 has two types"},
        {"amend: {match: g, any_zero: true}\nsubjects: [{op: neg, format: f16, name: f}]",
         "'g' matches no subject"},
        {"amend: {match: [], any_zero: true}\nsubjects: [{op: neg, format: f16, name: f}]",
         "expected an amendment"},
        {"amend: {match: f}\nsubjects: [{op: neg, format: f16, name: f}]", "expected an amendment"},
        {"subjects: [{op: neg, format: f16, code: \"a\\0 ^ 1\"}]", "would end the text"},
        {"subjects: [{op: dot, from: f16, format: f32, name: f, model: block=4 block=8}]",
         "block is given twice"},
        {"subjects:\n\t- {op: add}", "s.yaml:2: this line is indented with a tab"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        cr_assert_null(parse(cases[i][0], &error), "%s", cases[i][0]);
        cr_expect(strstr(error->message, cases[i][1]), "%s", error->message);
        cr_expect_eq(error_fault(error), FAULT_INPUT);
    }
}

Test(suite_files, endless_input_is_refused) {
    g_autoptr(GError) error = NULL;
    cr_assert_null(suite_open("/dev/zero", &error));
    cr_expect(strstr(error->message, "over 4 MiB"));
}
