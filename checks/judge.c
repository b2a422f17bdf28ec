#include "checks/judge.h"
#include "checks/oracle.h"
#include "formats/real.h"

static bool is_same(const struct check *check, uint64_t got, uint64_t want) {
    struct encoding e = check_result(check);
    bool any_nan = !check->contract.fixed_nan && check->op->kind != OPERATION_BITCAST;
    return got == want || (any_nan && is_nan(e, got) && is_nan(e, want));
}

static bool is_zero(struct encoding e, uint64_t bits) {
    return !(bits & ~sign_bit(e));
}

static bool follows_from_flushing(const struct check *check, struct operands x, uint64_t got) {
    struct encoding e = check_operand(check)->encoding;
    if (!is_subnormal(e, x.a) && !is_subnormal(e, x.b) && !is_subnormal(e, x.c))
        return false;
    uint64_t want = oracle_answer(
        check, operands_of(flush_subnormal(e, x.a), flush_subnormal(e, x.b), flush_subnormal(e, x.c)));
    return is_same(check, got, want) ||
           (check_flushes_twice(check) && got == flush_subnormal(check_result(check), want));
}

static uint16_t compare_evidence(struct encoding e, struct operands x, uint64_t got) {
    if (got > 1)
        return CAUSE_BIT(GROSS);
    if (is_nan(e, x.a) || is_nan(e, x.b))
        return CAUSE_BIT(NAN_COMPARE);
    return is_zero(e, x.a) && is_zero(e, x.b) && x.a != x.b ? CAUSE_BIT(ZERO_SIGN) : CAUSE_BIT(GROSS);
}

static uint16_t nan_evidence(struct encoding e, uint64_t got, uint64_t want) {
    if (is_nan(e, got))
        return is_nan(e, want) ? CAUSE_BIT(NAN_PAYLOAD) : CAUSE_BIT(NAN_INVENTED);
    return is_nan(e, want) ? CAUSE_BIT(NAN_LOST) : 0;
}

static bool is_excused(const struct check *check, struct operands x, struct real truth, uint64_t got) {
    struct encoding e = check->format->encoding;
    if (check->op->kind == OPERATION_EXTREME && !check->contract.strict_order) {
        if (is_zero(e, x.a) && is_zero(e, x.b) && (got == x.a || got == x.b))
            return true;
        if (is_nan(e, got) && (is_signalling(e, x.a) || is_signalling(e, x.b)))
            return true;
    }
    return check->contract.via_f32 && is_same(check, got, oracle_via_f32(check, truth));
}

static bool is_beyond(struct encoding e, struct real truth) {
    return truth.class == REAL_FINITE && truth.exponent > exponent_bias(e);
}

// Neither is NaN, and they differ.
static uint16_t number_evidence(struct encoding e, struct real truth, uint64_t got, uint64_t want) {
    uint64_t infinity = infinity_code(e), g = got & ~sign_bit(e), w = want & ~sign_bit(e);
    bool same_sign = !((got ^ want) & sign_bit(e));
    uint16_t seen = CAUSE_BIT(GROSS);
    if (is_beyond(e, truth) || (same_sign && (g == infinity || (w == infinity && g == infinity - 1))))
        seen |= CAUSE_BIT(OVERFLOW);
    if (g == 0 && !same_sign)
        seen |= SEEN_WRONG_ZERO | bits_if(w == 0, CAUSE_BIT(ZERO_SIGN));
    if (truth.class != REAL_FINITE)
        return seen;
    struct split s = real_split(e, truth);
    if (g == 0 && w != 0 && s.code < min_normal_code(e))
        seen |= CAUSE_BIT(RESULT_FLUSHED);
    if (same_sign && s.rest && (g == s.code || g == s.code + 1))
        seen |= s.rest == HALF_ULP ? CAUSE_BIT(TIE) : CAUSE_BIT(NEIGHBOUR);
    return seen;
}

static uint16_t rounding_evidence(const struct check *check, struct operands x, uint64_t got,
                                  struct judgement *j) {
    struct encoding e = check->format->encoding;
    struct real truth = oracle_value(check, x);
    uint16_t excuse = bits_if(is_excused(check, x, truth, got), SEEN_EXCUSE),
             nan = nan_evidence(e, got, j->want);
    if (nan)
        return nan | excuse;
    if (real_decode(e, got).class != REAL_INFINITE && truth.class != REAL_INFINITE && !is_beyond(e, truth))
        j->error = oracle_error(check, x, got);
    return number_evidence(e, truth, got, j->want) | excuse |
           bits_if(j->error > 0 && j->error <= check->contract.ulp, SEEN_IN_BOUND);
}

struct judgement judge(const struct check *check, struct operands x, uint64_t got) {
    struct judgement j = {.want = oracle_answer(check, x)};
    if (is_same(check, got, j.want))
        return j;
    uint16_t seen = bits_if(follows_from_flushing(check, x, got), CAUSE_BIT(INPUT_FLUSHED));
    if (check->op->kind == OPERATION_COMPARE) {
        seen |= compare_evidence(check->format->encoding, x, got);
    } else if (check->op->kind == OPERATION_BITCAST) {
        const struct format *floating = format_is_narrow(check->format) ? check->format : check->from;
        seen |= nan_evidence(floating->encoding, got, j.want) | CAUSE_BIT(GROSS);
    } else {
        seen |= rounding_evidence(check, x, got, &j);
    }
    j.verdict = verdict_of(seen, check_allowance(check));
    return j;
}
