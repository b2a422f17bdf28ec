// Seeded mutants of functions and formulas that the polynomial and interval screens judge, and of either side
// of a comparison. Each is a right subject's results on one tile with some of them changed, and exactly those
// must fail.
#include "checks/oracle.h"
#include "sweep/judge_range.h"
#include "sweep/sources/replay.h"
#include "tests/enclosures/functions.h"
#include "tests/mutants/quota.h"

enum { MUTANTS_OF_A_TILE = 20 };

struct tile {
    struct check check;
    struct space space;
    uint64_t start;
    struct screen *screen;
    uint32_t right[TILE], changed[TILE]; // in their storage width
};

enum mutation { ONE_UP, ONE_DOWN, A_BIT, THE_SIGN, ZERO, NOT_A_NUMBER, MUTATIONS };

static uint64_t mutated(struct encoding e, enum mutation kind, uint64_t right, uint32_t bit) {
    switch (kind) {
    case ONE_UP: return (right + 1) & all_bits(e);
    case ONE_DOWN: return (right - 1) & all_bits(e);
    case A_BIT: return right ^ UINT64_C(1) << bit;
    case THE_SIGN: return right ^ sign_bit(e);
    case ZERO: return 0;
    default: return nan_code(e);
    }
}

// Changes one result, a run of them, or one lane of a vector. Returns how many are then wrong.
static uint64_t mutate(struct tile *t, GRand *random) {
    struct encoding e = check_result(&t->check);
    uint32_t bytes = storage_bytes(e), kind = below(random, MUTATIONS), bit = below(random, e.width);
    uint32_t first = below(random, TILE), step = g_rand_boolean(random) ? 1 : 16,
             count = g_rand_boolean(random) ? 1 : below(random, 300);
    uint64_t wrong = 0;
    memcpy(t->changed, t->right, sizeof t->right);
    for (uint32_t i = first; i < TILE && i < first + count * step; i += step) {
        uint64_t right = load_bits(t->right, bytes, i), got = mutated(e, kind, right, bit);
        store_bits(t->changed, bytes, i, got);
        wrong += got != right && !(is_nan(e, got) && is_nan(e, right));
    }
    return wrong;
}

static void expect_failures(struct tile *t, const uint32_t *own, const uint32_t *other, uint64_t wanted) {
    struct replay subject = replay_of(own, t->start), second = replay_of(other, t->start);
    struct sweep sweep = {&t->check, &subject.source,        {1}, &t->space, t->start,
                          TILE,      .other = &second.source};
    g_autofree struct outcome *outcome = g_new0(struct outcome, 1);
    g_autoptr(GArray) failures = NULL;
    g_autoptr(GError) error = NULL;
    t->screen = t->screen ? t->screen : screen_open(&sweep, 0, NULL);
    if (judge_range(t->screen, sweep, true, outcome, &failures, &error) != SWEEP_JUDGED)
        cr_assert_fail("%s: %s", t->check.op->name, error->message);
    cr_expect_eq(sum_of_causes(outcome->failing), wanted, "%s from input %ju: %ju failing, not %ju",
                 t->check.op->name, t->start, sum_of_causes(outcome->failing), wanted);
}

static void try_tile(struct check check, GRand *random) {
    g_autofree struct tile *t = g_new0(struct tile, 1);
    t->check = check;
    t->space = check_space(&check, DEPTH_STANDARD, 0);
    t->start = below(random, (unsigned)(t->space.count / TILE)) * (uint64_t)TILE;
    // Most functions are nearly constant, or are their operand, outside these binades of f32.
    if (operation_arity(check.op) == 1 && below(random, 4))
        t->start = (t->start & 0x807fffff) | (uint64_t)(118 + below(random, 16)) << 23;
    for (uint32_t i = 0; i < TILE; i++)
        store_bits(t->right, storage_bytes(check_result(&check)), i,
                   check.against ? g_rand_int(random)
                                 : oracle_answer(&check, space_operands(&t->space, t->start + i)));
    expect_failures(t, t->right, t->right, 0);
    for (int caught = 0; caught < MUTANTS_OF_A_TILE;) {
        uint64_t wrong = mutate(t, random);
        bool in_second = check.against && g_rand_boolean(random);
        expect_failures(t, in_second ? t->right : t->changed, in_second ? t->changed : t->right, wrong);
        caught += wrong > 0;
    }
    screen_free(t->screen);
}

static const char *const results[] = {"f32", "bf16", "f16"};

Test(mutants, of_functions_and_formulas_are_caught_with_their_counts) {
    static const char *const names[] = {
        "exp",           "swiglu",    "silu", "pow",      "log",   "gelu",  "hypot", "sin",
        "tanh",          "a * b + a", "erf",  "softplus", "atan2", "rsqrt", "mish",  "a / (1 + abs(a))",
        "gelu_backward", "gelu_tanh", "fmod", "log1p"};
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    for (unsigned n = 0; n < quota_of(FORMULA_MUTANTS, 80) / MUTANTS_OF_A_TILE; n++) {
        struct check check = function_check(names[n % G_N_ELEMENTS(names)], results[n % 3], "f32");
        if (operation_arity(check.op) == 2)
            check.from = format_find(results[1 + below(random, 2)]);
        try_tile(check, random);
    }
}

Test(mutants, of_either_side_of_a_comparison_are_caught_with_their_counts) {
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    for (unsigned n = 0; n < quota_of(COMPARISON_MUTANTS, 60) / MUTANTS_OF_A_TILE; n++)
        try_tile((struct check){&unstated_operations[n % 3 > 0], format_find(results[n % 3]),
                                .against = "the other"},
                 random);
}
