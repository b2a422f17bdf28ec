// The first way follows the formula step by step. The second keeps what overflows or underflows binary64 as
// factor * e^exponent, and takes a sum apart where it is an angle.
#include "checks/interval/compile.h"
#include "checks/interval/constants.h"
#include "checks/interval/ends.h"
#include "formats/real.h"
#include <math.h>

enum way { FIRST_WAY, SECOND_WAY };
enum { NONE = -1, MOST_MULTIPLIED = 8 };

// The exponent is exact and finite, so the factor has the value's sign, and is zero, infinite or NaN when the
// value is.
struct scaled {
    int factor, exponent; // the exponent may be NONE
};

struct compiler {
    const struct formula *formula;
    bool rounds_down;
    GArray *instructions;
    struct {
        int input, value[2];
        struct scaled scaled;
        bool has_scale;
    } steps[FORMULA_MOST_STEPS];
};

// An instruction that is there already is not added again.
static int emit(struct compiler *c, struct instruction instruction) {
    for (guint i = 0; i < c->instructions->len; i++)
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the two zeros differ, and a NaN is itself.
        if (!memcmp(&g_array_index(c->instructions, struct instruction, i), &instruction, sizeof instruction))
            return (int)i;
    if (instruction.kind == STEP_SIN || instruction.kind == STEP_COS || instruction.kind == STEP_TAN ||
        instruction.kind == STEP_TGAMMA || instruction.kind == STEP_LGAMMA)
        need_turns();
    if (instruction.kind == STEP_ERF || instruction.kind == STEP_ERFC || instruction.kind == STEP_ERFINV)
        need_erfc_series();
    g_array_append_val(c->instructions, instruction);
    return (int)c->instructions->len - 1;
}

static int constant(struct compiler *c, struct ends ends) {
    return emit(c, (struct instruction){STEP_NUMBER, .low = ends.low, .high = ends.high});
}

static int number(struct compiler *c, double x) {
    return constant(c, (struct ends){x, x});
}

static int unary(struct compiler *c, uint32_t kind, int x) {
    return emit(c, (struct instruction){kind, 1, {(uint32_t)x}});
}

// A sum of zero is +0, whatever the rounding mode.
static int binary(struct compiler *c, uint32_t kind, int x, int y) {
    return emit(c, (struct instruction){kind, 2, {(uint32_t)x, (uint32_t)y}});
}

static int ternary(struct compiler *c, uint32_t kind, int x, int y, int z) {
    return emit(c, (struct instruction){kind, 3, {(uint32_t)x, (uint32_t)y, (uint32_t)z}});
}

// A sum or difference of the formula's own.
static int sum(struct compiler *c, uint32_t kind, int x, int y) {
    return emit(c, (struct instruction){kind, 2, {(uint32_t)x, (uint32_t)y}, c->rounds_down});
}

static double rounded(struct encoding e, struct real x) {
    return ends_of_code(e, real_round(e, x, ROUND_EVEN)).low;
}

static int to_integer(struct compiler *c, struct encoding e, int x) {
    bool has_sign = e.kind == KIND_SIGNED;
    int whole = binary(c, STEP_ADD, unary(c, STEP_RINT, x), number(c, 0));
    whole = binary(c, STEP_MAX, whole, constant(c, ends_of_code(e, has_sign ? sign_bit(e) : 0)));
    whole = binary(c, STEP_MIN, whole, constant(c, ends_of_code(e, all_bits(e) >> has_sign)));
    int is_nan = emit(c, (struct instruction){STEP_CLASSIFY, 1, {(uint32_t)x}, 1 << REAL_NAN});
    return ternary(c, STEP_SELECT, is_nan, number(c, 0), whole);
}

static int convert(struct compiler *c, struct encoding e, int x) {
    const struct real minus_one = {HALF_ULP, 0, REAL_FINITE, true}, huge = {HALF_ULP, 2000, REAL_FINITE};
    if (e.kind != KIND_FLOAT)
        return to_integer(c, e, x);
    if (e.width == 64)
        return unary(c, KERNEL_TO_BINARY64, x);
    struct float_grid grid = {ldexp(1, least_exponent(e)),
                              ldexp(1, -kept_fraction(e)),
                              ends_of_code(e, largest_code(e)).low,
                              rounded(e, huge),
                              rounded(e, (struct real){.class = REAL_INFINITE}),
                              rounded(e, (struct real){.class = REAL_NAN}),
                              rounded(e, (struct real){.class = REAL_ZERO, .negative = true})};
    // The reference alone rounds to a format with no sign, no fraction or a range near binary64's own.
    if (!(rounded(e, minus_one) < 0 && kept_fraction(e) > 0 && grid.largest < 0x1p800))
        return constant(c, (struct ends){-INFINITY, INFINITY});
    return emit(c, (struct instruction){STEP_CONVERT, 1, {(uint32_t)x}, .grid = grid});
}

