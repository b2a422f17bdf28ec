#include "checks/judge.h"
#include "checks/accuracy/bounds.h"
#include "checks/formula/judge.h"
#include "checks/oracle.h"
#include "checks/stochastic/neighbours.h"
#include "formats/real.h"
#include <math.h>

static bool is_zero(struct encoding e, uint64_t bits) {
    return real_decode(e, bits).class == REAL_ZERO;
}

static bool follows_from_flushing(const struct check *check, struct operands x, uint64_t got) {
    struct operand_encodings e = encodings_of(check);
    if (!is_subnormal(e.a, x.a) && !is_subnormal(e.b, x.b) && !is_subnormal(e.c, x.c))
        return false;
    uint64_t want = oracle_answer(check, flush_operands(check, x));
    return oracle_same(check, got, want) ||
           (check_flushes_twice(check) && got == flush_subnormal(check_result(check), want));
}

static uint16_t predicate_evidence(const struct check *check, struct operands x, uint64_t got) {
    struct operand_encodings e = encodings_of(check);
    if (got && got != check_true_bits(check))
        return CAUSE_BIT(GROSS);
    if (is_nan(e.a, x.a) || is_nan(e.b, x.b))
        return CAUSE_BIT(NAN_COMPARE);
    return is_zero(e.a, x.a) && is_zero(e.b, x.b) && !x.a != !x.b ? CAUSE_BIT(ZERO_SIGN) : CAUSE_BIT(GROSS);
}

static uint16_t nan_evidence(struct encoding e, uint64_t got, uint64_t want) {
    if (is_nan(e, got))
        return is_nan(e, want) ? CAUSE_BIT(NAN_PAYLOAD) : CAUSE_BIT(NAN_INVENTED);
    return is_nan(e, want) ? CAUSE_BIT(NAN_LOST) : 0;
}

static bool is_excused(const struct check *check, struct operands x, uint64_t got) {
    struct encoding e = check->format->encoding;
    struct operand_encodings in = encodings_of(check);
    struct contract c = check->contract;
    // Either zero will do. In every format, +0 is the code 0.
    if (check->op->kind == OPERATION_EXTREME && !c.strict_order && is_zero(in.a, x.a) && is_zero(in.b, x.b) &&
        is_zero(e, got) && (!got == !x.a || !got == !x.b))
        return true;
    if (check->op->may_signal && !c.strict_order && is_nan(e, got) &&
        (is_signalling(in.a, x.a) || is_signalling(in.b, x.b)))
        return true;
    // Vendors differ on a negative number in a format with no sign: NaN, zero, or the result for its size.
    if (e.no_sign && !c.fixed_nan) {
        struct real size = oracle_value(check, x);
        bool negative = size.negative && size.class != REAL_ZERO && size.class != REAL_NAN;
        size.negative = false;
        if (negative &&
            (!got || is_nan(e, got) || got == real_round_or_saturate(e, size, c.round, c.saturate)))
            return true;
    }
    // No vendor says whether a clamp at zero changes -0.
    if ((c.unit_range || c.relu) && got && got == sign_bit(e) && is_zero(e, got)) {
        uint64_t unclamped = oracle_unclamped(check, x);
        if (got == (c.must_flush_results ? flush_subnormal(e, unclamped) : unclamped))
            return true;
    }
    return c.via_f32 && !check->op->sign_only &&
           oracle_same(check, got, oracle_via(check, format_find("f32"), oracle_value(check, x)));
}

// Neither is NaN, and they differ.
static uint16_t number_evidence(struct encoding e, struct real truth, uint64_t got, uint64_t want) {
    uint64_t largest = largest_code(e), g = got & ~sign_bit(e), w = want & ~sign_bit(e);
    // A format with one zero has no sign there to get wrong.
    bool one_zero = e.specials == SPECIALS_SIGN_NAN,
         negative = w || !one_zero ? want & sign_bit(e) : truth.negative;
    bool same_sign = (one_zero && !g) || negative == !!(got & sign_bit(e));
    uint16_t seen = CAUSE_BIT(GROSS);
    if (is_beyond(e, truth) || (same_sign && (g > largest || (w > largest && g == largest))))
        seen |= CAUSE_BIT(OVERFLOW);
    if (is_zero(e, got) && !same_sign)
        seen |= SEEN_WRONG_ZERO | bits_if(w == 0, CAUSE_BIT(ZERO_SIGN));
    if (truth.class != REAL_FINITE)
        return seen;
    struct split s = real_split(e, truth);
    if (is_zero(e, got) && w != 0 && s.code < min_normal_code(e))
        seen |= CAUSE_BIT(RESULT_FLUSHED);
    if (same_sign && s.rest && (g == s.code || g == s.code + code_unit(e)))
        seen |= s.rest == HALF_ULP ? CAUSE_BIT(TIE) : CAUSE_BIT(NEIGHBOUR);
    return seen;
}

