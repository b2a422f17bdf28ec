// The oracle and the judge, against TestFloat's vectors, C's arithmetic and compares, and cases worked by
// hand.
#include "checks/family.h"
#include "checks/judge.h"
#include "checks/oracle.h"
#include "tests/program.h"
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

// An IEEE format, decoded and rounded with no code of conform's.
struct binary {
    const char *name;
    int exponent_bits, fraction_bits;
};

static const struct binary f16 = {"f16", 5, 10}, bf16 = {"bf16", 8, 7}, f32 = {"f32", 8, 23},
                           f64 = {"f64", 11, 52};

static uint64_t infinity_of(const struct binary *f) {
    return ((UINT64_C(1) << f->exponent_bits) - 1) << f->fraction_bits;
}

static uint64_t sign_of(const struct binary *f) {
    return UINT64_C(1) << (f->exponent_bits + f->fraction_bits);
}

// Infinity's code gives the next power of two.
static long double size_of(const struct binary *f, uint64_t code) {
    int field = (int)(code >> f->fraction_bits), bias = (1 << (f->exponent_bits - 1)) - 1;
    uint64_t significand = code - ((uint64_t)MAX(field - 1, 0) << f->fraction_bits);
    return ldexpl(significand, MAX(field, 1) - bias - f->fraction_bits);
}

static long double decoded(const struct binary *f, uint64_t code) {
    uint64_t rest = code & ~sign_of(f);
    long double size = rest < infinity_of(f) ? size_of(f, rest) : rest == infinity_of(f) ? INFINITY : NAN;
    return code & sign_of(f) ? -size : size;
}

static uint64_t rounded(const struct binary *f, long double value, enum rounding mode) {
    uint64_t below = 0, sign = signbit(value) ? sign_of(f) : 0;
    long double size = fabsl(value);
    if (!isfinite(value))
        return sign | infinity_of(f) | (isnan(value) ? 1 : 0);
    for (uint64_t step = sign_of(f) / 2; step; step /= 2)
        below += below + step < infinity_of(f) && size_of(f, below + step) <= size ? step : 0;
    long double middle = (size_of(f, below) + size_of(f, below + 1)) / 2;
    bool up = mode == ROUND_EVEN ? size > middle || (size == middle && below % 2)
                                 : mode == ROUND_DOWN && sign && size > size_of(f, below);
    return sign | (below + up);
}

// 64 bits hold each of these exactly, but for a quotient or a root, which they leave far from any tie.
static long double computed(const char *op, long double a, long double b, long double c) {
    return !strcmp(op, "add")    ? a + b
           : !strcmp(op, "sub")  ? -(b - a) // with the zeros that rounding down gives
           : !strcmp(op, "div")  ? a / b
           : !strcmp(op, "fma")  ? a * b + c
           : !strcmp(op, "sqrt") ? sqrtl(a)
                                 : a;
}

// Of the result's range, and often at or beside a special value or a tie.
static uint64_t hard_operand(GRand *random, const struct binary *f, const struct binary *result) {
    uint64_t code = g_rand_int(random) % (2 * sign_of(result));
    if (g_rand_int(random) % 4 == 0)
        code &= sign_of(result) | (g_rand_boolean(random) ? infinity_of(result) : 0) | 1;
    if (f == result)
        return code;
    int spare = f->fraction_bits - result->fraction_bits;
    uint64_t wide = rounded(f, decoded(result, code), ROUND_ZERO);
    return (wide + ((uint64_t)(g_rand_int(random) % 4) << (spare - 2))) ^ g_rand_int(random) % 2;
}

