// The judges of sums and orders, against plain references and in seeded cases.
#include "checks/array/ranking.h"
#include "checks/array/true_sum.h"
#include "checks/family.h"
#include "enumerators/array_cases.h"
#include "formats/real.h"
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
