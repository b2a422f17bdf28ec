// The judges of sums and orders, against plain references and in seeded cases.
#include "checks/array/fill_range.h"
#include "checks/array/ranking.h"
#include "checks/array/true_sum.h"
#include "checks/family.h"
#include "checks/format_definition.h"
#include "checks/terms.h"
#include "enumerators/array_cases.h"
#include "formats/real.h"
#include "tests/cases.h"
#include <criterion/criterion.h>
#include <math.h>

enum { LONGEST = 700 };

static double value_at(struct encoding e, const void *x, uint64_t i) {
    return real_value(real_decode(e, load_bits(x, element_bytes(e), i)));
}

Test(array_judges, the_true_sum_is_mpfr_sums) {
    static const char *const names[] = {"bf16", "f16", "f32", "i8", "u16"};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 200; round++) {
        struct encoding e = format_find(names[round % 5])->encoding;
        uint64_t x[64] = {0}, y[64] = {0};
        mpfr_t terms[64];
        mpfr_ptr pointers[64];
        for (uint64_t i = 0; i < 64; i++) {
            for (int k = 0; k < 2; k++)
                do
                    store_bits(k ? y : x, element_bytes(e), i, g_rand_int(random) & all_bits(e));
                while (!isfinite(value_at(e, k ? y : x, i)));
            mpfr_init2(pointers[i] = terms[i], 53);
            mpfr_set_d(terms[i], value_at(e, x, i) * (round & 1 ? value_at(e, y, i) : 1), MPFR_RNDN);
        }
        MPFR_DECL_INIT(want, 2000);
        cr_assert_eq(mpfr_sum(want, pointers, 64, MPFR_RNDN), 0);
        struct true_sum sum;
        true_sum_init(&sum, e, x, round & 1 ? y : NULL, 64);
        mpfr_add(want, want, sum.negative, MPFR_RNDN);
        cr_expect(mpfr_equal_p(want, sum.positive), "round %d", round);
        true_sum_clear(&sum);
        for (int i = 0; i < 64; i++)
            mpfr_clear(terms[i]);
    }
}

// One operation of an accumulator, by MPFR's recipe for a narrow format.
static double rounded(int (*op)(mpfr_ptr, mpfr_srcptr, double, mpfr_rnd_t), double a, double b,
                      struct encoding e, mpfr_rnd_t mode) {
    MPFR_DECL_INIT(wide, 53);
    MPFR_DECL_INIT(result, e.fraction_bits + 1);
    mpfr_set_d(wide, a, MPFR_RNDN);
    int ternary = op(result, wide, b, mode);
    mpfr_exp_t least = mpfr_get_emin(), most = mpfr_get_emax();
    mpfr_set_emin(2 - exponent_bias(e) - (int)e.fraction_bits);
    mpfr_set_emax(exponent_bias(e) + 1);
    mpfr_subnormalize(result, mpfr_check_range(result, ternary, mode), mode);
    mpfr_set_emin(least);
    mpfr_set_emax(most);
    return mpfr_get_d(result, MPFR_RNDN);
}

// Adds two terms at a time, chosen at random, or level by level.
static double in_some_order(double *terms, int count, bool balanced, struct encoding e, mpfr_rnd_t mode,
                            GRand *random) {
    for (int i = count; i > 1; i--) {
        int j = g_rand_int_range(random, 0, i);
        double kept = terms[j];
        terms[j] = terms[i - 1];
        terms[i - 1] = kept;
    }
    bool chain = g_rand_boolean(random);
    for (int width = 1; balanced && width < count; width *= 2)
        for (int i = 0; i + width < count; i += 2 * width)
            terms[i] = rounded(mpfr_add_d, terms[i], terms[i + width], e, mode);
    while (!balanced && --count) {
        int i = chain ? 0 : g_rand_int_range(random, 0, count);
        terms[i] = rounded(mpfr_add_d, terms[i], terms[count], e, mode);
    }
    return terms[0];
}