// The same operations as TestFloat's vectors, in their layout, for a checkout that has none beside it.
Test(oracle, agrees_with_long_double, .init = enter_scratch, .fini = leave_scratch) {
    enum { CASES = 4000 };
    static const struct {
        const char *op;
        const struct binary *from, *format;
        uint32_t operands;
        enum rounding mode;
    } checks[] = {{"add", &f16, &f16, 2},
                  {"div", &f16, &f16, 2},
                  {"fma", &f16, &f16, 3},
                  {"sqrt", &f16, &f16, 1},
                  {"lt", &f16, &f16, 2},
                  {"convert", &f32, &bf16, 1},
                  {"convert", &f32, &f16, 1, ROUND_ZERO},
                  {"convert", &f64, &f16, 1},
                  {"sub", &f16, &f16, 2, ROUND_DOWN}};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t k = 0; k < G_N_ELEMENTS(checks); k++) {
        const struct binary *from = checks[k].from, *format = checks[k].format;
        const char *op = checks[k].op;
        struct check check = check_of(op, format->name, from == format ? NULL : from->name,
                                      (struct contract){.round = checks[k].mode});
        g_autoptr(GString) lines = g_string_new(NULL);
        for (int i = 0; i < CASES; i++) {
            uint64_t x[3] = {0};
            for (uint32_t j = 0; j < checks[k].operands; j++) {
                x[j] = hard_operand(random, from, format);
                g_string_append_printf(lines, "%0*jX ", (from->exponent_bits + from->fraction_bits + 1) / 4,
                                       x[j]);
            }
            long double a = decoded(from, x[0]), b = decoded(from, x[1]), c = decoded(from, x[2]);
            uint64_t want =
                !strcmp(op, "lt") ? a < b : rounded(format, computed(op, a, b, c), checks[k].mode);
            g_string_append_printf(lines, "%jX 00\n", want);
            if (judge(&check, operands_of(x[0], x[1], x[2]), want).verdict)
                cr_assert_fail("%s(%jx, %jx, %jx) is %jx", op, x[0], x[1], x[2], want);
        }
        put_file("cases", lines->str);
        sweep("verify --op %s --format %s --round %s %s%s --ignore-flags cases", op, format->name,
              rounding_names[checks[k].mode], from == format ? "" : "--from ",
              from == format ? "" : from->name);
        expect_status(0);
        cr_expect_eq(number(only_subject(), "exact"), CASES);
    }
    conform("verify --op sub --format f16 --ignore-flags cases");
    expect_status(1);
    expect_in(last.out, "behaves as rounding down on all 4,000");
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
    // IEEE 754 lets neg, abs and copysign change the sign bit alone.
    {"neg", "f16", NULL, {0x7c01, 0, 0}, 0xfc01, 0xfc01, "exact", {0}},
    {"neg", "f16", NULL, {0x7c01, 0, 0}, 0x7c01, 0xfc01, "nan_payload", {0}},
    {"neg", "f16", NULL, {0x7c01, 0, 0}, 0x7c01, 0xfc01, "exact", {.any_nan_bits = true}},
    {"neg", "f16", NULL, {0x7c01, 0, 0}, 0x7c00, 0xfc01, "nan_lost", {.any_nan_bits = true}},
    {"neg", "f16", NULL, {0x7c01, 0, 0}, 0x7fff, 0xfc01, "nan_payload", {.via_f32 = true}},
    {"neg", "f16", NULL, {0x7c01, 0, 0}, 0x7fff, 0x7fff, "exact", {.fixed_nan = true}},
    {"abs", "bf16", NULL, {0xff81, 0, 0}, 0x7fc1, 0x7f81, "nan_payload", {.ulp = 99}},
    {"copysign", "bf16", NULL, {0x7f81, 0xffc0, 0}, 0x7f81, 0xff81, "nan_payload", {0}},
    {"copysign", "bf16", NULL, {0x3f80, 0xffc0, 0}, 0x3f80, 0xbf80, "gross_error", {.any_nan_bits = true}},
    {"neg", "e4m3", NULL, {0x7f, 0, 0}, 0x7f, 0xff, "nan_payload", {0}},
    {"abs", "e5m2", NULL, {0xfd, 0, 0}, 0x7d, 0x7d, "exact", {0}},
    {"neg", "e4m3fnuz", NULL, {0x80, 0, 0}, 0, 0x80, "nan_lost", {0}},
    {"abs", "e5m2fnuz", NULL, {0x80, 0, 0}, 0x80, 0x80, "exact", {0}},
    {"neg", "e8m0", NULL, {0xff, 0, 0}, 0xff, 0xff, "exact", {0}},
    {"neg", "e2m1", NULL, {7, 0, 0}, 15, 15, "exact", {0}},
    // Range is judged after rounding: these are NaN, 127.5 twice, -128.5, -0.25 twice, -2^63 and 2^63.
    {"convert", "i8", "f16", {0x7e00, 0, 0}, 0x80, 0, "+nan_lost", {.any_out_of_range = true}},
    {"convert", "i8", "f16", {0x57f8, 0, 0}, 0x80, 0x7f, "+overflow", {.any_out_of_range = true}},
    {"convert",
     "i8",
     "f16",
     {0x57f8, 0, 0},
     0x80,
     0x7f,
     "gross_error",
     {ROUND_ZERO, .any_out_of_range = true}},
    {"convert", "i8", "f16", {0xd804, 0, 0}, 0x7f, 0x80, "overflow", {.any_out_of_range = true}},
    {"convert", "u8", "f16", {0xb400, 0, 0}, 0xff, 0, "overflow", {.any_out_of_range = true}},
    {"convert", "u8", "f16", {0xb400, 0, 0}, 0xff, 0, "+overflow", {ROUND_DOWN, .any_out_of_range = true}},
    {"convert", "i64", "bf16", {0xdf00, 0, 0}, 0, 1ULL << 63, "gross_error", {.any_out_of_range = true}},
    {"convert", "i64", "bf16", {0x5f00, 0, 0}, 0, INT64_MAX, "+overflow", {.any_out_of_range = true}},
    {"convert",
     "i8",
     "e4m3",
     {0x7f, 0, 0},
     0,
     0x80,
     "nan_lost",
     {.any_out_of_range = 1, .nan_to_top_bit = 1}},
    {"convert", "f16", "f32", {0x7f000000, 0, 0}, 0x7bff, 0x7c00, "overflow", {.any_out_of_range = true}},
    // Only 'ulp' reaches an exact special case, whichever operand makes it one. acos(0) is not exact.
    {"hypot", "f16", NULL, {0x3c00, 0, 0}, 0x3c01, 0x3c00, "gross_error", {.steps = 1}},
    {"hypot", "f16", NULL, {0, 0x3c00, 0}, 0x3c01, 0x3c00, "gross_error", {.steps = 1}},
    {"hypot", "f16", NULL, {0, 0x3c00, 0}, 0x3c01, 0x3c00, "+gross_error", {.ulp = 1}},
    {"pow", "f16", NULL, {0x4000, 0, 0}, 0x3c01, 0x3c00, "gross_error", {.rel_error = 0.5}},
    {"acos", "f16", NULL, {0, 0, 0}, 0x3e49, 0x3e48, "+wrong_neighbour", {.steps = 1}},
    // A demand about subnormals outranks a bound.
    {"tanh", "f16", NULL, {0x0200, 0, 0}, 0, 0x0200, "+subnormal_input_flushed", {.abs_error = 0.001}},
    {"tanh",
     "f16",
     NULL,
     {2, 0, 0},
     0,
     2,
     "subnormal_input_flushed",
     {.ulp = 9, .must_keep_subnormals = true}},
    {"mul",
     "f16",
     NULL,
     {0x0400, 0x3c00, 0},
     0x03ff,
     0x0400,
     "gross_error",
     {.ulp = 1, .must_flush_results = 1}},
    // Just above 464, which binary32 makes a tie that e4m3 rounds down.
    {"convert", "e4m3", "f64", {0x407d000000000001, 0, 0}, 0x7e, 0x7f, "+overflow", {.via_f32 = true}},
};

