#include "operations/formula/enclosure.h"
#include "operations/formula/elementary.h"
#include "operations/formula/piecewise.h"
#include "operations/formula/rational.h"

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

// The next three rewrite what people often type, where the literal order would lose the anchor.

// x / (x + y) is 1 / (1 + y / x), as in exp(a) / (1 + exp(a)).
static Value quotient(const struct evaluation *e, const struct formula_step *step) {
    const struct formula_step *divisor = &e->steps[step->operands[1]];
    Value x = operand(e, step, 0), one = value_of_fraction(1, 1);
    if (!value_is_finite(x) || x->class == VALUE_ZERO || !x->sign)
        return value_div(x, operand(e, step, 1));
    for (uint32_t i = 0; divisor->kind == STEP_ADD && i < 2; i++)
        if (divisor->operands[i] == step->operands[0]) {
            Value ratio = value_div(operand(e, divisor, !i), x);
            if (value_is_below(ratio, -2))
                return value_div(one, value_add(one, ratio));
        }
    return step->operands[0] == step->operands[1] ? one : value_div(x, operand(e, step, 1));
}

// log(e^x + y) is x + log1p(y / e^x). NULL unless the step is such a power, and large.
static Value log_of_sum(const struct evaluation *e, uint32_t power, Value y) {
    if (e->steps[power].kind != STEP_EXP)
        return NULL;
    Value x = operand(e, &e->steps[power], 0);
    if (!value_is_finite(x) || !value_is_above(x, 2))
        return NULL;
    Value ratio = value_div(y, value_of_step(e, power));
    return value_is_below(ratio, -2) ? value_add(x, value_log1p(ratio)) : NULL;
}

static Value logarithm(const struct evaluation *e, const struct formula_step *step) {
    const struct formula_step *inner = &e->steps[step->operands[0]];
    Value result = log_of_sum(e, step->operands[0], value_of_fraction(step->kind == STEP_LOG1P, 1));
    for (uint32_t i = 0; step->kind == STEP_LOG && inner->kind == STEP_ADD && i < 2 && !result; i++)
        result = log_of_sum(e, inner->operands[i], operand(e, inner, !i));
    return result ? result : (step->kind == STEP_LOG ? value_log : value_log1p)(operand(e, step, 0));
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

// At multiples of pi / 2 the zeros have the signs of IEEE 754's sinPi and cosPi.
static Value sine_or_cosine(const struct evaluation *e, const struct formula_step *step) {
    unary_function *f = step->kind == STEP_SIN ? value_sin : value_cos;
    Value multiple = multiple_of_pi(e, step->operands[0]);
    Value quarters = multiple ? value_mul(multiple, value_of_fraction(2, 1)) : NULL;
    if (!quarters || !value_is_exact(quarters) || !rational_is_integer(quarters->anchor))
        return f(operand(e, step, 0));
    unsigned long quarter = (mpz_fdiv_ui(mpq_numref(quarters->anchor), 4) + (step->kind == STEP_COS)) % 4;
    if (quarter % 2)
        return value_of_fraction(quarter == 1 ? 1 : -1, 1);
    return value_special(VALUE_ZERO, step->kind == STEP_SIN ? multiple->sign : 1);
}

// clang-format off
static unary_function *const unary_functions[STEP_KIND_COUNT] = {
    [STEP_NEG] = value_neg, [STEP_ABS] = value_abs, [STEP_SQRT] = value_sqrt, [STEP_CBRT] = value_cbrt,
    [STEP_EXP] = value_exp, [STEP_EXP2] = value_exp2, [STEP_EXP10] = value_exp10, [STEP_EXPM1] = value_expm1,
    [STEP_LOG2] = value_log2, [STEP_LOG10] = value_log10, [STEP_TAN] = value_tan, [STEP_ASIN] = value_asin,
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
    case STEP_LOG1P: return logarithm(e, step);
    case STEP_SIN:
    case STEP_COS: return sine_or_cosine(e, step);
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
    struct evaluation e = {formula->steps, input, g_newa0(Value, formula->step_count)};
    Value result = value_of_step(&e, formula->step_count - 1);
    mpfr_custom_init_set(enclosure->low, MPFR_ZERO_KIND, 0, ENCLOSURE_BITS, enclosure->limbs[0]);
    mpfr_custom_init_set(enclosure->high, MPFR_ZERO_KIND, 0, ENCLOSURE_BITS, enclosure->limbs[1]);
    value_ends(result, enclosure->low, enclosure->high);
    enclosure->unknown = result->class == VALUE_UNKNOWN;
    bool settled = mpfr_nan_p(enclosure->low) || mpfr_equal_p(enclosure->low, enclosure->high);
    enclosure->next_bits = settled ? 0 : next_precision(formula, &e, enclosure, bits);
}
