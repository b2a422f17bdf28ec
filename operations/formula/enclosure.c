#include "operations/formula/enclosure.h"
#include "operations/formula/elementary.h"
#include "operations/formula/piecewise.h"
#include "operations/formula/rational.h"
#include "operations/relation.h"

enum { FIRST_PRECISION = 96 };

// A step is evaluated when it is first needed, so that a branch not taken costs nothing.
struct evaluation {
    const struct formula_step *steps;
    const struct formula_input *input;
    Value *values;
};

static Value value_of_step(const struct evaluation *e, uint32_t step);

static Value operand(const struct evaluation *e, const struct formula_step *step, uint32_t i) {
    return value_of_step(e, step->operands[i]);
}

static Value variable(const struct formula_input *input, uint32_t i) {
    Value low = value_of_real(input->variables[i]);
    return input->ranges >> i & 1 ? value_either(low, value_of_real(input->highest[i])) : low;
}

static Value sum(const struct evaluation *e, const struct formula_step *step) {
    Value x = operand(e, step, 0), y = operand(e, step, 1);
    if (step->kind == STEP_SUB && x == y && value_is_finite(x))
        return value_special(VALUE_ZERO, e->input->rounds_down ? -1 : 1);
    y = step->kind == STEP_SUB ? value_neg(y) : y;
    Value total = value_add(x, y);
    return total->class == VALUE_ZERO && e->input->rounds_down && x->sign != y->sign ? value_neg(total)
                                                                                     : total;
}

static Value select_branch(const struct evaluation *e, const struct formula_step *step) {
    uint32_t classes = value_classes(operand(e, step, 0)), zero = 1 << REAL_ZERO;
    if (classes & zero && classes != zero)
        return value_either(operand(e, step, 1), operand(e, step, 2));
    return operand(e, step, classes == zero ? 2 : 1);
}

// A term that dwarfs the rest of its sum leaves that sum no anchor, and then exp(a) / (1 + exp(a)) could not
// be told from 1. So a quotient or a logarithm of such a sum first divides the term out, this many steps
// deep.
enum { DEEPEST_TERM = 4 };

static bool is_sum(const struct formula_step *step) {
    return step->kind == STEP_ADD || step->kind == STEP_SUB;
}

// The step itself, unless it is a sum with such a term.
static uint32_t leading_term(const struct evaluation *e, uint32_t i, int depth) {
    const struct formula_step *step = &e->steps[i];
    for (uint32_t k = 0; depth && is_sum(step) && k < 2; k++)
        if (value_is_below(value_div(operand(e, step, !k), operand(e, step, k)), -2))
            return leading_term(e, step->operands[k], depth - 1);
    return i;
}

static bool has_term(const struct evaluation *e, uint32_t i, uint32_t term, int depth) {
    const struct formula_step *step = &e->steps[i];
    return i == term || (depth && (is_sum(step) || step->kind == STEP_MUL) &&
                         (has_term(e, step->operands[0], term, depth - 1) ||
                          has_term(e, step->operands[1], term, depth - 1)));
}

static Value over_term(const struct evaluation *e, uint32_t i, uint32_t term, int depth) {
    const struct formula_step *step = &e->steps[i];
    if (i == term)
        return value_of_fraction(1, 1);
    if (!has_term(e, i, term, depth))
        return value_div(value_of_step(e, i), value_of_step(e, term));
    if (is_sum(step))
        return (step->kind == STEP_ADD ? value_add
                                       : value_sub)(over_term(e, step->operands[0], term, depth - 1),
                                                    over_term(e, step->operands[1], term, depth - 1));
    bool second = !has_term(e, step->operands[0], term, depth - 1);
    return value_mul(over_term(e, step->operands[second], term, depth - 1), operand(e, step, !second));
}

static bool lacks_anchor(Value x) {
    return x->sign && (x->class == VALUE_UNBOUNDED || (x->class == VALUE_NUMBER && !mpq_sgn(x->anchor)));
}

static Value quotient(const struct evaluation *e, const struct formula_step *step) {
    Value x = operand(e, step, 0), y = operand(e, step, 1);
    if (!lacks_anchor(x) || !lacks_anchor(y))
        return value_div(x, y);
    uint32_t term = leading_term(e, step->operands[1], DEEPEST_TERM);
    if (!has_term(e, step->operands[0], term, DEEPEST_TERM))
        return value_div(x, y);
    return value_div(over_term(e, step->operands[0], term, DEEPEST_TERM),
                     over_term(e, step->operands[1], term, DEEPEST_TERM));
}