// With no infinity, NaN is how a format says overflow. With no NaN either, vendors choose what NaN becomes.
static uint16_t evidence_without_infinity(const struct check *check, struct real truth, uint64_t got,
                                          uint64_t want) {
    struct encoding e = check->format->encoding;
    if (truth.class == REAL_NAN)
        return e.specials == SPECIALS_NONE
                   ? CAUSE_BIT(NAN_LOST) | bits_if(!check->contract.fixed_nan, SEEN_EXCUSE)
                   : 0;
    bool past = truth.class == REAL_INFINITE;
    if (truth.class == REAL_FINITE) {
        struct split s = real_split(e, truth);
        past = s.code == largest_code(e) && s.rest;
    }
    return bits_if(past && is_nan(e, got) != is_nan(e, want), CAUSE_BIT(OVERFLOW));
}

// Where a clamp changes the right result, the clamped value is the truth.
static uint16_t rounding_evidence(const struct check *check, struct operands x, uint64_t got,
                                  struct judgement *j) {
    struct encoding e = check->format->encoding;
    struct real truth = oracle_value(check, x);
    uint16_t special =
        e.specials == SPECIALS_IEEE ? 0 : evidence_without_infinity(check, truth, got, j->want);
    uint16_t excuse = bits_if(is_excused(check, x, got), SEEN_EXCUSE), nan = nan_evidence(e, got, j->want);
    if (special || nan)
        return (special ? special : nan) | excuse;
    bool clamped = j->want != real_round(e, truth, check->contract.round);
    truth = clamped ? real_decode(e, j->want) : truth;
    if (real_decode(e, got).class != REAL_INFINITE && truth.class != REAL_INFINITE && !is_beyond(e, truth))
        j->error = clamped ? oracle_distance(e, j->want, got) : oracle_error(check, x, got);
    struct bound_finding bound = bounds_weigh(check, (struct trial){x, truth, got, j->want, j->error});
    j->bound_used = isinf(bound.share) ? 0 : bound.share;
    return number_evidence(e, truth, got, j->want) | excuse | bits_if(bound.excused, SEEN_EXCUSE) |
           bits_if(bound.share <= 1, bound.undecided ? SEEN_NEAR_BOUND : SEEN_IN_BOUND) |
           bits_if(check->contract.must_flush_results && is_subnormal(e, got), SEEN_UNFLUSHED);
}

static uint16_t integer_evidence(const struct check *check, struct operands x, uint64_t got,
                                 struct judgement *j) {
    struct real truth = oracle_value(check, x);
    struct encoding e = check->format->encoding;
    uint16_t excuse = bits_if(oracle_is_unspecified(check, x), SEEN_EXCUSE);
    if (truth.class == REAL_NAN)
        return CAUSE_BIT(NAN_LOST) | excuse;
    double value = ldexp((double)truth.significand, truth.exponent - 63),
           limit = ldexp(1, (int)e.width - (e.kind == KIND_SIGNED));
    if (excuse || truth.class == REAL_INFINITE ||
        (truth.negative ? value > (e.kind == KIND_SIGNED ? limit : 0) : value >= limit))
        return CAUSE_BIT(OVERFLOW) | excuse;
    j->error = oracle_error(check, x, got);
    if (got != oracle_integer(check, x, ROUND_DOWN) && got != oracle_integer(check, x, ROUND_UP))
        return CAUSE_BIT(GROSS);
    return j->error == 0.5 ? CAUSE_BIT(TIE) : CAUSE_BIT(NEIGHBOUR);
}

