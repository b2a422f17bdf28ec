// The oracle and the judge, against TestFloat's vectors, C's compares and cases worked by hand.
#include "checks/judge.h"
#include "checks/oracle.h"
#include <criterion/criterion.h>
#include <math.h>

static struct check check_of(const char *op, const char *format, const char *from, struct contract contract) {
    return (struct check){.op = operation_find(op),
                          .format = format_find(format),
                          .from = from ? format_find(from) : NULL,
                          .contract = contract};
}

static void expect_vectors(const char *file, struct check check) {
    g_autofree char *path = g_strconcat(SOURCE_ROOT "/../shared/data/testfloat/", file, ".txt", NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        cr_skip_test("TESTFLOAT'S VECTORS WERE NOT READ: no %s", path);
    g_auto(GStrv) lines = g_strsplit(g_strstrip(text), "\n", -1);
    cr_expect_gt(g_strv_length(lines), 100);
    for (char **line = lines; *line; line++) {
        uint64_t x[3] = {0};
        char *rest = *line;
        for (uint32_t i = 0; i < operation_arity(check.op); i++)
            x[i] = strtoull(rest, &rest, 16);
        if (judge(&check, operands_of(x[0], x[1], x[2]), strtoull(rest, NULL, 16)).verdict)
            cr_assert_fail("%s: %s", file, *line);
    }
}

Test(oracle, agrees_with_testfloat) {
    struct contract nearest = {0};
    expect_vectors("f16_add.rnear_even", check_of("add", "f16", NULL, nearest));
    expect_vectors("f16_div.rnear_even", check_of("div", "f16", NULL, nearest));
    expect_vectors("f16_lt.rnear_even", check_of("lt", "f16", NULL, nearest));
    expect_vectors("f16_mulAdd.rnear_even", check_of("fma", "f16", NULL, nearest));
    expect_vectors("f16_sqrt.rnear_even", check_of("sqrt", "f16", NULL, nearest));
    expect_vectors("f16_sub.rmin", check_of("sub", "f16", NULL, (struct contract){.round = ROUND_DOWN}));
    expect_vectors("f32_to_bf16.rnear_even", check_of("convert", "bf16", "f32", nearest));
    expect_vectors("f32_to_f16.rminMag",
                   check_of("convert", "f16", "f32", (struct contract){.round = ROUND_ZERO}));
    expect_vectors("f64_to_f16.rnear_even", check_of("convert", "f16", "f64", nearest));
}

Test(oracle, compares_as_c_does) {
    static const char *const names[] = {"eq",  "ne",  "lt",  "le",  "gt",  "ge",
                                        "equ", "neu", "ltu", "leu", "gtu", "geu"};
    static const uint32_t codes[] = {0, 0x8000, 1, 0x3f80, 0xbf80, 0x7f80, 0xff80, 0x7fc0, 0xff81};
    for (int i = 0; i < 81; i++) {
        uint32_t x = codes[i / 9], y = codes[i % 9];
        float a = f32_of(x << 16), b = f32_of(y << 16);
        const bool want[] = {
            a == b, islessgreater(a, b), (a < b),  a <= b,    (a > b), a >= b, !islessgreater(a, b),
            a != b, !(a >= b),           !(a > b), !(a <= b), !(a < b)};
        for (int k = 0; k < 12; k++) {
            struct check check = check_of(names[k], "bf16", NULL, (struct contract){0});
            cr_expect_eq(oracle_answer(&check, operands_of(x, y, 0)), want[k], "%s(%x, %x)", names[k], x, y);
        }
    }
}

// A cause that starts with + is within-ulp.
static const struct worked_case {
    const char *op, *format, *from;
    struct operands x;
    uint64_t got, want;
    const char *cause;
    struct contract contract;
} cases[] = {
    // Faults that shipped, and a report that was no fault.
    {"convert", "f16", "f32", {0x39587000, 0, 0}, 0x0ac4, 0x0ac3, "tie", {.round = ROUND_ZERO}},
    {"convert", "f16", "f32", {0x3f801800, 0, 0}, 0x3c00, 0x3c01, "wrong_neighbour", {0}},
    {"convert", "f16", "f64", {0x409ffdffffff0000, 0, 0}, 0x6800, 0x67ff, "wrong_neighbour", {0}},
    {"convert", "bf16", "i32", {0x01010001, 0, 0}, 0x4b80, 0x4b81, "wrong_neighbour", {0}},
    {"fma", "bf16", NULL, {0x3f88, 0x3f88, 0x0d80}, 0x3f90, 0x3f91, "wrong_neighbour", {0}},
    {"convert", "bf16", "f32", {0x00400000, 0, 0}, 0, 0x0040, "subnormal_input_flushed", {0}},
    {"neg", "bf16", NULL, {1, 0, 0}, 0x8000, 0x8001, "subnormal_input_flushed", {0}},
    {"convert", "f16", "f32", {0x7f800001, 0, 0}, 0x7c00, 0x7fff, "nan_lost", {0}},
    {"ne", "f16", NULL, {0x7e00, 0x3c00, 0}, 1, 0, "nan_compare", {0}},
    {"neu", "bf16", NULL, {0x7fc0, 0x7fc0, 0}, 0, 1, "nan_compare", {0}},
    {"min", "f16", NULL, {0x4000, 0xc500, 0}, 0x4000, 0xc500, "gross_error", {0}},
    {"convert", "f16", "f32", {0x34200000, 0, 0}, 2, 2, "exact", {0}},
    // Each remaining cause, and what a contract does and does not excuse.
    {"add", "bf16", NULL, {0x3f80, 0x3b80, 0}, 0x3f81, 0x3f80, "tie", {0}},
    {"add", "bf16", NULL, {0x3f80, 0x3b80, 0}, 0x3f81, 0x3f80, "+tie", {.ulp = 0.5}},
    {"add", "bf16", NULL, {0x3f80, 0x3b80, 0}, 0x3f81, 0x3f81, "exact", {.round = ROUND_AWAY}},
    {"add", "bf16", NULL, {0x3f80, 0x0d80, 0}, 0x3f81, 0x3f81, "exact", {.round = ROUND_ODD}},
    {"add", "bf16", NULL, {0x3f80, 0x3b00, 0}, 0x3f81, 0x3f80, "wrong_neighbour", {.ulp = 0.74}},
    {"add", "bf16", NULL, {0x3f80, 0x3b00, 0}, 0x3f81, 0x3f80, "+wrong_neighbour", {.ulp = 0.75}},
    {"sub", "f16", NULL, {0x3c00, 0x3c00, 0}, 0, 0x8000, "sign_of_zero", {.round = ROUND_DOWN, .ulp = 9}},
    {"sub", "f16", NULL, {0x3c00, 0x3c00, 0}, 0x8000, 0, "+sign_of_zero", {.any_zero = true}},
    {"mul", "f16", NULL, {0x0400, 0x3800, 0}, 0, 0x0200, "subnormal_result_flushed", {.flush_inputs = true}},
    {"mul",
     "f16",
     NULL,
     {0x0400, 0x3800, 0},
     0,
     0x0200,
     "+subnormal_result_flushed",
     {.flush_results = true}},
    {"mul",
     "f16",
     NULL,
     {0x0400, 0x3800, 0},
     0x8000,
     0x0200,
     "subnormal_result_flushed",
     {.flush_results = true}},
    {"add", "f16", NULL, {0x7bff, 0x4c00, 0}, 0x7bff, 0x7c00, "overflow", {0}},
    {"add", "f16", NULL, {0x7bff, 0, 0}, 0x7c00, 0x7bff, "overflow", {.ulp = 9}},
    {"add", "f16", NULL, {0x7bff, 0, 0}, 0x7c01, 0x7bff, "nan_invented", {.ulp = 9}},
    {"div", "f16", NULL, {0, 0, 0}, 0xfe00, 0x7fff, "exact", {0}},
    {"div", "f16", NULL, {0, 0, 0}, 0xfe00, 0x7fff, "nan_payload", {.fixed_nan = true}},
    {"max", "f16", NULL, {0, 0x8000, 0}, 0x8000, 0, "+sign_of_zero", {0}},
    {"max", "f16", NULL, {0, 0x8000, 0}, 0x8000, 0, "sign_of_zero", {.strict_order = true}},
    {"max", "f16", NULL, {0x7c01, 0x3c00, 0}, 0x7e00, 0x3c00, "+nan_invented", {0}},
    {"max", "f16", NULL, {0x7e00, 0x3c00, 0}, 0x7e00, 0x3c00, "nan_invented", {0}},
    {"convert", "bf16", "i32", {0x01010001, 0, 0}, 0x4b80, 0x4b81, "+wrong_neighbour", {.via_f32 = true}},
    {"bitcast", "u16", "f16", {0x7c01, 0, 0}, 0x7e01, 0x7c01, "nan_payload", {0}},
};

Test(judge, cases_worked_by_hand) {
    for (const struct worked_case *c = cases; c < cases + G_N_ELEMENTS(cases); c++) {
        struct check check = check_of(c->op, c->format, c->from, c->contract);
        struct judgement j = judge(&check, c->x, c->got);
        g_autofree char *cause =
            g_strconcat(j.verdict & VERDICT_WITHIN ? "+" : "",
                        j.verdict ? cause_names[bin_of(j.verdict) % CAUSE_COUNT] : "exact", NULL);
        cr_expect_eq(j.want, c->want, "case %td: want %jx", c - cases, (uintmax_t)j.want);
        cr_expect_str_eq(cause, c->cause, "case %td: %s", c - cases, cause);
    }
}

// 2 - 2^-9 lies in the binade below 2, where a last place is 2^-7.
Test(judge, error_is_in_last_places_of_the_true_result) {
    struct check check = check_of("sub", "bf16", NULL, (struct contract){0});
    cr_expect_eq(judge(&check, operands_of(0x4000, 0x3b00, 0), 0x4001).error, 2.25);
    cr_expect_eq(judge(&check, operands_of(0x4000, 0x3b00, 0), 0x3fff).error, 0.75);
}
