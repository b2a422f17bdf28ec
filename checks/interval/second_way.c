// What may leave binary64's range is kept as factor * e^exponent, and a few forms that lose their bits are
// rewritten. A rewriting need not sign a zero rightly, since its intersection with the plain form does.
#include "checks/interval/second_way.h"

// The exponent is exact and finite, so the factor has the value's sign, and is zero, infinite or NaN when the
// value is.
struct scaled {
    int factor, exponent; // the exponent may be NO_VALUE
};

struct second_way {
    struct emitter *e;
    int values[FORMULA_MOST_STEPS];
    struct scaled scaled[FORMULA_MOST_STEPS];
};

static const struct formula_step *operand_of(const struct second_way *w, const struct formula_step *step,
                                             int i) {
    return &w->e->formula->steps[step->operands[i]];
}

static int exponent_of(struct emitter *e, struct scaled x) {
    return x.exponent == NO_VALUE ? emit_number(e, 0) : x.exponent;
}

// The factor that x has beside another exponent.
static int factor_at(struct emitter *e, struct scaled x, int exponent) {
    int shift = emit_binary(e, STEP_SUB, exponent_of(e, x), exponent);
    return emit_binary(e, STEP_MUL, x.factor, emit_unary(e, STEP_EXP, shift));
}

// From an exponent that may be inexact or infinite.
static struct scaled rescaled(struct emitter *e, int factor, int exponent) {
    int scale = emit_unary(e, KERNEL_SCALE, exponent);
    return (struct scaled){factor_at(e, (struct scaled){factor, exponent}, scale), scale};
}

static struct scaled scaled_power(struct emitter *e, int x, int y) {
    int exponent = emit_binary(e, KERNEL_POWER_EXPONENT, y, emit_log_of_size(e, x));
    return rescaled(e, emit_binary(e, KERNEL_POWER_SIGN, x, y), exponent);
}

static struct scaled scaled_sum(struct emitter *e, uint32_t kind, struct scaled x, struct scaled y) {
    int exponent = emit_binary(e, STEP_MAX, exponent_of(e, x), exponent_of(e, y));
    return (struct scaled){emit_sum(e, kind, factor_at(e, x, exponent), factor_at(e, y, exponent)), exponent};
}

static struct scaled scaled_product(struct emitter *e, uint32_t kind, struct scaled x, struct scaled y) {
    int factor = emit_binary(e, kind, x.factor, y.factor);
    if (y.exponent == NO_VALUE)
        return (struct scaled){factor, x.exponent};
    return rescaled(e, factor,
                    emit_binary(e, kind == STEP_MUL ? STEP_ADD : STEP_SUB, exponent_of(e, x), y.exponent));
}

// Where the condition is unknown, so is the factor, and the exponent is 0.
static struct scaled scaled_choice(struct emitter *e, int condition, struct scaled x, struct scaled y) {
    return rescaled(e, emit_ternary(e, STEP_SELECT, condition, x.factor, y.factor),
                    emit_ternary(e, STEP_SELECT, condition, exponent_of(e, x), exponent_of(e, y)));
}

// The exponent is NO_VALUE unless the step is an exponential, or arithmetic on one.
static struct scaled scale_step(struct second_way *w, const struct formula_step *step) {
    const struct scaled none = {NO_VALUE, NO_VALUE};
    struct emitter *e = w->e;
    struct scaled x[3] = {none, none, none};
    bool has_scale = false;
    for (uint32_t i = step->kind == STEP_SELECT; i < step->operand_count; i++) {
        x[i] = w->scaled[step->operands[i]];
        has_scale |= x[i].exponent != NO_VALUE;
    }
    int first = w->values[step->operands[0]];
    switch (step->kind) {
    case STEP_EXP: return rescaled(e, emit_number(e, 1), first);
    case STEP_EXP2: return scaled_power(e, emit_number(e, 2), first);
    case STEP_EXP10: return scaled_power(e, emit_number(e, 10), first);
    case STEP_POW:
        return small_exponent(e->formula, step) ? none : scaled_power(e, first, w->values[step->operands[1]]);
    default: break;
    }
    if (!has_scale)
        return none;
    switch (step->kind) {
    case STEP_NEG:
    case STEP_ABS: return (struct scaled){emit_unary(e, step->kind, x[0].factor), x[0].exponent};
    case STEP_SQRT:
        return rescaled(e, emit_unary(e, STEP_SQRT, x[0].factor),
                        emit_binary(e, STEP_MUL, x[0].exponent, emit_number(e, 0.5)));
    case STEP_ADD:
    case STEP_SUB: return scaled_sum(e, step->kind, x[0], x[1]);
    case STEP_MUL:
    case STEP_DIV: return scaled_product(e, step->kind, x[0], x[1]);
    case STEP_SELECT: return scaled_choice(e, first, x[1], x[2]);
    default: return none;
    }
}

static bool is_one(const struct formula_step *step) {
    return step->kind == STEP_NUMBER && mpq_cmp_ui(step->number, 1, 1) == 0;
}

static int logarithm_of(struct second_way *w, uint32_t index) {
    const struct formula_step *step = &w->e->formula->steps[index];
    struct scaled x = w->scaled[index];
    if (step->kind == STEP_EXP)
        return w->values[step->operands[0]];
    int logarithm = emit_unary(w->e, STEP_LOG, x.factor);
    return x.exponent == NO_VALUE ? logarithm : emit_binary(w->e, STEP_ADD, x.exponent, logarithm);
}

