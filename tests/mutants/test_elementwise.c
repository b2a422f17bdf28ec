// Tests the tester. A mutant is a right subject with some results changed, and exactly those must fail.
// A long run takes every operation in every format; otherwise a seeded slice of them runs.
#include "checks/family.h"
#include "checks/oracle.h"
#include "reports/words.h"
#include "sweep/judge_range.h"
#include "sweep/sources/replay.h"
#include "tests/mutants/quota.h"

enum mutation { ONE_INPUT, ONE_EXPONENT, ONE_SIGN, ONE_LANE, ONE_ROUNDING, MUTATIONS };

static bool is_chosen(GRand *random, int one_in) {
    return is_long_run() || !g_rand_int_range(random, 0, one_in);
}

// A neighbouring code, or for a predicate the other answer.
static uint64_t nudged(const struct check *check, uint64_t right) {
    return right ^
           (operation_is_predicate(check->op) ? check_true_bits(check) : code_unit(check_result(check)));
}

static uint64_t mutated(const struct check *check, const struct space *space, enum mutation kind,
                        uint64_t chosen, uint64_t i, uint64_t right) {
    struct encoding in = space->domain.operand, out = check_result(check);
    struct operands x = space_operands(space, i), at = space_operands(space, chosen);
    uint32_t shift = in.kind == KIND_FLOAT ? in.fraction_bits : MAX(in.width, 4) - 4;
    struct check other = *check;
    other.contract.round = (check->contract.round + 1 + chosen % 5) % ROUNDING_COUNT;
    switch (kind) {
    case ONE_INPUT: return memcmp(&x, &at, sizeof x) ? right : nudged(check, right);
    case ONE_EXPONENT: return x.a >> shift == at.a >> shift ? nudged(check, right) : right;
    case ONE_SIGN:
        return (x.a ^ at.a) >> (in.width - 1)                ? right
               : out.kind == KIND_FLOAT && has_sign_bit(out) ? right ^ sign_bit(out)
                                                             : nudged(check, right);
    case ONE_LANE: return (i ^ chosen) & 1 || x.a % 8 != at.a % 8 ? right : nudged(check, right);
    default: return oracle_answer(&other, x);
    }
}

// The default contract lets any NaN stand for another where more than bits are moved, any code stand for NaN
// in a format that has none, and a signalling operand give NaN in a few operations.
static bool is_fault(const struct check *check, struct operands x, uint64_t got, uint64_t right) {
    struct encoding e = check_result(check);
    bool moves_bits =
        g_strv_contains((const char *[]){"bitcast", "neg", "abs", "copysign", NULL}, check->op->name);
    bool gave_nan = e.kind == KIND_FLOAT && !moves_bits && is_nan(e, got);
    bool signals = check->op->may_signal && check->op->kind != OPERATION_EXTREME &&
                   (is_signalling(e, x.a) || is_signalling(e, x.b));
    if (e.kind == KIND_FLOAT && e.specials == SPECIALS_NONE && check_rounds(check) &&
        oracle_value(check, x).class == REAL_NAN)
        return false;
    return got != right && !(gave_nan && (is_nan(e, right) || signals));
}

// Returns whether it differed from the right subject at all.
static bool try_mutant(const struct check *check, const struct space *space, const uint64_t *right,
                       enum mutation kind, GRand *random) {
    uint32_t bytes = storage_bytes(check_result(check));
    g_autofree char *results = g_malloc0((space->count + TILE) * bytes);
    g_autofree struct outcome *outcome = g_new0(struct outcome, 1);
    g_autoptr(GError) error = NULL;
    uint64_t chosen = g_rand_int(random) % space->count, faults = 0;
    for (uint64_t i = 0; i < space->count; i++) {
        uint64_t got = mutated(check, space, kind, chosen, i, right[i]);
        store_bits(results, bytes, i, got);
        faults += got != right[i] && is_fault(check, space_operands(space, i), got, right[i]);
    }
    struct replay mutant = replay_of(results, 0);
    struct sweep sweep = {check, &mutant.source, {1}, space, 0, space->count};
    g_autoptr(Screen) screen = screen_open(&sweep, 0, NULL);
    g_autoptr(GArray) failures = NULL;
    g_autofree char *label = check_label(check, CONVENTION_PLAIN);
    cr_assert_eq(judge_range(screen, sweep, true, outcome, &failures, &error), SWEEP_JUDGED, "%s: %s", label,
                 error ? error->message : "");
    cr_expect_eq(sum_of_causes(outcome->failing), faults, "%s, mutation %d: %ju failing, not %ju", label,
                 kind, sum_of_causes(outcome->failing), faults);
    cr_expect_eq(outcome->status, faults ? STATUS_FAIL : STATUS_PASS);
    return faults;
}

static int try_check(struct check check, GRand *random) {
    int caught = 0;
    // That takes away the latitude that a format with no sign has for a negative number.
    check.contract.fixed_nan = check.format->encoding.no_sign;
    check.contract.strict_order = check.op->kind == OPERATION_EXTREME;
    for (int lanes = 1; lanes <= 2; lanes++) {
        check.packed = lanes == 2;
        check.answer = check.packed && operation_is_predicate(check.op) ? ANSWER_MASK : ANSWER_FLAG;
        check.contract.round = (enum rounding)g_rand_int_range(random, 0, ROUNDING_COUNT);
        if (!check_validate(&check, NULL) || !is_chosen(random, 24))
            continue;
        struct space space = check_space(&check, DEPTH_BRIEF, g_rand_int(random));
        g_autofree uint64_t *right = g_new0(uint64_t, space.count);
        for (uint64_t i = 0; i < space.count; i++)
            right[i] = oracle_answer(&check, space_operands(&space, i));
        for (enum mutation kind = 0; kind < MUTATIONS; kind++)
            if (check.packed == (kind == ONE_LANE))
                caught += try_mutant(&check, &space, right, kind, random);
    }
    return caught;
}

Test(mutants, of_operations_on_single_values_are_caught_with_their_counts) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int caught = 0;
    for (const struct operation *op = operations; op->name; op++)
        for (const struct format *format = formats;
             format->name && !operation_family(op)->cases && op->kind != OPERATION_COMPLEX; format++) {
            for (const struct format *from = formats; from->name && operation_has_source(op); from++)
                caught += try_check((struct check){op, format, from}, random);
            caught += operation_has_source(op) ? 0 : try_check((struct check){op, format}, random);
        }
    cr_log_info("%d wrong mutants", caught);
    cr_expect_geq(caught, (int)quota_of(ELEMENTWISE_MUTANTS, 100));
}
