#include "streams/marks/flags.h"
#include "checks/oracle.h"

struct expected {
    bool exact;    // the result; if not, the rest is unset
    uint8_t flags; // that are raised in any case
    uint8_t open;  // the one that the habit adds, or 0
    enum habit habit;
};

static bool rounds_to_integer(const struct check *check) {
    static const char *const names[] = {"trunc", "ceil", "floor", "rint", "round", NULL};
    return check->op->kind == OPERATION_CONVERT ? check->format->encoding.kind != KIND_FLOAT
                                                : g_strv_contains(names, check->op->name);
}

const char *flags_obstacle(const struct check *check) {
    const struct contract *c = &check->contract;
    if (check->against)
        return "this is a comparison";
    if (check->op->formula || check->op->kind == OPERATION_FUNCTION)
        return "IEEE 754 does not require this operation";
    for (uint32_t i = 0; i < operation_arity(check->op); i++)
        if (!is_ieee(operand_encoding(check, i)) || !is_ieee(check->format->encoding) ||
            (check->op->sign_only && operand_format(check, i) != check->format))
            return "IEEE 754 does not define the operation in these formats";
    bool departs = check_is_stochastic(check) || c->ulp > 0 || c->steps > 0 || c->abs_error > 0 ||
                   c->rel_error > 0 || contract_has_formulas(c) || c->faithful || c->flush_inputs ||
                   c->flush_results || c->via_f32 || c->must_flush_inputs || c->must_flush_results ||
                   c->unit_range || c->relu || c->saturate;
    return departs ? "the contract departs from IEEE 754" : NULL;
}

// Overflow, and tininess after rounding, are found by rounding as if the exponent had no bounds.
static struct expected of_rounding(struct encoding e, struct real x, enum rounding round) {
    int32_t precision = kept_fraction(e) + 1;
    struct split unbounded = {1, x.significand << precision};
    int32_t exponent =
        x.exponent + (!(~x.significand >> (64 - precision)) && rounds_up(e, unbounded, x.negative, round));
    if (exponent > exponent_bias(e))
        return (struct expected){true, FLAG_OVERFLOW | FLAG_INEXACT};
    if (!real_split(e, x).rest)
        return (struct expected){true};
    if (exponent < least_exponent(e))
        return (struct expected){true, FLAG_UNDERFLOW | FLAG_INEXACT};
    return (struct expected){true, FLAG_INEXACT, x.exponent < least_exponent(e) ? FLAG_UNDERFLOW : 0,
                             HABIT_TINY_BEFORE};
}

static bool is_whole(struct real x) {
    return x.class != REAL_FINITE || x.exponent >= 63 ||
           (x.exponent >= 0 && !(x.significand << (x.exponent + 1)));
}

static struct expected of_integer(const struct check *check, struct operands x, struct real a) {
    struct check free = *check;
    free.contract.any_out_of_range = true;
    if (check->op->kind == OPERATION_CONVERT && (a.class == REAL_NAN || oracle_is_unspecified(&free, x)))
        return (struct expected){true, FLAG_INVALID};
    return (struct expected){true, 0, is_whole(a) ? 0 : FLAG_INEXACT, HABIT_INEXACT_INTEGER};
}