Test(array_judges, right_sums_pass_in_any_order) {
    static const char *const routes[][3] = {{"bf16", "bf16", "bf16"}, {"f16", "f16", "f16"},
                                            {"bf16", "f32", "bf16"},  {"f16", "f32", "f16"},
                                            {"f16", "f32", "f32"},    {"f32", "f32", "f32"}};
    static const mpfr_rnd_t modes[] = {MPFR_RNDN, MPFR_RNDZ, MPFR_RNDD, MPFR_RNDU};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    uint64_t within = 0;
    for (int round = 0; round < 13000; round++) {
        const char *const *route = routes[g_rand_int_range(random, 0, 6)];
        bool dot = g_rand_boolean(random), balanced = g_rand_boolean(random);
        struct check check = {operation_find(dot ? "dot" : "sum"), format_find(route[2]),
                              format_find(route[0]),
                              .contract.round = round % 2 ? ROUND_EVEN : g_rand_int_range(random, 0, 4),
                              .array = {format_find(route[1]), .depth.logarithm = balanced,
                                        .scales = g_rand_boolean(random), .adds = g_rand_boolean(random)}};
        struct array_domain d = array_domain_of(&check, (uint64_t)round);
        struct array_case t = {round % 5 < 3 ? g_rand_int_range(random, PATTERN_marks, PATTERN_probe)
                                             : g_rand_int_range(random, PATTERN_pairs, PATTERN_COUNT),
                               .m = 1, .n = g_rand_int_range(random, 1, round % 3 ? 12 : LONGEST),
                               .position = g_rand_int(random)};
        mpfr_rnd_t mode = modes[check.contract.round];
        uint64_t x[LONGEST] = {0}, y[LONGEST] = {0}, out = 0;
        double terms[LONGEST] = {0}, early_scale = g_rand_boolean(random) ? sum_scale(&d, &t) : 1;
        sum_row(&d, &t, 0, x, dot ? y : NULL);
        for (uint64_t i = 0; i < t.n; i++) {
            terms[i] = rounded(mpfr_mul_d, value_at(d.element, x, i), dot ? value_at(d.element, y, i) : 1,
                               d.accumulator, mode);
            terms[i] = rounded(mpfr_mul_d, terms[i], early_scale, d.accumulator, mode);
        }
        double total = in_some_order(terms, (int)t.n, balanced, d.accumulator, mode, random);
        total = rounded(mpfr_mul_d, total, sum_scale(&d, &t) / early_scale, d.accumulator, mode);
        if (check.array.adds)
            total = rounded(mpfr_add_d, total, real_value(real_decode(d.result, sum_old_value(&d, &t, 0))),
                            d.accumulator, mode);
        store_bits(&out, element_bytes(d.result), 0,
                   real_round(d.result, real_decode(format_find("f64")->encoding, f64_bits(total)),
                              check.contract.round));
        struct array_tally tally = {0};
        sum_family.judge(&(struct answered_case){&check, &d, &t, {{x, dot ? y : NULL}, {&out}}}, &tally,
                         NULL);
        for (int cause = 0; cause < CAUSE_COUNT; cause++) {
            g_autofree char *text = tally.counts[cause] ? fields_print(case_fields, &t) : NULL;
            cr_assert(!text, "round %d: %s, %s in %s, mode %d, %s: got %jx, want %jx", round,
                      check_cause_name(&check, cause), check.op->name, route[1], mode, text,
                      (uintmax_t)tally.first[cause].got, (uintmax_t)tally.first[cause].want);
        }
        cr_assert_lt(tally.bound_used, 1, "round %d", round);
        within += !tally.exact;
    }
    cr_expect_gt(within, 500);
}

// The default contract, with C's own compares.
static int plain_order(struct encoding e, const void *x, uint64_t i, uint64_t j) {
    for (uint32_t part = 0; part < parts_of(e); part++) {
        double a = value_at(part_of(e), x, i * parts_of(e) + part),
               b = value_at(part_of(e), x, j * parts_of(e) + part);
        int order = isunordered(a, b) ? !!isnan(a) - !!isnan(b) : (a > b) - (a < b);
        if (order)
            return order;
    }
    return 0;
}

