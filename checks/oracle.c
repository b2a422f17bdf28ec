// MPFR works in its own wide exponent range throughout, so no thread has a range to set or restore. Rounding
// into the format's range happens once, afterwards, in formats/real.h.
#include "checks/oracle.h"
#include "checks/formula/truth.h"
#include "operations/formula/arb.h"
#include "operations/formula/rational.h"
#include <math.h>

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
    // The kind of NaN is 0 and so cannot carry a sign, which copysign reads.
    if (x.class == REAL_NAN)
        mpfr_setsign(n->value, n->value, x.negative, MPFR_RNDN);
}

// Operands are read as a check says, or else all in one encoding, which inlining turns into constants.
struct reader {
    const struct check *check;
    struct encoding uniform;
};

PORTABLE void operand_set(struct number *n, struct reader r, uint32_t i, uint64_t bits) {
    number_set(n, real_decode(r.check ? operand_encoding(r.check, i) : r.uniform, bits));
}

PORTABLE int evaluate(mpfr_ptr result, const struct operation *op, struct reader r, struct operands x,
                      mpfr_rnd_t mode) {
    struct number a, b, c;
    operand_set(&a, r, 0, x.a);
    if (op->unary)
        return op->unary(result, a.value, mode);
    operand_set(&b, r, 1, x.b);
    if (op->binary)
        return op->binary(result, a.value, b.value, mode);
    operand_set(&c, r, 2, x.c);
    return op->ternary(result, a.value, b.value, c.value, mode);
}

PORTABLE struct real real_of(const struct number *n, bool inexact) {
    bool negative = mpfr_signbit(n->value);
    if (mpfr_regular_p(n->value))
        return (struct real){n->limb | inexact, (int32_t)mpfr_get_exp(n->value) - 1, REAL_FINITE, negative};
    uint8_t class = mpfr_nan_p(n->value) ? REAL_NAN : mpfr_inf_p(n->value) ? REAL_INFINITE : REAL_ZERO;
    return (struct real){.class = class, .negative = negative};
}

PORTABLE struct real value_of(const struct operation *op, struct reader r, enum rounding round,
                              struct operands x) {
    struct number result;
    number_set(&result, (struct real){0});
    bool inexact = evaluate(result.value, op, r, x, MPFR_RNDZ);
    // Underflow of MPFR's own range, as in exp(-2^100).
    if (mpfr_zero_p(result.value) && inexact)
        return (struct real){UINT64_MAX, INT16_MIN, REAL_FINITE, mpfr_signbit(result.value)};
    // The one thing that the mode decides before rounding is the sign of an exact zero sum.
    if (mpfr_zero_p(result.value) && round == ROUND_DOWN)
        evaluate(result.value, op, r, x, MPFR_RNDD);
    return real_of(&result, inexact);
}

bool oracle_open(const struct check *check, GError **error) {
    return !(check->op->formula || contract_has_formulas(&check->contract)) || arb_open(error);
}

struct real oracle_real(mpfr_srcptr value) {
    return real_of_mpfr(value);
}

void oracle_set(mpfr_ptr value, struct real x) {
    struct number n;
    number_set(&n, x);
    mpfr_set(value, n.value, MPFR_RNDN);
}

struct real oracle_value(const struct check *check, struct operands x) {
    return check->op->formula ? truth_for_rounding(check, x)
                              : value_of(check->op, (struct reader){check}, check->contract.round, x);
}

PORTABLE enum relation relation_of(struct reader r, uint64_t a, uint64_t b) {
    struct number x, y;
    operand_set(&x, r, 0, a);
    operand_set(&y, r, 1, b);
    if (mpfr_nan_p(x.value) || mpfr_nan_p(y.value))
        return RELATION_UNORDERED;
    int order = mpfr_cmp(x.value, y.value);
    return order < 0 ? RELATION_LESS : order > 0 ? RELATION_GREATER : RELATION_EQUAL;
}

static void round_to_integer(mpfr_ptr result, mpfr_srcptr x, enum rounding round) {
    static const mpfr_rnd_t modes[] = {
        [ROUND_EVEN] = MPFR_RNDN, [ROUND_ZERO] = MPFR_RNDZ, [ROUND_DOWN] = MPFR_RNDD,
        [ROUND_UP] = MPFR_RNDU,   [ROUND_ODD] = MPFR_RNDZ,  [ROUND_STOCHASTIC] = MPFR_RNDZ};
    bool inexact = round == ROUND_AWAY ? mpfr_round(result, x) : mpfr_rint(result, x, modes[round]);
    if (round == ROUND_ODD && inexact && !(mpfr_get_si(result, MPFR_RNDZ) & 1))
        mpfr_rint(result, x, MPFR_RNDA);
}