// The logarithm of a step, or of 1 more: log(e^x + y) = x + log(1 + y / e^x).
static Value logarithm(const struct evaluation *e, uint32_t i, bool plus_one) {
    const struct formula_step *step = &e->steps[i];
    Value x = value_of_step(e, i), one = value_of_fraction(1, 1);
    bool far =
        lacks_anchor(x) && x->sign > 0 && (value_is_above(x, 4) || (!plus_one && value_is_below(x, -4)));
    if (far && !plus_one && step->kind == STEP_DIV &&
        value_relations(operand(e, step, 0), one) == RELATION_EQUAL)
        return value_neg(logarithm(e, step->operands[1], false));
    uint32_t term = far ? leading_term(e, i, DEEPEST_TERM) : i;
    if (!far || e->steps[term].kind != STEP_EXP)
        return (plus_one ? value_log1p : value_log)(x);
    Value rest = over_term(e, i, term, DEEPEST_TERM);
    return value_add(operand(e, &e->steps[term], 0),
                     value_log(plus_one ? value_add(rest, value_div(one, value_of_step(e, term))) : rest));
}

// The exact number that a step is pi times, or else NULL.
static Value multiple_of_pi(const struct evaluation *e, uint32_t i) {
    const struct formula_step *step = &e->steps[i];
    if (step->kind == STEP_PI || step->kind == STEP_NEG) {
        Value inner = step->kind == STEP_PI ? value_of_fraction(-1, 1) : multiple_of_pi(e, step->operands[0]);
        return inner ? value_neg(inner) : NULL;
    }
    if (step->kind != STEP_MUL && step->kind != STEP_DIV)
        return NULL;
    uint32_t exact = step->kind == STEP_DIV || value_is_exact(operand(e, step, 1));
    Value factor = operand(e, step, exact);
    Value inner = value_is_exact(factor) ? multiple_of_pi(e, step->operands[!exact]) : NULL;
    Value product = inner ? (step->kind == STEP_MUL ? value_mul : value_div)(inner, factor) : NULL;
    return product && value_is_exact(product) ? product : NULL;
}

// At multiples of pi / 2 the zeros and infinities have the signs of IEEE 754's sinPi, cosPi and tanPi.
static Value circular(const struct evaluation *e, const struct formula_step *step) {
    Value multiple = multiple_of_pi(e, step->operands[0]);
    Value quarters = multiple ? value_mul(multiple, value_of_fraction(2, 1)) : NULL;
    if (!quarters || !value_is_exact(quarters) || !rational_is_integer(quarters->anchor))
        return (step->kind == STEP_SIN   ? value_sin
                : step->kind == STEP_COS ? value_cos
                                         : value_tan)(operand(e, step, 0));
    long quarter = (long)mpz_fdiv_ui(mpq_numref(quarters->anchor), 4);
    Value sine = quarter % 2 ? value_of_fraction(2 - quarter, 1) : value_special(VALUE_ZERO, multiple->sign),
          cosine = value_of_fraction(quarter % 2 ? 0 : 1 - quarter, 1);
    return step->kind == STEP_SIN ? sine : step->kind == STEP_COS ? cosine : value_div(sine, cosine);
}

// clang-format off
static unary_function *const unary_functions[STEP_KIND_COUNT] = {
    [STEP_NEG] = value_neg, [STEP_ABS] = value_abs, [STEP_SQRT] = value_sqrt, [STEP_CBRT] = value_cbrt,
    [STEP_EXP] = value_exp, [STEP_EXP2] = value_exp2, [STEP_EXP10] = value_exp10, [STEP_EXPM1] = value_expm1,
    [STEP_LOG2] = value_log2, [STEP_LOG10] = value_log10, [STEP_ASIN] = value_asin,
    [STEP_ACOS] = value_acos, [STEP_ATAN] = value_atan, [STEP_SINH] = value_sinh, [STEP_COSH] = value_cosh,
    [STEP_TANH] = value_tanh, [STEP_ASINH] = value_asinh, [STEP_ACOSH] = value_acosh,
    [STEP_ATANH] = value_atanh, [STEP_ERF] = value_erf, [STEP_ERFC] = value_erfc, [STEP_ERFINV] = value_erfinv,
    [STEP_TGAMMA] = value_tgamma, [STEP_LGAMMA] = value_lgamma};
static binary_function *const binary_functions[STEP_KIND_COUNT] = {
    [STEP_MUL] = value_mul, [STEP_COPYSIGN] = value_copysign, [STEP_FMOD] = value_fmod, [STEP_POW] = value_pow,
    [STEP_HYPOT] = value_hypot, [STEP_ATAN2] = value_atan2};
// clang-format on

