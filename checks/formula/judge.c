#include "checks/formula/judge.h"
#include "checks/formula/truth.h"
#include "checks/oracle.h"
#include "operations/formula/defined.h"
#include <math.h>

enum { MOST_CANDIDATES = 5 };

struct hearing {
    judge_function *judge;
    const struct check *check;
    struct operands x;
    uint64_t got;
    uint32_t count;
    struct judgement judgements[MOST_CANDIDATES];
};

static void judge_assuming(struct hearing *h, mpfr_srcptr truth) {
    struct check assuming = *h->check;
    assuming.assumption = &(struct assumption){oracle_operands(h->check, h->x), truth};
    h->judgements[h->count++] = h->judge(&assuming, h->x, h->got);
}

static bool is_inside(mpfr_srcptr value, const struct enclosure *e) {
    return mpfr_less_p(e->low, value) && mpfr_less_p(value, e->high);
}

// A verdict grows worse as the truth moves away from the result, so the best and the worst are among these.
static void judge_candidates(struct hearing *h, const struct enclosure *e) {
    h->count = 0;
    judge_assuming(h, e->low);
    if (!mpfr_less_p(e->low, e->high))
        return;
    judge_assuming(h, e->high);
    MPFR_DECL_INIT(value, 64);
    oracle_set(value, real_decode(check_result(h->check), h->got));
    if (is_inside(value, e))
        judge_assuming(h, value);
    mpfr_set_zero(value, 1);
    if (is_inside(value, e))
        judge_assuming(h, value);
    mpfr_set_nan(value);
    if (e->unknown)
        judge_assuming(h, value);
}

static bool all_agree(const struct hearing *h) {
    const struct judgement *first = h->judgements;
    for (const struct judgement *j = first + 1; j < first + h->count; j++)
        if (j->verdict != first->verdict || j->want != first->want ||
            (j->error != first->error &&
             !(fabs(j->error - first->error) <= 0x1p-40 * (1 + fmin(j->error, first->error)))))
            return false;
    return true;
}

static struct judgement with_largest_error(const struct hearing *h) {
    struct judgement largest = h->judgements[0];
    for (uint32_t i = 1; i < h->count; i++)
        largest = h->judgements[i].error > largest.error ? h->judgements[i] : largest;
    return largest;
}

// It reports the inexact candidate that is kindest to the result, and the least error that any shows.
static struct judgement at_the_cap(const struct hearing *h) {
    struct judgement kindest = {0};
    uint32_t within = 0, failing = 0;
    double least_error = INFINITY;
    for (const struct judgement *j = h->judgements; j < h->judgements + h->count; j++) {
        within += !!(j->verdict & VERDICT_WITHIN);
        failing += j->verdict && !(j->verdict & VERDICT_WITHIN);
        least_error = fmin(least_error, j->error);
        if (j->verdict && (!kindest.verdict || j->error < kindest.error))
            kindest = *j;
    }
    if (!kindest.verdict)
        return h->judgements[0];
    kindest.capped = true;
    if (within < h->count && failing < h->count) {
        kindest.verdict |= VERDICT_WITHIN | VERDICT_UNDECIDED;
        kindest.error = least_error;
        kindest.bound_used = 0;
    }
    return kindest;
}

// As for the operations, min and max of two zeros may give either.
static bool may_be_the_other_zero(const struct hearing *h, uint32_t bits) {
    struct enclosure e;
    if (h->check->contract.strict_order)
        return false;
    truth_enclose_with_zeros_reversed(h->check, oracle_operands(h->check, h->x), bits, &e);
    return mpfr_zero_p(e.low) && mpfr_zero_p(e.high) &&
           !!mpfr_signbit(e.low) == real_decode(check_result(h->check), h->got).negative;
}

struct judgement judge_formula(judge_function *judge, const struct check *check, struct operands x,
                               uint64_t got) {
    struct hearing h = {judge, check, x, got};
    struct enclosure e;
    for (uint32_t bits = 0;; bits = e.next_bits) {
        truth_enclose(check, oracle_operands(check, x), bits, &e);
        judge_candidates(&h, &e);
        if (all_agree(&h)) {
            struct judgement j = with_largest_error(&h);
            if (j.verdict == CAUSE_BIT(ZERO_SIGN) && mpfr_zero_p(e.low) && may_be_the_other_zero(&h, bits))
                j.verdict |= VERDICT_WITHIN;
            return j;
        }
        if (!e.next_bits)
            return at_the_cap(&h);
    }
}

bool formula_validate_integers(const struct check *check, GError **error) {
    uint32_t integers = 0;
    for (uint32_t i = 0; i < operation_arity(check->op); i++)
        integers |= (uint32_t)(operand_encoding(check, i).kind != KIND_FLOAT) << i;
    if (formula_is_integer(operation_formula(check->op, check->format), integers))
        return true;
    return fail(
        error, FAULT_INPUT,
        "%s holds integers, and the formula may give a fraction; say how it rounds, with rint, round, trunc, floor or ceil",
        check->format->name);
}
