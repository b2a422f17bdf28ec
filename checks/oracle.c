// MPFR works in its own wide exponent range throughout, so no thread has a range to set or restore. Rounding
// into the format's range happens once, afterwards, in formats/real.h.
#include "checks/oracle.h"

_Static_assert(GMP_NUMB_BITS == 64, "a significand is one limb");

// An MPFR number that lives on the stack.
struct number {
    mpfr_t value;
    mp_limb_t limb;
};

PORTABLE void number_set(struct number *n, struct real x) {
    static const int kinds[] = {[REAL_ZERO] = MPFR_ZERO_KIND,
                                [REAL_FINITE] = MPFR_REGULAR_KIND,
                                [REAL_INFINITE] = MPFR_INF_KIND,
                                [REAL_NAN] = MPFR_NAN_KIND};
    n->limb = x.significand;
    // MPFR's significands lie in [1/2, 1).
    mpfr_custom_init_set(n->value, x.negative ? -kinds[x.class] : kinds[x.class], x.exponent + 1, 64,
                         &n->limb);
}

PORTABLE int evaluate(mpfr_ptr result, const struct operation *op, struct encoding e, struct operands x,
                      mpfr_rnd_t mode) {
    struct number a, b, c;
    number_set(&a, real_decode(e, x.a));
    if (op->unary)
        return op->unary(result, a.value, mode);
    number_set(&b, real_decode(e, x.b));
    if (op->binary)
        return op->binary(result, a.value, b.value, mode);
    number_set(&c, real_decode(e, x.c));
    return op->ternary(result, a.value, b.value, c.value, mode);
}

PORTABLE struct real value_of(const struct operation *op, struct encoding e, enum rounding round,
                              struct operands x) {
    struct number result;
    number_set(&result, (struct real){0});
    bool inexact = evaluate(result.value, op, e, x, MPFR_RNDZ);
    // The one thing that the mode decides before rounding is the sign of an exact zero sum.
    if (mpfr_zero_p(result.value) && round == ROUND_DOWN)
        evaluate(result.value, op, e, x, MPFR_RNDD);
    bool negative = mpfr_signbit(result.value);
    if (mpfr_regular_p(result.value))
        return (struct real){result.limb | inexact, (int32_t)mpfr_get_exp(result.value) - 1, REAL_FINITE,
                             negative};
    uint8_t class = mpfr_nan_p(result.value)   ? REAL_NAN
                    : mpfr_inf_p(result.value) ? REAL_INFINITE
                                               : REAL_ZERO;
    return (struct real){.class = class, .negative = negative};
}

struct real oracle_value(const struct check *check, struct operands x) {
    return value_of(check->op, check_operand(check)->encoding, check->contract.round, x);
}

PORTABLE enum relation relation_of(struct encoding e, uint64_t a, uint64_t b) {
    struct number x, y;
    number_set(&x, real_decode(e, a));
    number_set(&y, real_decode(e, b));
    if (mpfr_nan_p(x.value) || mpfr_nan_p(y.value))
        return RELATION_UNORDERED;
    int order = mpfr_cmp(x.value, y.value);
    return order < 0 ? RELATION_LESS : order > 0 ? RELATION_GREATER : RELATION_EQUAL;
}

uint64_t oracle_answer(const struct check *check, struct operands x) {
    if (check->op->kind == OPERATION_BITCAST)
        return x.a;
    if (check->op->kind == OPERATION_COMPARE)
        return (check->op->true_for & relation_of(check->format->encoding, x.a, x.b)) != 0;
    return real_round(check->format->encoding, oracle_value(check, x), check->contract.round);
}

// Everything is inlined here and the formats are read once: around so small a call to MPFR, the rest
// dominates.
PORTABLE void answer_lanes(struct operation op, struct encoding from, struct encoding to, enum rounding round,
                           const struct block *block, uint16_t *restrict answers) {
    for (int i = 0; i < BLOCK; i++) {
        struct operands x = block_operands(block, operation_arity(&op), from, i);
        answers[i] =
            (uint16_t)(op.kind == OPERATION_COMPARE ? relation_of(from, x.a, x.b)
                                                    : real_round(to, value_of(&op, from, round, x), round));
    }
}

void oracle_answer_block(const struct check *check, const struct block *block, uint16_t *answers) {
    struct encoding from = check_operand(check)->encoding, to = check->format->encoding;
    to.width = 16;
    if (from.kind == KIND_FLOAT && from.width == 16)
        answer_lanes(*check->op, (struct encoding){KIND_FLOAT, 16, from.fraction_bits}, to,
                     check->contract.round, block, answers);
    else
        answer_lanes(*check->op, from, to, check->contract.round, block, answers);
}

uint64_t oracle_via_f32(const struct check *check, struct real truth) {
    struct encoding f32 = format_find("f32")->encoding;
    struct real on_the_way = real_decode(f32, real_round(f32, truth, ROUND_EVEN));
    return real_round(check->format->encoding, on_the_way, check->contract.round);
}

double oracle_error(const struct check *check, struct operands x, uint64_t got) {
    // Wide enough for any bf16 fma to be exact: its terms span 2^256 down to 2^-266.
    MPFR_DECL_INIT(error, 640);
    struct encoding e = check->format->encoding;
    struct number value;
    number_set(&value, real_decode(e, got));
    evaluate(error, check->op, check_operand(check)->encoding, x, MPFR_RNDZ);
    long lowest = 1 - exponent_bias(e),
         binade = mpfr_zero_p(error) ? lowest : MAX(mpfr_get_exp(error) - 1, lowest);
    mpfr_sub(error, error, value.value, MPFR_RNDA);
    mpfr_abs(error, error, MPFR_RNDN);
    mpfr_mul_2si(error, error, (long)e.fraction_bits - binade, MPFR_RNDN);
    return mpfr_get_d(error, MPFR_RNDU);
}
