#include "checks/stochastic/neighbours.h"
#include "checks/oracle.h"
#include "operations/formula/rational.h"

struct check check_in_mode(const struct check *check, enum rounding round) {
    struct check directed = *check;
    directed.contract.round = round;
    directed.contract.random = (struct random_terms){0};
    return directed;
}

static struct split split_at_the_point(struct real x) {
    if (x.exponent >= 63)
        return (struct split){UINT64_MAX, 0};
    if (x.exponent >= 0)
        return (struct split){x.significand >> (63 - x.exponent), x.significand << (x.exponent + 1)};
    return (struct split){0, shifted_to_odd(x.significand, -1 - x.exponent)};
}

static struct real true_result(const struct check *check, struct operands x) {
    x = oracle_operands(check, x);
    if (!check->op->formula)
        return oracle_value(check, x);
    // A formula's oracle_value is only good enough to be rounded.
    MPFR_DECL_INIT(value, 128);
    oracle_evaluate(value, check, x);
    return real_of_mpfr(value);
}

static struct directions directions_from(struct encoding e, struct real truth) {
    if (truth.class != REAL_FINITE)
        return (struct directions){ROUND_EVEN, ROUND_EVEN};
    // A whole ulp past the largest number, both neighbours overflow.
    if (e.kind == KIND_FLOAT && is_beyond(e, truth))
        return (struct directions){ROUND_EVEN, ROUND_EVEN, UINT64_MAX};
    struct split s = e.kind == KIND_FLOAT ? real_split(e, truth) : split_at_the_point(truth);
    if (!s.rest)
        return (struct directions){ROUND_EVEN, ROUND_EVEN, s.code};
    return (struct directions){ROUND_ZERO, truth.negative && has_sign_bit(e) ? ROUND_DOWN : ROUND_UP, s.code,
                               s.rest};
}

struct directions directions_of(const struct check *check, struct operands x) {
    return directions_from(check->format->encoding, true_result(check, x));
}

// Most results need only be rounded, which saves asking MPFR again.
static uint64_t answer_in_mode(const struct check *check, struct operands x, struct real truth,
                               enum rounding round) {
    struct encoding e = check->format->encoding;
    if (e.kind == KIND_FLOAT && truth.class == REAL_FINITE && !check->op->formula)
        return oracle_clamp(check, real_round_or_saturate(e, truth, round, check->contract.saturate));
    struct check directed = check_in_mode(check, round);
    return oracle_answer(&directed, without_word(check, x));
}

struct neighbours neighbours_of_input(const struct check *check, struct operands x) {
    struct real truth = true_result(check, x);
    struct directions d = directions_from(check->format->encoding, truth);
    uint64_t toward = answer_in_mode(check, x, truth, d.toward);
    return (struct neighbours){toward, d.fraction ? answer_in_mode(check, x, truth, d.away) : toward, d};
}

uint64_t stochastic_answer(const struct check *check, struct operands x, uint32_t draw) {
    struct random_terms r = check->contract.random;
    struct neighbours n = neighbours_of_input(check, x);
    uint64_t added =
        r.random_bits ? word_of(check, x) >> r.word_shift << (64 - r.random_bits) : (uint64_t)draw << 32;
    return n.directions.fraction + added < added ? n.away : n.toward;
}