static uint16_t evidence_of(const struct check *check, struct operands x, uint64_t got, struct judgement *j) {
    if (operation_is_predicate(check->op))
        return predicate_evidence(check, x, got);
    if (check->op->kind == OPERATION_BITCAST) {
        const struct format *floating =
            format_is_narrow(check->format) || operand_encoding(check, 0).kind != KIND_FLOAT
                ? check->format
                : operand_format(check, 0);
        return nan_evidence(floating->encoding, got, j->want) | CAUSE_BIT(GROSS);
    }
    if (check->op->kind == OPERATION_INFINITY_SIGN)
        return CAUSE_BIT(GROSS);
    return (check_rounds(check) ? rounding_evidence : integer_evidence)(check, x, got, j);
}

static struct judgement judge_rounded(const struct check *check, struct operands x, uint64_t got) {
    if (check->op->formula && !check->assumption)
        return judge_formula(judge_rounded, check, x, got);
    struct judgement j = {.want = oracle_answer(check, x)};
    if (oracle_same(check, got, j.want))
        return j;
    struct encoding e = check_result(check);
    if (got > all_bits(e) && e.kind == KIND_FLOAT) {
        j.verdict = CAUSE_BIT(GROSS);
        return j;
    }
    got = got >> e.padding << e.padding;
    x = oracle_operands(check, x);
    uint16_t flushed = bits_if(follows_from_flushing(check, x, got), CAUSE_BIT(INPUT_FLUSHED));
    uint16_t seen = flushed | evidence_of(check, x, got, &j);
    struct allowance allowance = check_allowance(check);
    j.verdict = verdict_of(seen, allowance);
    if (j.verdict & VERDICT_UNSETTLED) {
        j.verdict = (j.verdict & CAUSE_BITS) | VERDICT_WITHIN | VERDICT_UNDECIDED;
        j.bound_used = 0;
    }
    // Where something other than the bounds decided, none of them was used. Nor does a permitted flush use
    // one that it happens to lie within.
    bool within = j.verdict & VERDICT_WITHIN;
    if ((j.bound_used <= 1) != within ||
        (within && seen & (allowance.outright | allowance.unless_vetoed) & FLUSH_BITS))
        j.bound_used = 0;
    return j;
}

// A stochastic rounder's result is as good as it is in the better of its two directions.
struct judgement judge(const struct check *check, struct operands x, uint64_t got) {
    if (!check_is_stochastic(check))
        return judge_rounded(check, x, got);
    x = without_word(check, x);
    struct directions d = directions_of(check, x);
    struct check toward = check_in_mode(check, d.toward), away = check_in_mode(check, d.away);
    struct judgement j = judge_rounded(&toward, x, got);
    struct judgement other = j.verdict && d.fraction ? judge_rounded(&away, x, got) : j;
    j = !other.verdict || other.verdict & ~j.verdict & VERDICT_WITHIN ? other : j;
    // That cause's place is taken by `biased`.
    j.verdict ^= bits_if(j.verdict & CAUSE_BIT(TIE), CAUSE_BIT(TIE) | CAUSE_BIT(NEIGHBOUR));
    return j;
}

// Of the lane's two products, one is added to c first. These are the operands of the fma that adds the other.
static struct operands outer_fma(const struct check *check, const struct space *space, uint64_t index,
                                 bool reversed) {
    struct operands own = space_operands(space, index), other = space_operands(space, index ^ 1);
    bool imaginary = index & 1;
    uint64_t a_real = imaginary ? other.a : own.a,
             a_imaginary = imaginary ? own.a : other.a ^ sign_bit(operand_encoding(check, 0));
    const struct operands products[] = {{a_real, own.b, own.c}, {a_imaginary, other.b, own.c}};
    return operands_of(products[!reversed].a, products[!reversed].b,
                       oracle_answer(check, products[reversed]));
}

struct judgement judge_input(const struct check *check, const struct space *space, uint64_t index,
                             uint64_t got) {
    if (check->op->kind != OPERATION_COMPLEX)
        return judge(check, space_operands(space, index), got);
    // The outer fma adds to the inner one's result.
    struct check outer = *check;
    outer.operands[2] = check->format;
    struct judgement j = judge(&outer, outer_fma(check, space, index, false), got);
    if (j.verdict && check->contract.any_order &&
        !judge(&outer, outer_fma(check, space, index, true), got).verdict)
        j.verdict |= VERDICT_WITHIN;
    return j;
}