static struct expected expected_for(const struct check *check, bool to_integer, struct operands x,
                                    uint64_t got) {
    const struct operation *op = check->op;
    const uint64_t operands[] = {x.a, x.b, x.c};
    struct encoding e = check->format->encoding;
    bool is_rounded =
        !to_integer && !op->sign_only && (op->kind == OPERATION_ARITHMETIC || op->kind == OPERATION_CONVERT);
    struct real truth = is_rounded ? oracle_value(check, x) : (struct real){0}, in[MOST_VALUES] = {0};
    if (!oracle_same(check, got,
                     is_rounded ? real_round(e, truth, check->contract.round) : oracle_answer(check, x)))
        return (struct expected){false};
    if (op->sign_only || op->kind == OPERATION_BITCAST || op->kind == OPERATION_CLASSIFY ||
        op->kind == OPERATION_INFINITY_SIGN)
        return (struct expected){true};
    uint32_t classes = 0;
    for (uint32_t i = 0; i < MIN(operation_arity(op), MOST_VALUES); i++) {
        in[i] = real_decode(operand_encoding(check, i), operands[i]);
        classes |= 1u << in[i].class;
        if (in[i].class == REAL_NAN && is_signalling(operand_encoding(check, i), operands[i]))
            return (struct expected){true, FLAG_INVALID};
    }
    bool has_nan = classes >> REAL_NAN & 1;
    if (to_integer)
        return of_integer(check, x, in[0]);
    if (op->kind == OPERATION_COMPARE)
        return (struct expected){true, 0, has_nan ? FLAG_INVALID : 0, HABIT_SIGNALLING};
    if (has_nan && op->ternary &&
        (1 << in[0].class | 1 << in[1].class) == (1 << REAL_ZERO | 1 << REAL_INFINITE))
        return (struct expected){true, 0, FLAG_INVALID, HABIT_INVALID_PRODUCT};
    switch (truth.class) {
    case REAL_NAN: return (struct expected){true, has_nan ? 0 : FLAG_INVALID};
    case REAL_INFINITE: return (struct expected){true, classes >> REAL_INFINITE & 1 ? 0 : FLAG_INFINITE};
    case REAL_FINITE: return of_rounding(e, truth, check->contract.round);
    default: return (struct expected){true};
    }
}

bool flags_expected(const struct check *check, const struct habits *habits, struct operands x, uint64_t got,
                    uint8_t *flags) {
    struct expected e = expected_for(check, habits->to_integer, x, got);
    *flags = e.flags | (habits->has[e.habit] ? e.open : 0);
    return e.exact;
}

struct habits habits_of(const struct check *check, enum tininess tininess) {
    return (struct habits){.known[HABIT_TINY_BEFORE] = tininess != TININESS_EITHER,
                           .has[HABIT_TINY_BEFORE] = tininess == TININESS_BEFORE,
                           .to_integer = rounds_to_integer(check)};
}

// The only habit that a case might show, or HABITS. Every shard asks this of every case, so it must be cheap.
static enum habit habit_in_question(const struct check *check, const struct habits *h, uint64_t got) {
    struct encoding e = check->format->encoding;
    if (h->to_integer)
        return HABIT_INEXACT_INTEGER;
    if (check->op->kind == OPERATION_COMPARE)
        return HABIT_SIGNALLING;
    return (got & ~sign_bit(e)) == min_normal_code(e) ? HABIT_TINY_BEFORE
           : check->op->ternary && is_nan(e, got)     ? HABIT_INVALID_PRODUCT
                                                      : HABITS;
}

void habits_learn(struct habits *h, const struct check *check, const struct cases *cases) {
    uint32_t bytes = storage_bytes(check_result(check));
    for (uint64_t i = 0; i < cases->count; i++) {
        uint64_t got = load_bits(cases->results, bytes, i);
        enum habit habit = habit_in_question(check, h, got);
        if (habit == HABITS || h->known[habit] || !(cases->marks[i] & MARK_HAS_FLAGS))
            continue;
        struct expected e = expected_for(check, h->to_integer, cases->operands[i], got);
        if (!e.open)
            continue;
        h->known[habit] = true;
        h->has[habit] = cases->marks[i] & e.open;
        h->line[habit] = cases->lines[i];
    }
}

char *habits_text(const struct habits *h) {
    static const char *const texts[HABITS][2] = {
        {"tininess is detected after rounding", "tininess is detected before rounding"},
        {"rounding to an integer is never inexact", "rounding to an integer can be inexact"},
        {"the compare is quiet", "the compare signals on quiet NaNs"},
        {"zero times infinity plus a quiet NaN is not invalid",
         "zero times infinity plus a quiet NaN is invalid"}};
    GString *text = g_string_new("The exception flags of exact results were judged");
    for (enum habit habit = 0; habit < HABITS; habit++) {
        if (h->known[habit])
            g_string_append_printf(text, "; %s", texts[habit][h->has[habit]]);
        if (h->line[habit])
            g_string_append_printf(text, ", as on line %ju", (uintmax_t)h->line[habit]);
    }
    if (!h->known[HABIT_TINY_BEFORE] && !h->to_integer && !h->known[HABIT_SIGNALLING])
        g_string_append(text, "; no case tells the two rules for tininess apart");
    return g_string_free(text, false);
}