Test(array_judges, the_ranking_is_stable_and_in_order) {
    static const char *const names[] = {"bf16", "f16", "f32", "f64", "i8", "u16", "i32", "c64", "c128"};
    for (size_t f = 0; f < 2 * G_N_ELEMENTS(names); f++)
        for (enum pattern p = PATTERN_spike; p < PATTERN_pairs; p++) {
            struct check check = {operation_find("argsort"), format_find(names[f / 2]),
                                  .array.order = f & 1 ? DIRECTION_DESCENDING : 0};
            struct array_domain d = array_domain_of(&check, f);
            struct ranking ranking = ranking_of(&check);
            uint64_t x[2 * LONGEST];
            order_row(&d, &(struct array_case){p, .m = 1, .n = LONGEST, .position = 5}, 0, x);
            g_autofree uint32_t *all = ranked_indices(&ranking, x, LONGEST, LONGEST);
            g_autofree uint32_t *few = ranked_indices(&ranking, x, LONGEST, 7);
            cr_expect_arr_eq(all, few, 7 * sizeof *few);
            for (int j = 1; j < LONGEST; j++) {
                int order = plain_order(d.element, x, all[j - 1], all[j]) * (f & 1 ? -1 : 1);
                cr_assert(order < 0 || (!order && all[j - 1] < all[j]), "%s, pattern %d, place %d",
                          names[f / 2], p, j);
            }
            if (p <= PATTERN_ties && parts_of(d.element) == 1)
                cr_expect_eq(all[0], 5, "%s, pattern %d", names[f / 2], p);
        }
}

// The first few of 16-bit floats are found with a vector filter, and the whole order by digits.
Test(array_judges, the_first_few_begin_the_whole_order_under_every_contract) {
    for (uint32_t terms = 0; terms < 5 * 8; terms++)
        for (enum pattern p = PATTERN_spike; p < PATTERN_pairs; p++)
            for (uint64_t position = 0; position < (has_kinds(p) ? 22 : 2); position++) {
                struct check check = {operation_find("argsort"), format_find(position % 2 ? "f16" : "bf16"),
                                      .array = {.order = terms & 1 ? DIRECTION_DESCENDING : 0,
                                                .ties = terms >> 1 & 1,
                                                .zeros = terms >> 2 & 1,
                                                .nans = terms / 8}};
                struct array_domain d = array_domain_of(&check, terms);
                struct ranking ranking = ranking_of(&check);
                uint16_t x[LONGEST];
                order_row(&d, &(struct array_case){p, .m = 1, .n = LONGEST, .position = 3300 + position}, 0,
                          x);
                g_autofree uint32_t *all = ranked_indices(&ranking, x, LONGEST, LONGEST);
                g_autofree uint32_t *few = ranked_indices(&ranking, x, LONGEST, 3);
                cr_assert(!memcmp(all, few, 3 * sizeof *few), "terms %u, pattern %d", terms, p);
            }
}

Test(array_judges, the_shuffle_has_every_pattern) {
    struct check check = {operation_find("sort"), .format = format_find("f16")};
    struct array_domain d = array_domain_of(&check, 9);
    static uint16_t x[1 << 16];
    static bool seen[1 << 16];
    order_row(&d, &(struct array_case){PATTERN_shuffled, .m = 1, .n = 1 << 16}, 0, x);
    for (int i = 0; i < 1 << 16; i++) {
        cr_assert(!seen[x[i]]);
        seen[x[i]] = true;
    }
}

Test(array_judges, every_planned_case_is_one_that_the_subject_takes) {
    for (const struct operation *op = operations; op->name; op++)
        for (uint32_t grid = GRID_USUAL; operation_family(op)->cases && grid <= GRID_ANY; grid++) {
            struct check check = {op, format_find("f32"),
                                  .array.limits = {grid == GRID_ONE ? 3000 : 0, grid & 2, grid, grid,
                                                   grid == GRID_ANY ? 100 : 0}};
            if (!check_validate(&check, NULL))
                continue;
            struct array_domain domain = array_domain_of(&check, 1);
            domain.takes_rows = true;
            g_auto(ArrayCases) cases =
                cases_plan(domain, DEPTH_FULL, (struct fill_range){.count = 1 << 26}, true);
            for (uint64_t i = 0; i < cases.count + cases.closing->len; i++) {
                struct array_case array_case = cases_at(&cases, i);
                cr_assert(case_validate(&cases.domain, &array_case, NULL), "%s: %s", op->name,
                          fields_print(case_fields, &array_case));
            }
        }
}