Test(judge, cases_worked_by_hand) {
    for (const struct worked_case *c = cases; c < cases + G_N_ELEMENTS(cases); c++) {
        struct check check = check_of(c->op, c->format, c->from, c->contract);
        struct judgement j = judge(&check, c->x, c->got);
        g_autofree char *cause = g_strconcat(
            j.verdict & VERDICT_WITHIN ? "+" : "",
            j.verdict ? elementwise_family.causes[bin_of(j.verdict) % CAUSE_COUNT] : "exact", NULL);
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

Test(judge, the_order_of_a_symmetric_operations_operands_changes_no_verdict) {
    static const char *const ops[] = {"add", "mul", "fma", "min", "max_nan", "hypot"};
    static const struct contract contracts[] = {
        {.ulp = 1}, {.steps = 1}, {.abs_error = 0.3}, {.rel_error = 0.3}};
    static const uint64_t codes[] = {0, 0x80, 1, 0x04, 0x3c, 0xbd, 0x7b, 0x7c, 0xfc, 0x7d, 0x7e};
    const size_t n = G_N_ELEMENTS(codes);
    for (size_t k = 0; k < G_N_ELEMENTS(ops) * G_N_ELEMENTS(contracts); k++) {
        struct check check = check_of(ops[k / 4], "e5m2", NULL, contracts[k % 4]);
        for (uint64_t i = 0; i < n * n * 256; i++) {
            uint64_t a = codes[i / 256 / n], b = codes[i / 256 % n], c = check.op->ternary ? 0x3c : 0;
            if (judge(&check, operands_of(a, b, c), i % 256).verdict !=
                judge(&check, operands_of(b, a, c), i % 256).verdict)
                cr_assert_fail("%s(%jx, %jx) = %jx under contract %zu", ops[k / 4], a, b, i % 256, k % 4);
        }
    }
}

// sqrt(4) is 2, where a last place of f16 is 2^-9. The result is three of them too large.
Test(judge, the_share_used_is_of_the_most_generous_bound) {
    static const struct {
        struct contract contract;
        double share;
    } shares[] = {{{.ulp = 0}, 0},
                  {{.ulp = 2}, 1.5},
                  {{.ulp = 2, .steps = 3}, 1},
                  {{.steps = 3, .abs_error = 0x1p-7}, 0.75},
                  {{.abs_error = 0x1p-7, .rel_error = 0x1p-7}, 0.375}};
    for (size_t i = 0; i < G_N_ELEMENTS(shares); i++) {
        struct check check = check_of("sqrt", "f16", NULL, shares[i].contract);
        cr_expect_eq(judge(&check, operands_of(0x4400, 0, 0), 0x4003).bound_used, shares[i].share, "%zu", i);
    }
    struct check flushing = check_of("sqrt", "f16", NULL, (struct contract){.ulp = 1, .flush_inputs = true});
    cr_expect_eq(judge(&flushing, operands_of(1, 0, 0), 0).bound_used, 0);
}

// Vendors give NaN, zero, or the result for its size. The size 4.1 rounds to 4, whose code is 136.
Test(judge, a_negative_number_has_three_results_in_a_format_with_no_sign) {
    for (uint64_t k = 0; k < 3 * 256; k++) {
        struct check check =
            check_of("convert", "ue5m3", "f32", (struct contract){.fixed_nan = k / 256 == 2});
        uint64_t got = k % 256;
        uint16_t verdict = judge(&check, operands_of(f32_bits(k < 256 ? 4.1f : -4.1f), 0, 0), got).verdict;
        bool allowed = k < 256 ? got == 136 : got == 255 || (k < 512 && (got == 0 || got == 136));
        cr_expect_eq(!verdict || verdict & VERDICT_WITHIN, allowed, "%ju", (uintmax_t)k);
    }
}

// 1 + 2^-9 lies a quarter of the way from the code 0x3f80 to the next.
Test(judge, a_stochastic_result_is_as_good_as_in_its_better_direction) {
    static const uint16_t verdicts[] = {
        CAUSE_BIT(GROSS), CAUSE_BIT(GROSS) | VERDICT_WITHIN, 0, 0, CAUSE_BIT(GROSS) | VERDICT_WITHIN,
        CAUSE_BIT(GROSS)};
    struct check check = check_of("convert", "bf16", "f32", (struct contract){ROUND_STOCHASTIC, .steps = 1});
    for (uint64_t i = 0; i < G_N_ELEMENTS(verdicts); i++)
        cr_expect_eq(judge(&check, operands_of(0x3f804000, 0, 0), 0x3f7e + i).verdict, verdicts[i], "%ju",
                     (uintmax_t)i);
    cr_expect_eq(judge(&check, operands_of(0x3f804000, 0, 0), 0x3f84).want, 0x3f80);
}

// exp(2) saturates to 6 in e2m1, but exp's limit is infinity and not 6. tanh(6) is 1, which is its limit.
Test(judge, only_a_limit_that_the_format_has_is_reached) {
    struct contract contract = {.ulp = 2, .reaches_limits = true};
    struct check unbounded = check_of("exp", "e2m1", NULL, contract),
                 bounded = check_of("tanh", "e2m1", NULL, contract);
    cr_expect(judge(&unbounded, operands_of(4, 0, 0), 6).verdict & VERDICT_WITHIN);
    cr_expect_eq(judge(&bounded, operands_of(7, 0, 0), 1).verdict, CAUSE_BIT(NEIGHBOUR));
}
