// From enclosures to evidence: all of it must be the reference's, and little of it may need the reference.
#include "checks/enclosure/choice.h"
#include "checks/enclosure/distance.h"
#include "checks/enclosure/encloser.h"
#include "checks/fault_model.h"
#include "checks/screen/isa.h"
#include "checks/terms.h"
#include "formats/real.h"
#include "sweep/selftest/enclosures.h"
#include "sweep/sources/replay.h"
#include "tests/enclosures/functions.h"
#include <math.h>

static struct screen *screen_of(const struct check *check, const struct space *space) {
    struct replay none = replay_of(NULL, 0);
    struct screen *screen = enclosure_screen_open(&(struct sweep){check, &none.source, {1}, space}, 0, NULL);
    cr_assert(screen, "%s has no screen", check->op->name);
    return screen;
}

static void expect_agreement(struct check check, uint32_t code, uint64_t seed) {
    g_autoptr(GError) error = NULL;
    struct space space = check_space(&check, DEPTH_STANDARD, 0);
    g_autoptr(Screen) screen = screen_of(&check, &space);
    struct selftest test = {.jobs = 1, .seed = seed};
    cr_expect(selftest_enclosed_tile(&test, screen, &check, &space, code / TILE * TILE, &error),
              "%s, in %s, seed %ju", error ? error->message : "", check.format->name, (uintmax_t)seed);
}

// The reference is cheap for these, so they can meet every format's edges: zero, the least normal number, 1,
// the largest number, infinity and NaN.
Test(enclosures, agree_with_the_reference_at_the_edges_of_each_format) {
    static const char *const results[] = {"f32", "bf16", "f16", "tf32", "e4m3", "e5m2", "e4m3fnuz", "e2m1"};
    static const char *const names[] = {"rcp", "neg", "dec", "sqrt"};
    for (uint64_t n = 0; n < (is_long_run() ? 3000 : 64); n++) {
        struct check check = function_check(names[seeded_word(1, n) % 4], results[n % 8], "f32");
        struct encoding e = check.format->encoding;
        const float edges[] = {0,
                               (float)real_value(real_decode(e, code_unit(e))),
                               (float)real_value(real_decode(e, min_normal_code(e))),
                               1,
                               (float)real_value(real_decode(e, largest_code(e))),
                               INFINITY,
                               0x1p-128f,
                               3000};
        uint32_t code = f32_bits(edges[n / 8 % 8]) | seeded_word(2, n) << 31;
        check.contract.round = seeded_word(3, n) % 2 ? ROUND_EVEN : seeded_word(4, n) % ROUNDING_COUNT;
        expect_agreement(selftest_contract(&check, seeded_word(5, n)), code - seeded_word(6, n) % 2, n);
    }
}

// tf32 has bits below its code, and a clamp must tell an overflow from the number that takes its place.
Test(enclosures, agree_with_the_reference_where_tf32_overflows) {
    for (uint32_t n = 0; n < 8; n++) {
        struct check check = function_check("a * 2", "tf32", "f32");
        check.contract =
            (struct contract){.ulp = n & 1, .relu = n & 2, .saturate = n & 4, .must_flush_results = true};
        expect_agreement(check, f32_bits(n % 3 ? 0x1.ffep126f : -0x1.ffep126f), n);
        expect_agreement(check, f32_bits(n % 3 ? 0x1p127f : -0x1p127f), n);
    }
}

Test(enclosures, agree_with_the_reference_on_integers) {
    static const char *const results[] = {"i32", "u32", "i8", "u8", "i16"};
    static const float edges[] = {0, 0.5f, 127.5f, 255.5f, 32768, 0x1p31f, 0x1p32f, INFINITY, 0x1p22f};
    for (uint64_t n = 0; n < (is_long_run() ? 1000 : 27); n++) {
        struct check check = function_check("convert", results[n % 5], "f32");
        check.contract.round = seeded_word(3, n) % ROUNDING_COUNT;
        expect_agreement(selftest_contract(&check, seeded_word(5, n)),
                         (f32_bits(edges[n % 9]) | seeded_word(2, n) << 31) - seeded_word(6, n) % 2, n);
    }
    expect_agreement(function_check("max(-127, min(127, rint(a * 16)))", "i8", "f32"), f32_bits(-7.90625f),
                     0);
    expect_agreement(function_check("convert", "f32", "i32"), 0x7fff0000, 0);
}

Test(enclosures, agree_with_the_reference_where_a_function_hugs_a_number) {
    static const struct {
        const char *name;
        float operand;
    } cases[] = {{"sin", 0x1p-70f}, {"exp", -0x1p-49f}, {"tanh", 30},       {"gelu", 0x1p-127f},
                 {"exp", -0x1p50f}, {"exp", 0x1p50f},   {"hardswish", -10}, {"leaky_relu", -3}};
    for (uint64_t n = 0; n < G_N_ELEMENTS(cases) * (is_long_run() ? 24 : 1); n++) {
        struct check check = function_check(cases[n % 8].name, "f32", "f32");
        check.contract.round = n < 8 ? ROUND_EVEN : seeded_word(3, n) % ROUNDING_COUNT;
        expect_agreement(selftest_contract(&check, 1 + n / 8), f32_bits(cases[n % 8].operand), n);
    }
}

