#include "checks/runs/expand.h"
#include "checks/runs/functions.h"
#include "formats/real.h"
#include "operations/operation.h"
#include <math.h>

struct walk_of_steps {
    struct expansion *e;
    const struct formula *formula;
    model_ref variable, models[FORMULA_MOST_STEPS];
};

// 0 if it changes along the run, or may.
static uint32_t relation_of(struct expansion *e, model_ref x, model_ref y) {
    double a = 0, b = 0;
    if (x->kind == MODEL_NAN || y->kind == MODEL_NAN)
        return RELATION_UNORDERED;
    if (x == y || (model_is_double(x, &a) && model_is_double(y, &b) && a == b))
        return RELATION_EQUAL;
    int sign = x->kind == MODEL_INFINITE   ? model_sign(x)
               : y->kind == MODEL_INFINITE ? -model_sign(y)
                                           : model_sign(model_difference(e, x, y));
    return sign < 0 ? RELATION_LESS : sign > 0 ? RELATION_GREATER : 0;
}

// A bit for each enum real_class that it may have.
static uint32_t classes_of(model_ref x) {
    switch (x->kind) {
    case MODEL_NAN: return 1 << REAL_NAN;
    case MODEL_INFINITE: return 1 << REAL_INFINITE;
    case MODEL_ZERO: return 1 << REAL_ZERO;
    default: return 1 << REAL_FINITE | (model_sign(x) ? 0 : 1 << REAL_ZERO);
    }
}

static model_ref truth_of(struct expansion *e, uint32_t possible, uint32_t true_for) {
    bool may_be_true = possible & true_for, may_be_false = possible & ~true_for;
    return may_be_true != may_be_false ? model_of_double(e, may_be_true) : model_unknown();
}

static bool has_sign_bit_set(model_ref x) {
    return x->kind == MODEL_ZERO ? x->negative : model_sign(x) < 0;
}

static model_ref extreme_of(struct expansion *e, model_ref x, model_ref y, bool least) {
    uint32_t relation = relation_of(e, x, y);
    if (relation == RELATION_UNORDERED)
        return x->kind == MODEL_NAN ? y : x;
    if (relation == RELATION_EQUAL)
        return has_sign_bit_set(x) == least ? x : y;
    return !relation ? model_unknown() : (relation == RELATION_LESS) == least ? x : y;
}

// A NaN's sign is not kept.
static model_ref with_sign(struct expansion *e, model_ref x, model_ref from) {
    if (x->kind == MODEL_NAN)
        return x;
    if ((!model_sign(x) && x->kind != MODEL_ZERO) || (!model_sign(from) && from->kind != MODEL_ZERO))
        return model_unknown();
    return has_sign_bit_set(x) == has_sign_bit_set(from) ? x : model_negated(e, x);
}

static double stepped(const struct formula_step *step, double x) {
    static const struct encoding f64 = {KIND_FLOAT, 64, 52};
    switch (step->kind) {
    case STEP_CEIL: return ceil(x);
    case STEP_FLOOR: return floor(x);
    case STEP_RINT: return rint(x);
    case STEP_ROUND: return round(x);
    case STEP_CONVERT:
        return real_value(
            real_decode(step->format->encoding,
                        real_round(step->format->encoding, real_decode(f64, f64_bits(x)), ROUND_EVEN)));
    default: return trunc(x);
    }
}

// These never fall, so a value that both ends give holds between them. Only a conversion can overflow to NaN,
// and it does so at both ends of the line, which the test of the sign tells apart.
static model_ref staircase(struct expansion *e, const struct formula_step *step, model_ref x) {
    if (step->kind == STEP_CONVERT &&
        (step->format->encoding.kind != KIND_FLOAT || !has_sign_bit(step->format->encoding)))
        return model_unknown();
    struct span_of_values s = model_span(x);
    double low = stepped(step, s.low), high = stepped(step, s.high);

    bool one_value = f64_bits(low) == f64_bits(high) && !signbit(s.low) == !signbit(s.high);
    // An end at zero may stand for something just beside it, which floor and ceil tell from zero.
    bool touches_zero = x->kind >= MODEL_NUMBER && (s.low == 0 || s.high == 0);
    if (touches_zero && (!model_sign(x) || step->kind == STEP_FLOOR || step->kind == STEP_CEIL))
        return model_unknown();
    return one_value ? model_of_double(e, low) : model_unknown();
}

static model_ref remainder_of(struct expansion *e, model_ref x, model_ref y) {
    model_ref quotient = staircase(e, &(struct formula_step){STEP_TRUNC}, model_quotient(e, x, y)),
              rest = model_difference(e, x, model_product(e, quotient, y));
    return rest->kind >= MODEL_NUMBER ? rest : model_unknown();
}