// Stretches of zeros are skipped, unless their partners would make NaN of them.
Test(array_judges, a_zero_times_an_infinity_is_found_in_any_place) {
    static const char *const names[] = {"bf16", "f16", "f32", "e4m3"};
    for (uint64_t k = 0; k < 4 * 100 * 3; k++) {
        struct encoding e = format_find(names[k % 4])->encoding;
        uint64_t x[50] = {0}, y[50] = {0}, place = k / 4 % 100, kind = k / 400;
        for (uint64_t i = 0; i < 100; i++)
            store_bits(y, element_bytes(e), i,
                       i == place && kind < 2 ? (kind ? code_for_nan(e) : code_for_infinity(e))
                                              : one_code(e));
        store_bits(x, element_bytes(e), place, kind == 2 ? one_code(e) : 0);
        struct true_sum sum;
        true_sum_init(&sum, e, x, y, 100);
        cr_assert(sum.nan == (kind < 2) && !mpfr_cmp_ui(sum.positive, kind == 2), "%s, place %ju",
                  names[k % 4], (uintmax_t)place);
        true_sum_clear(&sum);
    }
    uint16_t zeros[96] = {0}, infinities[96] = {0};
    struct true_sum sum;
    for (int i = 32; i < 64; i++)
        infinities[i] = 0x7f80;
    true_sum_init(&sum, format_find("bf16")->encoding, zeros, infinities, 96);
    cr_expect(sum.nan);
    true_sum_clear(&sum);
}

// In this format 12 is 1 and 44 is -1. 63 is a NaN, and 64 is no code.
Test(array_judges, each_code_in_a_fills_range_gets_its_cause) {
    cr_assert(format_define("six", "exponent_bits=3 fraction_bits=2", NULL));
    struct check check = check_with_terms("fill_random", "six", "only_range closed; interval [-1, 1]");
    static const uint8_t out[] = {44, 0, 12, 13, 45, 14, 63, 64, 255};
    struct array_tally tally = {0};
    judge_fill_range(&check, sizeof out, out, &tally);
    cr_expect(tally.exact == 3 && tally.first[FILL_UPPER_BOUND].want == 12 &&
              tally.first[FILL_LOWER_BOUND].want == 44);
    for (const int *cause = (const int[]){FILL_UPPER_BOUND, FILL_LOWER_BOUND, FILL_OUT_OF_RANGE, FILL_NAN,
                                          FILL_WRONG, ARRAY_NOT_WRITTEN, 0};
         *cause; cause++)
        cr_expect_eq(tally.counts[*cause], 1, "cause %d", *cause);
}

// One part of one value of three sorted rows is replaced. Any NaN stands for any other.
Test(array_judges, a_changed_value_of_a_sort_is_found_in_its_place) {
    static const uint32_t codes[] = {0x3f800000, 0xc0000000, 0x40400000, 0x7f800000, 0x7fc00000, 0x7fc00001};
    enum { ROWS = 3, LENGTH = 4 };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int round = 0; round < 2000; round++) {
        struct check check = {operation_find("sort"), format_find(round % 2 ? "c64" : "f32")};
        struct array_domain d = array_domain_of(&check, 0);
        struct ranking ranking = ranking_of(&check);
        uint32_t x[ROWS * LENGTH * 2], out[ROWS * LENGTH * 2], parts = ranking.parts;
        for (size_t i = 0; i < G_N_ELEMENTS(x); i++)
            x[i] = codes[g_rand_int_range(random, 0, 5)];
        for (size_t start = 0; start < (size_t)ROWS * LENGTH * parts; start += (size_t)LENGTH * parts) {
            g_autofree uint32_t *order = ranked_indices(&ranking, x + start, LENGTH, LENGTH);
            for (uint32_t j = 0; j < LENGTH * parts; j++)
                out[start + j] = x[start + (size_t)order[j / parts] * parts + j % parts];
        }
        uint32_t place = (uint32_t)g_rand_int_range(random, 0, (gint32)(ROWS * LENGTH * parts)),
                 want = out[place];
        out[place] = codes[g_rand_int_range(random, 0, 6)];
        bool same = out[place] == want || (isnan(f32_of(want)) && isnan(f32_of(out[place])));
        struct array_tally tally = {0};
        order_family.judge(
            &(struct answered_case){
                &check, &d, &(struct array_case){PATTERN_bits, ROWS, LENGTH}, {{x}, {out}}},
            &tally, NULL);
        cr_assert_eq(tally.exact, ROWS - !same, "round %d", round);
        for (int cause = 0; cause < CAUSE_COUNT; cause++)
            cr_assert(!tally.counts[cause] ||
                          (g_str_equal(check_cause_name(&check, cause), "value_not_in_input") &&
                           tally.first[cause].place == place && tally.first[cause].want == want),
                      "round %d", round);
    }
}