// A power with a small whole exponent is a product, and so keeps its exactness. 0 for any other step.
static int small_exponent(const struct compiler *c, const struct formula_step *step) {
    const struct formula_step *y = &c->formula->steps[step->operands[1]];
    if (step->kind != STEP_POW || y->kind != STEP_NUMBER || mpz_cmp_ui(mpq_denref(y->number), 1) != 0 ||
        mpz_cmpabs_ui(mpq_numref(y->number), MOST_MULTIPLIED) > 0)
        return 0;
    return (int)mpz_get_si(mpq_numref(y->number));
}

static int whole_power(struct compiler *c, int x, int exponent) {
    int product = x;
    for (int i = 1; i < abs(exponent); i++)
        product = binary(c, STEP_MUL, product, x);
    return exponent < 0 ? binary(c, STEP_DIV, number(c, 1), product) : product;
}

// A step of its own, so that it is taken once for all the pairs that share a base.
static int log_of_size(struct compiler *c, int x) {
    return unary(c, STEP_LOG, unary(c, STEP_ABS, x));
}

static int value_of(struct compiler *c, uint32_t index, enum way way);

static int follow_step(struct compiler *c, const struct formula_step *step, enum way way) {
    struct instruction same = {step->kind, step->operand_count, .detail = step->true_for};
    int x[3] = {0};
    for (uint32_t i = 0; i < step->operand_count; i++)
        same.operands[i] = (uint32_t)(x[i] = value_of(c, step->operands[i], way));
    switch (step->kind) {
    case STEP_NUMBER: return constant(c, ends_of_rational(step->number));
    case STEP_INFINITY: return number(c, INFINITY);
    case STEP_NAN: return number(c, NAN);
    case STEP_PI: return constant(c, (struct ends){0x1.921fb54442d18p+1, 0x1.921fb54442d19p+1});
    case STEP_CONVERT: return convert(c, step->format->encoding, x[0]);
    case STEP_ADD:
    case STEP_SUB: return sum(c, step->kind, x[0], x[1]);
    case STEP_POW:
        return small_exponent(c, step) ? whole_power(c, x[0], small_exponent(c, step))
                                       : ternary(c, STEP_POW, x[0], x[1], log_of_size(c, x[0]));
    default: return emit(c, same);
    }
}

static bool is_exponential(const struct compiler *c, const struct formula_step *step) {
    return step->kind == STEP_EXP || step->kind == STEP_EXP2 || step->kind == STEP_EXP10 ||
           (step->kind == STEP_POW && !small_exponent(c, step));
}

static bool has_scaled_operand(const struct compiler *c, const struct formula_step *step) {
    for (uint32_t i = step->kind == STEP_SELECT; i < step->operand_count; i++)
        if (c->steps[step->operands[i]].has_scale)
            return true;
    return false;
}

static bool passes_scale_on(const struct compiler *c, const struct formula_step *step) {
    switch (step->kind) {
    case STEP_NEG:
    case STEP_ABS:
    case STEP_ADD:
    case STEP_SUB:
    case STEP_MUL:
    case STEP_DIV:
    case STEP_SQRT:
    case STEP_SELECT: return has_scaled_operand(c, step);
    default: return false;
    }
}

static int exponent_or_zero(struct compiler *c, struct scaled x) {
    return x.exponent == NONE ? number(c, 0) : x.exponent;
}

// The factor that x has beside another exponent.
static int factor_at(struct compiler *c, struct scaled x, int exponent) {
    int shift = binary(c, STEP_SUB, exponent_or_zero(c, x), exponent);
    return binary(c, STEP_MUL, x.factor, unary(c, STEP_EXP, shift));
}

// From an exponent that may be inexact or infinite.
static struct scaled rescaled(struct compiler *c, int factor, int exponent) {
    int scale = unary(c, KERNEL_SCALE, exponent);
    return (struct scaled){factor_at(c, (struct scaled){factor, exponent}, scale), scale};
}

