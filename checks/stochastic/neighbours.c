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

// For a formula, oracle_value is only good enough to be rounded.
static struct real true_result(const struct check *check, struct operands x) {
    if (!check->op->formula)
        return oracle_value(check, x);
    MPFR_DECL_INIT(value, 128);
    oracle_evaluate(value, check, x);
    return real_of_mpfr(value);
}

struct directions directions_of(const struct check *check, struct operands x) {
    struct check nearest = check_in_mode(check, ROUND_EVEN);
    struct encoding e = check->format->encoding;
    struct real truth = true_result(&nearest, oracle_operands(&nearest, x));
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

struct neighbours neighbours_of_input(const struct check *check, struct operands x) {
    struct directions d = directions_of(check, x);
    struct check directed = check_in_mode(check, d.toward);
    uint64_t toward = oracle_answer(&directed, x);
    directed.contract.round = d.away;
    return (struct neighbours){toward, d.fraction ? oracle_answer(&directed, x) : toward, d};
}

uint64_t stochastic_answer(const struct check *check, struct operands x, uint32_t draw) {
    struct random_terms r = check->contract.random;
    struct neighbours n = neighbours_of_input(check, x);
    uint64_t added =
        r.random_bits ? word_of(check, x) >> r.word_shift << (64 - r.random_bits) : (uint64_t)draw << 32;
    return n.directions.fraction + added < added ? n.away : n.toward;
}