// With c = 2^24, adding 1 alone is lost in the rounding, and adding 2 is not.
Test(array_judges, a_units_model_takes_every_term_in_its_order) {
    static const uint16_t x[] = {0x3f80, 0xcb80, 0x4040}, ones[] = {0x3f80, 0x3f80, 0x3f80}; // 1, -2^24 and 3
    static const struct {
        struct unit_model model;
        float sum;
    } cases[] = {{{.block = 1, .nearest = true}, 3},
                 {{.block = 1, .nearest = true, .high_first = true}, 4},
                 {{.block = 2, .nearest = true}, 4},
                 {{.block = 2, .nearest = true, .adds_last = true}, 4},
                 {{.block = 4, .bits = 23}, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct dot_case dot = {format_find("bf16")->encoding, x, ones, 3, f32_bits(0x1p24f)};
        cr_expect_eq(f32_of(unit_answer(&cases[i].model, &dot)), cases[i].sum, "case %zu", i);
    }
    // 2^24 + 3 is a tie, and 2^128 is past the range.
    static const uint16_t huge[] = {0x7f00, 0x7f00};
    for (int k = 0; k < 3; k++) {
        struct unit_model model = {.block = 2, .nearest = k == 1, .odd = k == 2};
        struct dot_case tie = {format_find("bf16")->encoding, x + 2, ones, 1, f32_bits(0x1p24f)},
                        past = {tie.e, huge, ones, 2};
        cr_expect_eq(unit_answer(&model, &tie), f32_bits(0x1p24f) + 1 + (k == 1), "%d", k);
        cr_expect_eq(unit_answer(&model, &past), k ? 0x7f800000 : 0x7f7fffff, "%d", k);
    }
}

// iota gives 0 to 4. An integer has no neighbours.
Test(array_judges, a_fills_wrong_element_gets_its_cause) {
    for (int k = 0; k < 2; k++) {
        struct check check = {operation_find("iota"), format_find(k ? "u16" : "bf16")};
        struct array_domain d = array_domain_of(&check, 0);
        const uint16_t out[2][5] = {{0, 0x3f81, 0x3fff, 0x4042, 0x5a5a}, {0, 2, 1, 5, 0x5a5a}};
        struct array_tally tally = {0};
        cr_assert(fill_family.judge(
            &(struct answered_case){&check, &d, &(struct array_case){.m = 1, .n = 5}, {.results = {out[k]}}},
            &tally, NULL));
        cr_expect(tally.exact == 1 && tally.counts[FILL_NEIGHBOUR] == (k ? 0 : 2) &&
                  tally.counts[FILL_WRONG] == (k ? 3 : 1) && tally.counts[ARRAY_NOT_WRITTEN] == 1);
    }
}

Test(array_judges, a_fills_finding_is_isolated_with_its_counter) {
    struct check check = {operation_find("fill_random"), format_find("bf16")};
    struct array_domain d = array_domain_of(&check, 0);
    struct array_case whole = {.m = 1, .n = 100, .offset = 1000};
    struct isolated found = fill_family.isolate(&d, whole, (struct finding){40});
    cr_expect(found.alone.n == 1 && found.alone.offset == 1040 && found.with_earlier.n == 41 &&
              found.with_earlier.offset == 1000);
    cr_expect_eq(fill_family.isolate(&d, whole, (struct finding){100}).alone.n, 0);
}

// A reproducer may demand a witness's `want` only for these causes.
Test(array_judges, only_some_causes_have_one_answer) {
    static const char *const rows[][4] = {
        {"dequantize", "bf16", "from mxfp4",
         "wrote_outside_output sign_of_zero subnormal_input_flushed subnormal_result_flushed wrong_neighbour gross_error"},
        {"dequantize", "bf16", "from mxfp4; ulp 1", "wrote_outside_output"},
        {"dequantize", "bf16", "from mxfp4; any_zero", "wrote_outside_output"},
        {"dequantize", "bf16", "from mxfp4; flush_inputs", "wrote_outside_output"},
        {"dequantize", "bf16", "from mxfp4; flush_results", "wrote_outside_output"},
        {"dequantize", "bf16", "from nvfp4", "wrote_outside_output"},
        {"dequantize", "bf16", "from fp8_block128", "wrote_outside_output"},
        {"quantize", "mxfp4", "from bf16", "wrote_outside_output"},
        {"sum", "bf16", "",
         "wrote_outside_output changed_input not_written exact_sum_missed unlike_the_model"},
        {"matmul", "bf16", "", "wrote_outside_output changed_input exact_result_missed"},
        {"fill_random", "bf16", "half_open", "wrote_outside_output"},
        {"sort", "bf16", "ties any", "wrote_outside_output"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct check check = check_with_terms(rows[i][0], rows[i][1], rows[i][2]);
        const struct family *family = check_family(&check);
        g_autoptr(GString) names = g_string_new(NULL);
        for (int cause = 0; cause < CAUSE_COUNT; cause++)
            if (family->causes[cause] && family->has_one_answer(&check, cause))
                g_string_append_printf(names, names->len ? " %s" : "%s", family->causes[cause]);
        cr_expect_str_eq(names->str, rows[i][3], "%s under '%s': %s", rows[i][0], rows[i][2], names->str);
    }
}

Test(array_judges, terms_that_have_no_bound_are_refused) {
    static const char *const rows[][4] = {
        {"softmax", "f32", "accumulator i32", "the accumulator is"},
        {"softmax", "f32", "accumulator e5m2", "the accumulator is"},
        {"softmax", "f32", "accumulator e4m3", "the accumulator is"},
        {"softmax", "f32", "stages_via e8m0", "with a sign"},
        {"softmax", "f32", "operands_via i8", "with a sign"},
        {"softmax", "f32", "round ro", "no bound"},
        {"softmax", "f32", "accumulator bf16; function_ulp 33", "over a quarter"},
        {"sum", "f32", "kept_bits 13", "matrix unit"},
        {"dot", "f32", "from bf16; kept_bits 13; scales", "matrix unit"},
        {"dot", "bf16", "kept_bits 13", "matrix unit"},
        {"dot", "f32", "from i8; kept_bits 13", "matrix unit"},
        {"sum", "f32", "from e8m0", "have a sign"},
        {"sum", "e4m3", "accumulator f32", "have infinities"},
        {"sum", "f32", "from e4m3; accumulator e4m3", "have infinities"},
        {"sum", "i64", "from i32", "8 or 16 bits"},
        {"sum", "i16", "from i8; accumulator i32", "8 or 16 bits"},
        {"sum", "f32", "from i8; accumulator i32", "8 or 16 bits"},
        {"sum", "i32", "from u8; accumulator i16", "8 or 16 bits"},
        {"sum", "i32", "from i8; accumulator f32", "8 or 16 bits"},
        {"sum", "i32", "from i8; scales", "8 or 16 bits"},
        {"sum", "f64", "", "up to 32 bits"},
        {"sum", "i32", "from f16; accumulator f32", "up to 32 bits"},
        {"sum", "f32", "from f16; accumulator i32", "up to 32 bits"},
        {"sum", "f32", "from f16; accumulator bf16", "must hold"},
        {"sum", "f32", "from bf16; accumulator f16", "must hold"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct check check = {operation_find(rows[i][0]), format_find(rows[i][1])};
        g_autoptr(GError) error = NULL;
        bool valid = check_set_terms(&check, rows[i][2], &error) && check_validate(&check, &error);
        cr_expect(!valid && strstr(error->message, rows[i][3]), "%s under '%s': %s", rows[i][0], rows[i][2],
                  valid ? "taken" : error->message);
    }
}