static struct scaled scaled_exponential(struct compiler *c, const struct formula_step *step) {
    int x = value_of(c, step->operands[0], SECOND_WAY);
    if (step->kind == STEP_POW) {
        int y = value_of(c, step->operands[1], SECOND_WAY),
            exponent = binary(c, KERNEL_POWER_EXPONENT, y, log_of_size(c, x));
        return rescaled(c, binary(c, KERNEL_POWER_SIGN, x, y), exponent);
    }
    if (step->kind != STEP_EXP)
        x = binary(c, STEP_MUL, x, unary(c, STEP_LOG, number(c, step->kind == STEP_EXP2 ? 2 : 10)));
    return rescaled(c, number(c, 1), x);
}

static struct scaled scaled_sum(struct compiler *c, uint32_t kind, struct scaled x, struct scaled y) {
    int first = exponent_or_zero(c, x), exponent = binary(c, STEP_MAX, first, exponent_or_zero(c, y));
    first = factor_at(c, x, exponent);
    return (struct scaled){sum(c, kind, first, factor_at(c, y, exponent)), exponent};
}

static struct scaled scaled_product(struct compiler *c, uint32_t kind, struct scaled x, struct scaled y) {
    int factor = binary(c, kind, x.factor, y.factor), first = exponent_or_zero(c, x);
    if (y.exponent == NONE)
        return (struct scaled){factor, x.exponent};
    return rescaled(c, factor, binary(c, kind == STEP_MUL ? STEP_ADD : STEP_SUB, first, y.exponent));
}

static struct scaled scaled_of(struct compiler *c, uint32_t index);

static struct scaled scaled_choice(struct compiler *c, const struct formula_step *step) {
    int condition = value_of(c, step->operands[0], SECOND_WAY);
    struct scaled x = scaled_of(c, step->operands[1]), y = scaled_of(c, step->operands[2]);
    int first = exponent_or_zero(c, x),
        exponent = ternary(c, STEP_SELECT, condition, first, exponent_or_zero(c, y));
    // Where the condition is unknown, so is the factor, and any exponent will do.
    exponent = unary(c, KERNEL_SCALE, exponent);
    first = factor_at(c, x, exponent);
    return (struct scaled){ternary(c, STEP_SELECT, condition, first, factor_at(c, y, exponent)), exponent};
}

static struct scaled scale_step(struct compiler *c, const struct formula_step *step) {
    if (is_exponential(c, step))
        return scaled_exponential(c, step);
    if (step->kind == STEP_SELECT)
        return scaled_choice(c, step);
    struct scaled x = scaled_of(c, step->operands[0]);
    switch (step->kind) {
    case STEP_ADD:
    case STEP_SUB: return scaled_sum(c, step->kind, x, scaled_of(c, step->operands[1]));
    case STEP_MUL:
    case STEP_DIV: return scaled_product(c, step->kind, x, scaled_of(c, step->operands[1]));
    case STEP_SQRT: x.exponent = binary(c, STEP_MUL, x.exponent, number(c, 0.5)); break;
    default: break;
    }
    return (struct scaled){unary(c, step->kind, x.factor), x.exponent};
}

static struct scaled scaled_of(struct compiler *c, uint32_t index) {
    if (!c->steps[index].has_scale)
        return (struct scaled){value_of(c, index, SECOND_WAY), NONE};
    if (c->steps[index].scaled.factor == NONE)
        c->steps[index].scaled = scale_step(c, &c->formula->steps[index]);
    return c->steps[index].scaled;
}

static int scaled_logarithm(struct compiler *c, const struct formula_step *step) {
    struct scaled x = scaled_of(c, step->operands[0]);
    if (step->kind == STEP_LOG1P)
        x = scaled_sum(c, STEP_ADD, x, (struct scaled){number(c, 1), NONE});
    int logarithm = binary(c, STEP_ADD, x.exponent, unary(c, STEP_LOG, x.factor));
    if (step->kind == STEP_LOG2 || step->kind == STEP_LOG10)
        return binary(c, STEP_DIV, logarithm,
                      unary(c, STEP_LOG, number(c, step->kind == STEP_LOG2 ? 2 : 10)));
    // log(1 + x) has lost the bits of a small x, and the sign of a zero.
    return step->kind == STEP_LOG ? logarithm
                                  : binary(c, KERNEL_INTERSECT, follow_step(c, step, SECOND_WAY), logarithm);
}