static Value evaluate(const struct evaluation *e, const struct formula_step *step) {
    switch (step->kind) {
    case STEP_VARIABLE: return variable(e->input, step->variable);
    case STEP_NUMBER: return value_of_rational(step->number);
    case STEP_INFINITY: return value_special(VALUE_INFINITE, 1);
    case STEP_NAN: return value_special(VALUE_NAN, 1);
    case STEP_PI: return value_pi();
    case STEP_COMPARE:
        return value_truth(value_relations(operand(e, step, 0), operand(e, step, 1)), step->true_for);
    case STEP_CLASSIFY: return value_truth(value_classes(operand(e, step, 0)), step->true_for);
    case STEP_SELECT: return select_branch(e, step);
    case STEP_CONVERT: return value_convert(operand(e, step, 0), step->format);
    case STEP_ADD:
    case STEP_SUB: return sum(e, step);
    case STEP_DIV: return quotient(e, step);
    case STEP_MIN:
    case STEP_MAX:
        return value_extreme(operand(e, step, 0), operand(e, step, 1), step->kind == STEP_MAX,
                             e->input->zeros_reversed);
    case STEP_TRUNC: return value_to_integer(operand(e, step, 0), mpfr_rint_trunc);
    case STEP_CEIL: return value_to_integer(operand(e, step, 0), mpfr_rint_ceil);
    case STEP_FLOOR: return value_to_integer(operand(e, step, 0), mpfr_rint_floor);
    case STEP_RINT: return value_to_integer(operand(e, step, 0), mpfr_rint_roundeven);
    case STEP_ROUND: return value_to_integer(operand(e, step, 0), mpfr_rint_round);
    case STEP_LOG:
    case STEP_LOG1P: return logarithm(e, step->operands[0], step->kind == STEP_LOG1P);
    case STEP_SIN:
    case STEP_COS:
    case STEP_TAN: return circular(e, step);
    default:
        return step->operand_count == 1
                   ? unary_functions[step->kind](operand(e, step, 0))
                   : binary_functions[step->kind](operand(e, step, 0), operand(e, step, 1));
    }
}

static Value value_of_step(const struct evaluation *e, uint32_t step) {
    if (!e->values[step])
        e->values[step] = evaluate(e, &e->steps[step]);
    return e->values[step];
}

bool enclosure_is_tight(const struct enclosure *enclosure) {
    MPFR_DECL_INIT(above, ENCLOSURE_BITS);
    mpfr_set(above, enclosure->low, MPFR_RNDN);
    mpfr_nextabove(above);
    mpfr_nextabove(above);
    return !mpfr_less_p(above, enclosure->high);
}

static long exponent_of(Value x) {
    arf_ptr size = arb_midref(new_ball());
    arb.arf_set_mag(size, value_most(x));
    return arb.arf_abs_bound_lt_2exp_si(size);
}

// Whether it leaves open more than the sign of a result that f32 would round to zero.
static bool is_wide(const struct enclosure *e) {
    return mpfr_cmp_si_2exp(e->low, -1, -160) < 0 || mpfr_cmp_si_2exp(e->high, 1, -160) > 0;
}

// A tie that is only an identity never resolves, so the cap is what an input's sizes can call for. Telling
// tanh(x) from x takes twice as many bits as x has zeros after the point, and the second precision gives
// three times. An enclosure that is still loose has lost bits to cancellation. It gets eight times, or twice
// as many as its largest step has before the point.
static uint32_t next_precision(const struct formula *formula, const struct evaluation *e,
                               const struct enclosure *enclosure, long bits) {
    long zeros = 0, digits = 0, number_bits = 0;
    for (uint32_t i = 0; i < formula->step_count; i++) {
        const struct formula_step *step = &formula->steps[i];
        if (step->kind == STEP_VARIABLE && e->input->variables[step->variable].class == REAL_FINITE) {
            zeros = MAX(zeros, -e->input->variables[step->variable].exponent);
            digits = MAX(digits, e->input->variables[step->variable].exponent);
        }
        if (step->kind == STEP_NUMBER)
            number_bits = MAX(number_bits, (long)rational_bits(step->number));
    }
    long second = MIN(192 + 3 * (zeros + digits + number_bits), FORMULA_MOST_PRECISION);
    if (bits < second || enclosure_is_tight(enclosure))
        return bits < second ? (uint32_t)second : 0;
    for (uint32_t i = 0; i < formula->step_count; i++)
        if (e->values[i] && value_is_below(e->values[i], FORMULA_MOST_PRECISION / 4))
            digits = MAX(digits, exponent_of(e->values[i]));
    long third = MIN(MAX(8 * (zeros + number_bits), 2 * digits) + (is_wide(enclosure) ? 512 : 128),
                     FORMULA_MOST_PRECISION);
    return bits + 64 < third ? (uint32_t)third : 0;
}

void formula_enclose(const struct formula *formula, const struct formula_input *input, uint32_t bits,
                     struct enclosure *enclosure) {
    bits = bits ? bits : FIRST_PRECISION;
    values_begin(bits);
    struct evaluation e = {formula->steps, input, g_newa(Value, formula->step_count)};
    memset((void *)e.values, 0, formula->step_count * sizeof(Value));
    Value result = value_of_step(&e, formula->step_count - 1);
    mpfr_custom_init_set(enclosure->low, MPFR_ZERO_KIND, 0, ENCLOSURE_BITS, enclosure->limbs[0]);
    mpfr_custom_init_set(enclosure->high, MPFR_ZERO_KIND, 0, ENCLOSURE_BITS, enclosure->limbs[1]);
    value_ends(result, enclosure->low, enclosure->high);
    enclosure->unknown = result->class == VALUE_UNKNOWN;
    bool settled = mpfr_nan_p(enclosure->low) || mpfr_equal_p(enclosure->low, enclosure->high);
    enclosure->next_bits = settled ? 0 : next_precision(formula, &e, enclosure, bits);
}