Test(enclosures, agree_with_the_reference_under_bounds_that_are_formulas) {
    static const struct {
        const char *name, *terms;
        float operand;
    } cases[] = {
        {"exp", "ulp 3 + 2 * abs(a); lower_ulp; overflow either; flush_in_bound", 88.7228f},
        {"exp", "ulp 1 + 2 * abs(a); overflow as_next", 0x1p-60f},
        {"exp", "ulp 3 + 2 * abs(a); overflow past_largest", 0x1p60f},
        {"exp", "rel_error 2^-23 * (1 + abs(a) / 64); flush_in_bound", -87.3365f},
        {"log", "ulp a >= 0.5 && a <= 2 ? 0 : 3; abs_error a >= 0.5 && a <= 2 ? 2^-21 : 0", 2},
        {"rcp", "abs_error 2^-22 * max(abs(result), 2^-126)", 0x1p126f},
        {"rcp", "ulp 1 / (a - 3)", 3},
        {"tanh", "ulp 3; reaches_limits", 9.0109f},
    };
    for (uint64_t n = 0; n < G_N_ELEMENTS(cases) * (is_long_run() ? 8 : 1); n++) {
        g_autoptr(GError) error = NULL;
        struct check check = function_check(cases[n % 8].name, "f32", "f32");
        cr_assert(check_set_terms(&check, cases[n % 8].terms, &error), "%s", error->message);
        expect_agreement(check, f32_bits(cases[n % 8].operand), n);
    }
}

// Results that are up to two codes from what the enclosures suggest.
static void make_rough_results(struct encloser *encloser, void *scratch, const struct space *space,
                               uint32_t start, uint32_t *results) {
    static struct true_values values;
    static struct block block;
    for (uint32_t first = 0; first < TILE; first += BLOCK) {
        block_fill_plain(space, start + first, &block);
        values.uniform = false;
        encloser->enclose(encloser, scratch, &block, true, &values);
        spread_uniform(&values);
        for (uint32_t i = 0; i < BLOCK; i++)
            results[first + i] = f32_bits((float)values.ends.low[i]) + (i * 7 + first) % 5 - 2;
    }
}