// The sum of 2^100 and 1 is no binary64 number, but the sine and cosine of each term are known well.
static int of_summed_angle(struct compiler *c, const struct formula_step *step) {
    const struct formula_step *angle = &c->formula->steps[step->operands[0]];
    int x = value_of(c, angle->operands[0], SECOND_WAY), y = value_of(c, angle->operands[1], SECOND_WAY);
    y = angle->kind == STEP_SUB ? unary(c, STEP_NEG, y) : y;
    int sin_x = unary(c, STEP_SIN, x), cos_x = unary(c, STEP_COS, x), sin_y = unary(c, STEP_SIN, y),
        cos_y = unary(c, STEP_COS, y), sine = NONE, cosine = NONE;
    if (step->kind != STEP_COS) {
        sine = binary(c, STEP_MUL, sin_x, cos_y);
        sine = sum(c, STEP_ADD, sine, binary(c, STEP_MUL, cos_x, sin_y));
    }
    if (step->kind != STEP_SIN) {
        cosine = binary(c, STEP_MUL, cos_x, cos_y);
        cosine = binary(c, STEP_SUB, cosine, binary(c, STEP_MUL, sin_x, sin_y));
    }
    int whole = sine == NONE ? cosine : cosine == NONE ? sine : binary(c, STEP_DIV, sine, cosine);
    return binary(c, KERNEL_INTERSECT, follow_step(c, step, SECOND_WAY), whole);
}

static int second_way(struct compiler *c, uint32_t index) {
    const struct formula_step *step = &c->formula->steps[index];
    enum step_kind inner = c->formula->steps[step->operands[0]].kind;
    switch (step->kind) {
    case STEP_LOG:
    case STEP_LOG2:
    case STEP_LOG10:
    case STEP_LOG1P: return has_scaled_operand(c, step) ? scaled_logarithm(c, step) : NONE;
    case STEP_SIN:
    case STEP_COS:
    case STEP_TAN: return inner == STEP_ADD || inner == STEP_SUB ? of_summed_angle(c, step) : NONE;
    case STEP_NEG:
    case STEP_ABS:
    case STEP_SELECT: return NONE;
    default: break;
    }
    if (!passes_scale_on(c, step))
        return NONE;
    struct scaled x = scaled_of(c, index);
    return binary(c, STEP_MUL, x.factor, unary(c, STEP_EXP, x.exponent));
}

static int value_of(struct compiler *c, uint32_t index, enum way way) {
    int *value = &c->steps[index].value[way];
    if (c->steps[index].input != NONE)
        return emit(c, (struct instruction){STEP_VARIABLE, .detail = (uint32_t)c->steps[index].input});
    if (*value == NONE && way == SECOND_WAY)
        *value = second_way(c, index);
    if (*value == NONE)
        *value = follow_step(c, &c->formula->steps[index], way);
    return *value;
}

struct compiled interval_compile(const struct formula *formula, bool rounds_down, const uint32_t *given,
                                 uint32_t given_count) {
    struct compiler c = {formula, rounds_down, g_array_new(false, false, sizeof(struct instruction))};
    for (uint32_t i = 0; i < formula->step_count; i++) {
        const struct formula_step *step = &formula->steps[i];
        c.steps[i].input = step->kind == STEP_VARIABLE ? (int)step->variable : NONE;
        c.steps[i].value[FIRST_WAY] = c.steps[i].value[SECOND_WAY] = c.steps[i].scaled.factor = NONE;
        c.steps[i].has_scale = is_exponential(&c, step) || passes_scale_on(&c, step);
    }
    for (uint32_t i = 0; i < given_count; i++)
        c.steps[given[i]].input = FORMULA_MOST_VARIABLES + (int)i;
    int first = value_of(&c, formula->step_count - 1, FIRST_WAY), result = first;
    // The result is written by an instruction of its own, which is the last so far.
    if (first != (int)c.instructions->len - 1 ||
        !g_array_index(c.instructions, struct instruction, first).operand_count)
        result = unary(&c, KERNEL_COPY, first);
    int second = value_of(&c, formula->step_count - 1, SECOND_WAY);
    if (second != first)
        binary(&c, KERNEL_INTERSECT, result, second);
    else
        g_array_set_size(c.instructions, (guint)result + 1);
    return (struct compiled){c.instructions, (uint32_t)result};
}