static int both(struct emitter *e, int x, int y) {
    return x == NO_VALUE ? y : y == NO_VALUE ? x : emit_binary(e, KERNEL_INTERSECT, x, y);
}

// log(1 + x) is log1p(x), and the logarithm of a sum of exponentials follows from those of its terms.
static int rewritten_logarithm(struct second_way *w, uint32_t index) {
    const struct formula_step *sum = &w->e->formula->steps[index];
    struct emitter *e = w->e;
    bool has_scale = w->scaled[index].exponent != NO_VALUE, adds = sum->kind == STEP_ADD;
    int found = has_scale ? logarithm_of(w, index) : NO_VALUE;
    if (!adds && sum->kind != STEP_SUB)
        return found;
    int x = w->values[sum->operands[0]], y = w->values[sum->operands[1]];
    if (is_one(operand_of(w, sum, 0)))
        return both(e, found, emit_unary(e, STEP_LOG1P, adds ? y : emit_unary(e, STEP_NEG, y)));
    if (adds && is_one(operand_of(w, sum, 1)))
        return both(e, found, emit_unary(e, STEP_LOG1P, x));
    if (adds && has_scale)
        return both(e, found,
                    emit_binary(e, KERNEL_LOG_OF_SUM, logarithm_of(w, sum->operands[0]),
                                logarithm_of(w, sum->operands[1])));
    return found;
}

// e^x - 1 and 1 - e^x.
static int rewritten_difference(struct second_way *w, const struct formula_step *step) {
    for (int i = 0; i < 2; i++)
        if (operand_of(w, step, i)->kind == STEP_EXP && is_one(operand_of(w, step, !i))) {
            int excess = emit_unary(w->e, STEP_EXPM1, w->values[operand_of(w, step, i)->operands[0]]);
            return i ? emit_unary(w->e, STEP_NEG, excess) : excess;
        }
    return NO_VALUE;
}

// The sum of 2^100 and 1 is no binary64 number, but the sine and cosine of each term are known well.
static int of_summed_angle(struct second_way *w, enum step_kind kind, const struct formula_step *angle) {
    struct emitter *e = w->e;
    if (angle->kind != STEP_ADD && angle->kind != STEP_SUB)
        return NO_VALUE;
    int x = w->values[angle->operands[0]], y = w->values[angle->operands[1]];
    y = angle->kind == STEP_SUB ? emit_unary(e, STEP_NEG, y) : y;
    int sin_x = emit_unary(e, STEP_SIN, x), cos_x = emit_unary(e, STEP_COS, x),
        sin_y = emit_unary(e, STEP_SIN, y), cos_y = emit_unary(e, STEP_COS, y);
    int sine = emit_binary(e, STEP_ADD, emit_binary(e, STEP_MUL, sin_x, cos_y),
                           emit_binary(e, STEP_MUL, cos_x, sin_y)),
        cosine = emit_binary(e, STEP_SUB, emit_binary(e, STEP_MUL, cos_x, cos_y),
                             emit_binary(e, STEP_MUL, sin_x, sin_y));
    return kind == STEP_SIN ? sine : kind == STEP_COS ? cosine : emit_binary(e, STEP_DIV, sine, cosine);
}

static int over_log_of(struct emitter *e, int logarithm, double base) {
    return logarithm == NO_VALUE
               ? NO_VALUE
               : emit_binary(e, STEP_DIV, logarithm, emit_unary(e, STEP_LOG, emit_number(e, base)));
}

static int rewritten(struct second_way *w, const struct formula_step *step) {
    uint32_t x = step->operands[0];
    switch (step->kind) {
    case STEP_LOG: return rewritten_logarithm(w, x);
    case STEP_LOG2: return over_log_of(w->e, rewritten_logarithm(w, x), 2);
    case STEP_LOG10: return over_log_of(w->e, rewritten_logarithm(w, x), 10);
    case STEP_LOG1P:
        return w->scaled[x].exponent == NO_VALUE
                   ? NO_VALUE
                   : emit_binary(w->e, KERNEL_LOG_OF_SUM, emit_number(w->e, 0), logarithm_of(w, x));
    case STEP_SUB: return rewritten_difference(w, step);
    case STEP_SIN:
    case STEP_COS:
    case STEP_TAN: return of_summed_angle(w, step->kind, operand_of(w, step, 0));
    default: return NO_VALUE;
    }
}

// Only arithmetic on several values can bring one back into range.
static bool may_return_to_range(enum step_kind kind) {
    return kind == STEP_ADD || kind == STEP_SUB || kind == STEP_MUL || kind == STEP_DIV || kind == STEP_SQRT;
}

int emit_second_way(struct emitter *e, const int *inputs) {
    struct second_way w = {e};
    for (uint32_t i = 0; i < e->formula->step_count; i++) {
        const struct formula_step *step = &e->formula->steps[i];
        struct scaled scaled = scale_step(&w, step);
        int value = inputs[i];
        if (value == NO_VALUE) {
            value = both(e, emit_step(e, step, w.values), rewritten(&w, step));
            if (scaled.exponent != NO_VALUE && may_return_to_range(step->kind))
                value = both(e, value, factor_at(e, scaled, emit_number(e, 0)));
        }
        w.values[i] = value;
        w.scaled[i] = scaled.exponent == NO_VALUE ? (struct scaled){value, NO_VALUE} : scaled;
    }
    return w.values[e->formula->step_count - 1];
}