// MPFR knows every function's special cases, and which of its results are exact.
static model_ref by_mpfr(struct expansion *e, enum step_kind kind, const double operands[2]) {
    const struct operation *op = operation_find(step_name(kind));
    if (!op || (!op->unary && !op->binary))
        return model_unknown();
    MPFR_DECL_INIT(a, 53);
    MPFR_DECL_INIT(b, 53);
    MPFR_DECL_INIT(result, 53);
    mpfr_set_d(a, operands[0], MPFR_RNDN);
    mpfr_set_d(b, operands[1], MPFR_RNDN);
    bool inexact = op->unary ? op->unary(result, a, MPFR_RNDN) : op->binary(result, a, b, MPFR_RNDN);
    double value = mpfr_get_d(result, MPFR_RNDN);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    return !inexact && (isnan(value) || !mpfr_cmp_d(result, value)) ? model_of_double(e, value)
                                                                    : model_unknown();
}

static model_ref function_of(struct expansion *e, enum step_kind kind, model_ref x, model_ref y) {
    double values[2] = {0};
    if (model_is_double(x, &values[0]) && (!y || model_is_double(y, &values[1]))) {
        model_ref exact = by_mpfr(e, kind, values);
        if (exact->kind != MODEL_UNKNOWN)
            return exact;
    }
    if (x->kind < MODEL_NUMBER || (y && y->kind < MODEL_NUMBER))
        return model_unknown();
    return kind == STEP_FMOD && y ? remainder_of(e, x, y) : model_of_function(e, kind, x, y);
}

static model_ref combine_two(struct expansion *e, const struct formula_step *step, model_ref x, model_ref y) {
    switch (step->kind) {
    case STEP_COMPARE: return truth_of(e, relation_of(e, x, y), step->true_for);
    case STEP_ADD: return model_sum(e, x, y);
    case STEP_SUB: return model_difference(e, x, y);
    case STEP_MUL: return model_product(e, x, y);
    case STEP_DIV: return model_quotient(e, x, y);
    case STEP_MIN:
    case STEP_MAX: return extreme_of(e, x, y, step->kind == STEP_MIN);
    case STEP_COPYSIGN: return with_sign(e, x, y);
    default: return function_of(e, step->kind, x, y);
    }
}

static model_ref change_one(struct expansion *e, const struct formula_step *step, model_ref x) {
    switch (step->kind) {
    case STEP_CLASSIFY: return truth_of(e, classes_of(x), step->true_for);
    case STEP_NEG: return model_negated(e, x);
    case STEP_ABS: return with_sign(e, x, model_of_double(e, 0));
    case STEP_CONVERT:
    case STEP_TRUNC:
    case STEP_CEIL:
    case STEP_FLOOR:
    case STEP_RINT:
    case STEP_ROUND: return staircase(e, step, x);
    default: return function_of(e, step->kind, x, NULL);
    }
}

static model_ref leaf_of(const struct walk_of_steps *w, const struct formula_step *step) {
    switch (step->kind) {
    case STEP_VARIABLE: return w->variable;
    case STEP_NUMBER: return model_of_line(w->e, step->number, NULL);
    case STEP_PI: return model_of_constant(w->e, arb.arb_const_pi);
    default: return model_of_double(w->e, step->kind == STEP_INFINITY ? INFINITY : NAN);
    }
}

static model_ref model_of_step(struct walk_of_steps *w, uint32_t number);

// Only the branch that is taken is expanded.
static model_ref expand_step(struct walk_of_steps *w, const struct formula_step *step) {
    if (!step->operand_count)
        return leaf_of(w, step);
    model_ref x = model_of_step(w, step->operands[0]);
    if (x->kind == MODEL_UNKNOWN)
        return x;
    if (step->kind == STEP_SELECT) {
        uint32_t classes = classes_of(x);
        return classes & (classes - 1) ? model_unknown()
                                       : model_of_step(w, step->operands[x->kind == MODEL_ZERO ? 2 : 1]);
    }
    if (step->operand_count == 1)
        return change_one(w->e, step, x);
    model_ref y = model_of_step(w, step->operands[1]);
    return y->kind == MODEL_UNKNOWN ? y : combine_two(w->e, step, x, y);
}

static model_ref model_of_step(struct walk_of_steps *w, uint32_t number) {
    if (!w->models[number])
        w->models[number] = expand_step(w, &w->formula->steps[number]);
    return w->models[number];
}

model_ref expand_formula(struct expansion *e, const struct formula *formula, model_ref variable) {
    struct walk_of_steps w = {e, formula, variable};
    return model_of_step(&w, formula->step_count - 1);
}
