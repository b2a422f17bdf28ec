#include "checks/interval/emit.h"
#include "formats/real.h"
#include <math.h>

enum { MOST_MULTIPLIED = 8 };

int emit(struct emitter *e, struct instruction instruction) {
    for (guint i = 0; i < e->instructions->len; i++)
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the two zeros differ, and a NaN is itself.
        if (!memcmp(&g_array_index(e->instructions, struct instruction, i), &instruction, sizeof instruction))
            return (int)i;
    g_array_append_val(e->instructions, instruction);
    return (int)e->instructions->len - 1;
}

int emit_constant(struct emitter *e, struct ends ends) {
    return emit(e, (struct instruction){STEP_NUMBER, .low = ends.low, .high = ends.high});
}

int emit_number(struct emitter *e, double x) {
    return emit_constant(e, (struct ends){x, x});
}

int emit_unary(struct emitter *e, uint32_t kind, int x) {
    return emit(e, (struct instruction){kind, 1, {(uint32_t)x}});
}

int emit_binary(struct emitter *e, uint32_t kind, int x, int y) {
    return emit(e, (struct instruction){kind, 2, {(uint32_t)x, (uint32_t)y}});
}

int emit_ternary(struct emitter *e, uint32_t kind, int x, int y, int z) {
    return emit(e, (struct instruction){kind, 3, {(uint32_t)x, (uint32_t)y, (uint32_t)z}});
}

int emit_sum(struct emitter *e, uint32_t kind, int x, int y) {
    return emit(e, (struct instruction){kind, 2, {(uint32_t)x, (uint32_t)y}, e->signing & SUMS_ROUND_DOWN});
}

int emit_log_of_size(struct emitter *e, int x) {
    return emit_unary(e, STEP_LOG, emit_unary(e, STEP_ABS, x));
}

static int to_integer(struct emitter *e, struct encoding to, int x) {
    bool has_sign = to.kind == KIND_SIGNED;
    int zero = emit_number(e, 0), least = emit_constant(e, ends_of_code(to, has_sign ? sign_bit(to) : 0)),
        most = emit_constant(e, ends_of_code(to, all_bits(to) >> has_sign));
    int whole = emit_binary(e, STEP_ADD, emit_unary(e, STEP_RINT, x), zero);
    whole = emit_binary(e, STEP_MIN, emit_binary(e, STEP_MAX, whole, least), most);
    int is_nan = emit(e, (struct instruction){STEP_CLASSIFY, 1, {(uint32_t)x}, 1 << REAL_NAN});
    return emit_ternary(e, STEP_SELECT, is_nan, zero, whole);
}

static double rounded(struct encoding to, struct real x) {
    return ends_of_code(to, real_round(to, x, ROUND_EVEN)).low;
}

static int convert(struct emitter *e, struct encoding to, int x) {
    if (to.kind != KIND_FLOAT)
        return to_integer(e, to, x);
    if (to.width == 64)
        return emit_unary(e, KERNEL_TO_BINARY64, x);
    // The reference alone rounds to a format with no sign or no fraction.
    if (!sign_bit(to) || !kept_fraction(to))
        return emit_constant(e, (struct ends){-INFINITY, INFINITY});
    struct float_grid grid = {ldexp(1, least_exponent(to)),
                              ldexp(1, -kept_fraction(to)),
                              ends_of_code(to, largest_code(to)).low,
                              rounded(to, (struct real){HALF_ULP, 1000, REAL_FINITE}),
                              rounded(to, (struct real){.class = REAL_INFINITE}),
                              rounded(to, (struct real){.class = REAL_NAN}),
                              rounded(to, (struct real){.class = REAL_ZERO, .negative = true})};
    return emit(e, (struct instruction){STEP_CONVERT, 1, {(uint32_t)x}, .grid = grid});
}

int small_exponent(const struct formula *formula, const struct formula_step *step) {
    const struct formula_step *y = &formula->steps[step->operands[1]];
    if (step->kind != STEP_POW || y->kind != STEP_NUMBER || mpz_cmp_ui(mpq_denref(y->number), 1) != 0 ||
        mpz_cmpabs_ui(mpq_numref(y->number), MOST_MULTIPLIED) > 0)
        return 0;
    return (int)mpz_get_si(mpq_numref(y->number));
}

// A product keeps its exactness. A logarithm that is an instruction of its own is taken once for all the
// pairs that share a base.
static int power(struct emitter *e, int x, int y, int whole) {
    if (!whole)
        return emit_ternary(e, STEP_POW, x, y, emit_log_of_size(e, x));
    int product = x;
    for (int i = 1; i < abs(whole); i++)
        product = emit_binary(e, STEP_MUL, product, x);
    return whole < 0 ? emit_binary(e, STEP_DIV, emit_number(e, 1), product) : product;
}

// Such as 0.1, which binary64 lacks although it has the numerator and the denominator.
static bool is_short_fraction(const struct formula_step *step) {
    return step->kind == STEP_NUMBER && mpz_popcount(mpq_denref(step->number)) > 1 &&
           mpz_sizeinbase(mpq_numref(step->number), 2) < 32 &&
           mpz_sizeinbase(mpq_denref(step->number), 2) < 32;
}

// 0.1 * 5 is exactly a half, and is found to be so as 1 * 5 / 10.
static int times_fraction(struct emitter *e, int x, mpz_srcptr above, mpz_srcptr below) {
    x = emit_binary(e, STEP_MUL, x, emit_number(e, mpz_get_d(above)));
    return emit_binary(e, STEP_DIV, x, emit_number(e, mpz_get_d(below)));
}

static int product(struct emitter *e, const struct formula_step *step, int x, int y) {
    const struct formula_step *first = &e->formula->steps[step->operands[0]],
                              *second = &e->formula->steps[step->operands[1]];
    if (step->kind == STEP_DIV && is_short_fraction(second))
        return times_fraction(e, x, mpq_denref(second->number), mpq_numref(second->number));
    if (step->kind == STEP_MUL && is_short_fraction(second))
        return times_fraction(e, x, mpq_numref(second->number), mpq_denref(second->number));
    if (step->kind == STEP_MUL && is_short_fraction(first))
        return times_fraction(e, y, mpq_numref(first->number), mpq_denref(first->number));
    return emit_binary(e, step->kind, x, y);
}

int emit_step(struct emitter *e, const struct formula_step *step, const int *values) {
    struct instruction same = {step->kind, step->operand_count, .detail = step->true_for};
    int x[3] = {0};
    for (uint32_t i = 0; i < step->operand_count; i++)
        same.operands[i] = (uint32_t)(x[i] = values[step->operands[i]]);
    switch (step->kind) {
    case STEP_NUMBER: return emit_constant(e, ends_of_rational(step->number));
    case STEP_INFINITY: return emit_number(e, INFINITY);
    case STEP_NAN: return emit_number(e, NAN);
    case STEP_PI: return emit_constant(e, (struct ends){0x1.921fb54442d18p+1, 0x1.921fb54442d19p+1});
    case STEP_CONVERT: return convert(e, step->format->encoding, x[0]);
    case STEP_ADD:
    case STEP_SUB: return emit_sum(e, step->kind, x[0], x[1]);
    case STEP_MUL:
    case STEP_DIV: return product(e, step, x[0], x[1]);
    case STEP_POW: return power(e, x[0], x[1], small_exponent(e->formula, step));
    case STEP_MIN:
    case STEP_MAX: same.detail = e->signing & ZEROS_REVERSED; break;
    default: break;
    }
    return emit(e, same);
}