// The speed of a sweep rests on this count.
Test(enclosures, leave_few_inexact_results_to_the_reference) {
    static const char *const names[] = {"exp",   "log",     "tanh",        "sin",
                                        "erf",   "gelu",    "gelu_tanh",   "silu",
                                        "mish",  "sigmoid", "hardsigmoid", "log(1 + exp(a))",
                                        "a / 3", "a * a"};
    static uint32_t results[TILE];
    struct instruction_set isa;
    cr_assert(choose_instruction_set(&isa, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        struct check check = function_check(names[i], "f32", "f32");
        struct space space = check_space(&check, DEPTH_STANDARD, 0);
        check.contract.ulp = 1;
        g_autoptr(Screen) screen = screen_of(&check, &space);
        struct encloser *encloser = encloser_new(&check, isa.index);
        void *scratch = encloser->scratch_new(encloser);
        for (uint32_t binade = (uint32_t)i % 13; binade < 512; binade += is_long_run() ? 1 : 13) {
            uint32_t start = stretch_in_binade(binade, TILE, i);
            struct replay replay = replay_of(results, start);
            struct evidence evidence = {0};
            make_rough_results(encloser, scratch, &space, start, results);
            cr_assert(screen_judge(screen, &(struct sweep){&check, &replay.source, {1}, &space, start, TILE},
                                   &evidence, NULL));
            cr_expect_leq(evidence.tally.referrals, TILE / 64, "%s from 0x%08x: %ju", names[i], start,
                          (uintmax_t)evidence.tally.referrals);
        }
        encloser->scratch_free(scratch);
        encloser->free(encloser);
    }
}

static struct tally tally_of(struct check check, uint32_t start, uint32_t count, const uint32_t *results) {
    struct space space = check_space(&check, DEPTH_STANDARD, 0);
    g_autoptr(Screen) screen = screen_of(&check, &space);
    struct replay replay = replay_of(results, start);
    struct evidence evidence = {0};
    cr_assert(screen_judge(screen, &(struct sweep){&check, &replay.source, {1}, &space, start, count},
                           &evidence, NULL));
    return evidence.tally;
}

// Every enclosure of the first lies around a code. The second has results that are integers.
Test(enclosures, settle_results_that_are_three_codes_out_by_themselves) {
    static uint32_t results[TILE];
    for (int k = 0; k < 2; k++) {
        uint32_t start = f32_bits(1000);
        for (uint32_t i = 0; i < TILE; i++)
            results[i] = (k ? (uint32_t)rintf(f32_of(start + i)) : start + i) + 3;
        struct tally tally = tally_of(k ? function_check("convert", "i32", "f32")
                                        : function_check("exp(log(a))", "f32", "f32"),
                                      start, TILE, results);
        cr_expect_eq(tally.counts[CAUSE_GROSS], TILE);
        cr_expect_leq(tally.referrals, TILE / 64, "%d: %ju", k, (uintmax_t)tally.referrals);
    }
}

// The errors of two tiles are equal, or differ by less than their ranks can tell.
Test(enclosures, name_the_worst_of_all_tiles_and_the_first_among_equals) {
    static const char *const formulas[] = {"a", "a + a * 2^-50", "a - a * 2^-50"};
    static uint32_t results[2 * TILE];
    uint32_t start = f32_bits(1);
    for (int k = 0; k < 3; k++) {
        for (uint32_t i = 0; i < 2 * TILE; i++)
            results[i] = start + i + (i % TILE == 5);
        struct tally tally = tally_of(function_check(formulas[k], "f32", "f32"), start, 2 * TILE, results);
        cr_expect_eq(tally.worst.index, start + 5 + (k == 2 ? TILE : 0), "%s", formulas[k]);
    }
}

// Each result is its neighbour's right one.
Test(enclosures, count_the_matches_of_swapped_lanes) {
    static uint32_t results[TILE];
    struct check check = function_check("neg", "f32", "f32");
    struct space space = check_space(&check, DEPTH_STANDARD, 0);
    uint32_t start = f32_bits(1);
    struct replay replay = replay_of(results, start);
    struct sweep sweep = {&check, &replay.source, {1}, &space, start, TILE};
    g_autoptr(Screen) screen = enclosure_screen_open(&sweep, 1 << TRAIT_SWAPS_LANES, NULL);
    struct evidence evidence = {0};
    for (uint32_t i = 0; i < TILE; i++)
        results[i] = (start + (i ^ (i != 77))) | 0x80000000;
    cr_assert(screen_judge(screen, &sweep, &evidence, NULL));
    cr_expect_eq(evidence.tally.exact, TILE - 1);
}

// Each tile has results that have reached a limit along b, or along a, and others that have not.
Test(enclosures, agree_with_the_reference_on_the_limits_of_pairs) {
    static const uint32_t pairs[] = {0x3fc04000, 0x3fc0c000, 0x41803f80, 0xc0403f80};
    for (uint32_t n = 0; n < G_N_ELEMENTS(pairs); n++) {
        struct check check = function_check("tanh(a) * tanh(b)", "bf16", "bf16");
        check.contract = (struct contract){.ulp = 4, .reaches_limits = true};
        expect_agreement(check, pairs[n], n);
    }
}

Test(enclosures, serve_only_real_values_of_many_inputs) {
    static const struct {
        const char *op, *result, *operand;
        bool enclosed;
    } cases[] = {{"exp", "f32", "f32", true},       {"exp", "bf16", "bf16", false},
                 {"exp", "f32", "tf32", false},     {"exp", "f64", "f32", false},
                 {"exp", "e8m0", "f32", false},     {"pow", "f16", "f16", true},
                 {"pow", "e4m3", "e4m3", false},    {"fma", "e4m3", "e4m3", true},
                 {"add", "bf16", "bf16", false},    {"add", "f32", "bf16", true},
                 {"copysign", "f16", "f16", false}, {"lt", "f32", "f32", false},
                 {"max", "f32", "f32", false},      {"convert", "i32", "f32", true},
                 {"convert", "e4m3", "f32", false}, {"convert", "bf16", "f32", false}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct check check = function_check(cases[i].op, cases[i].result, cases[i].operand);
        cr_expect_eq(check_is_enclosed(&check), cases[i].enclosed, "case %zu", i);
    }
}

// A distance that rounds to the bound may lie on either side of it. In this format an ulp is 1 throughout.
Test(enclosures, weigh_a_distance_that_rounds_to_the_bound) {
    static const struct {
        double low, high, got;
        int seen;
    } cases[] = {{2, 2, 0x1p-70, SEEN_IN_BOUND},
                 {2, 2, -0x1p-70, 0},
                 {2, 2, 0, SEEN_IN_BOUND},
                 {2, 2.5, 0, 0},
                 {2, 2.5, 0x1p-70, SEEN_NEAR_BOUND},
                 {2, 2.5, -0x1p-70, 0},
                 {1.5, 2, 0, SEEN_IN_BOUND},
                 {1.5, 2, -0x1p-70, SEEN_NEAR_BOUND},
                 {0, 0x1p-70, 2, SEEN_IN_BOUND},
                 {0, 0x1p-70, -2, 0},
                 {-2.5, -2, -0x1p-70, SEEN_NEAR_BOUND}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct distance d = distance_of((struct enclosure_rules){.fraction_bits = 4, .least_exponent = 4},
                                        (struct interval_ends){cases[i].low, cases[i].high}, cases[i].got);
        cr_expect_eq(bound_evidence_of(d, (struct interval_ends){2, 2}), cases[i].seen, "case %zu", i);
    }
}