// What becomes an integer.
static struct real unrounded(const struct check *check, struct operands x) {
    return check->op->formula ? truth_for_rounding(check, x) : real_decode(operand_encoding(check, 0), x.a);
}

// mpfr_get_sj and mpfr_get_uj clamp to 64 bits.
uint64_t oracle_integer(const struct check *check, struct operands input, enum rounding round) {
    struct encoding to = check->format->encoding;
    struct number x, whole;
    number_set(&x, unrounded(check, input));
    number_set(&whole, (struct real){0});
    if (mpfr_nan_p(x.value))
        return check->contract.nan_to_top_bit ? sign_bit(to) : 0;
    round_to_integer(whole.value, x.value, round);
    if (to.kind == KIND_UNSIGNED)
        return MIN(mpfr_get_uj(whole.value, MPFR_RNDZ), all_bits(to));
    intmax_t most = (intmax_t)(sign_bit(to) - 1), value = mpfr_get_sj(whole.value, MPFR_RNDZ);
    return (uint64_t)CLAMP(value, -most - 1, most) & all_bits(to);
}

bool oracle_is_unspecified(const struct check *check, struct operands input) {
    struct encoding to = check->format->encoding;
    if (!check->contract.any_out_of_range || (check->op->kind != OPERATION_CONVERT && !check->op->formula) ||
        to.kind == KIND_FLOAT)
        return false;
    struct number x, whole;
    number_set(&x, unrounded(check, input));
    number_set(&whole, (struct real){0});
    if (mpfr_nan_p(x.value))
        return !check->contract.nan_to_top_bit;
    round_to_integer(whole.value, x.value, check->contract.round);
    bool has_sign = to.kind == KIND_SIGNED;
    mpfr_exp_t bits = (mpfr_exp_t)to.width - has_sign;
    return mpfr_cmp_si_2exp(whole.value, 1, bits) >= 0 || mpfr_cmp_si_2exp(whole.value, -has_sign, bits) < 0;
}

// MPFR's NaN has no payload, so the sign is the one that the operation gives a 1 of the same sign. The NaN
// that takes the place of -0 has no sign to change.
static uint64_t with_new_sign(const struct check *check, struct operands x) {
    struct encoding e = check->format->encoding;
    uint64_t nan = x.a, sign = e.specials == SPECIALS_SIGN_NAN ? 0 : sign_bit(e);
    x.a = (nan & sign) | one_code(e);
    return oracle_value(check, x).negative ? nan | sign : nan & ~sign;
}

uint64_t oracle_unclamped(const struct check *check, struct operands x) {
    struct encoding e = check->format->encoding;
    if (check->op->sign_only && !check->contract.fixed_nan && operand_format(check, 0) == check->format &&
        is_nan(e, x.a))
        return with_new_sign(check, x);
    switch (check->op->kind) {
    case OPERATION_BITCAST: return x.a;
    case OPERATION_COMPARE:
        return check->op->true_for & relation_of((struct reader){check}, x.a, x.b) ? check_true_bits(check)
                                                                                   : 0;
    case OPERATION_CLASSIFY:
        return check->op->true_for >> real_decode(operand_encoding(check, 0), x.a).class & 1
                   ? check_true_bits(check)
                   : 0;
    case OPERATION_INFINITY_SIGN:
        return real_decode(operand_encoding(check, 0), x.a).class != REAL_INFINITE ? 0
               : x.a & sign_bit(operand_encoding(check, 0))                        ? UINT32_MAX
                                                                                   : 1;
    default:
        return e.kind == KIND_FLOAT ? real_round_or_saturate(e, oracle_value(check, x), check->contract.round,
                                                             check->contract.saturate &&
                                                                 (e.specials != SPECIALS_IEEE || e.no_sign))
                                    : oracle_integer(check, x, check->contract.round);
    }
}

uint64_t oracle_clamp(const struct check *check, uint64_t bits) {
    struct encoding e = check->format->encoding;
    struct contract c = check->contract;
    if (is_nan(e, bits))
        return c.unit_range ? 0 : bits;
    if (c.must_flush_results)
        bits = flush_subnormal(e, bits);
    if ((c.unit_range || c.relu) && bits & sign_bit(e))
        return 0;
    if (c.unit_range)
        return MIN(bits, one_code(e));
    return c.saturate && real_decode(e, bits).class == REAL_INFINITE ? bits - code_unit(e) : bits;
}

struct operands oracle_operands(const struct check *check, struct operands x) {
    return check->contract.must_flush_inputs ? flush_operands(check, x) : x;
}

uint64_t oracle_answer(const struct check *check, struct operands x) {
    return oracle_clamp(check, oracle_unclamped(check, oracle_operands(check, x)));
}

// Everything is inlined here and the formats are read once: around so small a call to MPFR, the rest
// dominates.
PORTABLE void answer_lanes(struct operation op, struct encoding from, struct encoding to, enum rounding round,
                           const struct block *block, uint16_t *restrict answers) {
    struct reader r = {.uniform = from};
    for (int i = 0; i < BLOCK; i++) {
        struct operands x = block_operands(block, operation_arity(&op), from, i);
        answers[i] =
            (uint16_t)(op.kind == OPERATION_COMPARE ? relation_of(r, x.a, x.b)
                                                    : real_round(to, value_of(&op, r, round, x), round));
    }
}

void oracle_answer_block(const struct check *check, const struct block *block, uint16_t *answers) {
    struct encoding from = operand_encoding(check, 0), to = check->format->encoding;
    to = (struct encoding){KIND_FLOAT, 16, to.fraction_bits};
    if (from.kind == KIND_FLOAT && from.width == 16)
        answer_lanes(*check->op, (struct encoding){KIND_FLOAT, 16, from.fraction_bits}, to,
                     check->contract.round, block, answers);
    else
        answer_lanes(*check->op, from, to, check->contract.round, block, answers);
}

uint64_t oracle_via(const struct check *check, const struct format *wider, struct real truth) {
    struct real on_the_way = real_decode(wider->encoding, real_round(wider->encoding, truth, ROUND_EVEN));
    return oracle_clamp(check, real_round_or_saturate(check->format->encoding, on_the_way,
                                                      check->contract.round, check->contract.saturate));
}

bool oracle_same(const struct check *check, uint64_t got, uint64_t want) {
    struct encoding e = check_result(check);
    bool any_nan =
        !check->contract.fixed_nan && check->op->kind != OPERATION_BITCAST && !check_keeps_nan_bits(check);
    return got >> e.padding == want >> e.padding || (any_nan && is_nan(e, got) && is_nan(e, want));
}

// Wide enough for any bf16 fma to be exact: its terms span 2^256 down to 2^-266.
enum { ERROR_PRECISION = 640, FUNCTION_PRECISION = 128 };

double oracle_ulps(mpfr_ptr truth, struct encoding e, uint64_t got) {
    struct number value;
    number_set(&value, real_decode(e, got));
    long last_place = 0;
    if (e.kind == KIND_FLOAT) {
        long lowest = least_exponent(e);
        last_place = (mpfr_zero_p(truth) ? lowest : MAX(mpfr_get_exp(truth) - 1, lowest)) - kept_fraction(e);
    }
    if (e.specials == SPECIALS_SCALE)
        mpfr_abs(truth, truth, MPFR_RNDN);
    mpfr_sub(truth, truth, value.value, MPFR_RNDA);
    mpfr_abs(truth, truth, MPFR_RNDN);
    mpfr_mul_2si(truth, truth, -last_place, MPFR_RNDN);
    // An error in f64 can have more ulps than a double holds, and a record has no infinity.
    double ulps = mpfr_get_d(truth, MPFR_RNDU);
    return isinf(ulps) && mpfr_number_p(truth) ? G_MAXDOUBLE : ulps;
}

double oracle_error(const struct check *check, struct operands x, uint64_t got) {
    MPFR_DECL_INIT(truth, ERROR_PRECISION);
    if (check->op->formula) {
        truth_in_full(check, x, truth);
        return oracle_ulps(truth, check->format->encoding, got);
    }
    MPFR_DECL_INIT(shorter, FUNCTION_PRECISION);
    mpfr_ptr computed = check->op->kind == OPERATION_FUNCTION ? shorter : truth;
    bool inexact = evaluate(computed, check->op, (struct reader){check}, x, MPFR_RNDZ);
    mpfr_set(truth, computed, MPFR_RNDN);
    // A sticky bit: cosh(2^-100) is above 1, though its first 128 bits are not.
    if (inexact)
        (mpfr_signbit(truth) ? mpfr_nextbelow : mpfr_nextabove)(truth);
    return oracle_ulps(truth, check->format->encoding, got);
}

double oracle_distance(struct encoding e, uint64_t want, uint64_t got) {
    MPFR_DECL_INIT(truth, ERROR_PRECISION);
    struct number value;
    number_set(&value, real_decode(e, want));
    mpfr_set(truth, value.value, MPFR_RNDN);
    return oracle_ulps(truth, e, got);
}

bool oracle_evaluate(mpfr_ptr result, const struct check *check, struct operands x) {
    if (check->op->formula) {
        MPFR_DECL_INIT(truth, ENCLOSURE_BITS);
        truth_in_full(check, x, truth);
        return mpfr_set(result, truth, check->contract.round == ROUND_DOWN ? MPFR_RNDD : MPFR_RNDN) ||
               mpfr_min_prec(truth) == ENCLOSURE_BITS;
    }
    return evaluate(result, check->op, (struct reader){check}, x,
                    check->contract.round == ROUND_DOWN ? MPFR_RNDD : MPFR_RNDN);
}
