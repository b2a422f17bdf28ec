#include "operations/formula/step_list.h"
#include "operations/formula/rational.h"

static struct formula_step *step_at(const struct step_list *list, uint32_t i) {
    return &g_array_index(list->steps, struct formula_step, i);
}

static void clear_step(void *data) {
    struct formula_step *step = data;
    if (step->kind == STEP_NUMBER)
        mpq_clear(step->number);
}

struct step_list step_list_new(void) {
    GArray *steps = g_array_new(false, false, sizeof(struct formula_step));
    g_array_set_clear_func(steps, clear_step);
    return (struct step_list){steps};
}

void step_list_clear(struct step_list *list) {
    g_clear_pointer(&list->steps, g_array_unref);
}

static struct formula_step number_step(mpq_srcptr number) {
    struct formula_step step = {STEP_NUMBER};
    mpq_init(step.number);
    mpq_set(step.number, number);
    return step;
}

uint32_t step_list_number(struct step_list *list, mpq_srcptr number) {
    for (uint32_t i = 0; i < list->steps->len; i++)
        if (step_at(list, i)->kind == STEP_NUMBER && mpq_equal(step_at(list, i)->number, number))
            return i;
    struct formula_step step = number_step(number);
    return g_array_append_val(list->steps, step)->len - 1;
}

// Zeros are left alone, since their signs may depend on the rounding mode.
static bool fold(const struct step_list *list, const struct formula_step *step, mpq_ptr result) {
    mpq_srcptr x[3] = {0};
    for (uint32_t i = 0; i < step->operand_count; i++) {
        const struct formula_step *operand = step_at(list, step->operands[i]);
        if (operand->kind != STEP_NUMBER || !mpq_sgn(operand->number))
            return false;
        x[i] = operand->number;
    }
    switch (step->kind) {
    case STEP_NEG: mpq_neg(result, x[0]); break;
    case STEP_ADD: mpq_add(result, x[0], x[1]); break;
    case STEP_SUB: mpq_sub(result, x[0], x[1]); break;
    case STEP_MUL: mpq_mul(result, x[0], x[1]); break;
    case STEP_DIV: mpq_div(result, x[0], x[1]); break;
    case STEP_POW: return rational_power(result, x[0], x[1], FORMULA_MOST_NUMBER_BITS);
    default: return false;
    }
    return mpq_sgn(result) && rational_bits(result) <= FORMULA_MOST_NUMBER_BITS;
}

static bool are_alike(const struct formula_step *x, const struct formula_step *y) {
    return x->kind == y->kind && !memcmp(x->operands, y->operands, sizeof x->operands) &&
           x->variable == y->variable && x->true_for == y->true_for && x->format == y->format &&
           x->is_largest == y->is_largest;
}

uint32_t step_list_add(struct step_list *list, struct formula_step step) {
    if (step.kind == STEP_SELECT && step_at(list, step.operands[0])->kind == STEP_NUMBER)
        return step.operands[mpq_sgn(step_at(list, step.operands[0])->number) ? 1 : 2];
    mpq_t number;
    mpq_init(number);
    int64_t folded = fold(list, &step, number) ? (int64_t)step_list_number(list, number) : -1;
    mpq_clear(number);
    if (folded >= 0)
        return (uint32_t)folded;
    for (uint32_t i = 0; i < list->steps->len; i++)
        if (are_alike(step_at(list, i), &step))
            return i;
    step.depends_on = step.kind == STEP_VARIABLE ? 1u << step.variable : 0;
    for (uint32_t i = 0; i < step.operand_count; i++)
        step.depends_on |= step_at(list, step.operands[i])->depends_on;
    return g_array_append_val(list->steps, step)->len - 1;
}

struct formula *step_list_finish(const struct step_list *list, uint32_t result) {
    g_autofree bool *needed = g_new0(bool, result + 1);
    g_autofree uint32_t *places = g_new0(uint32_t, result + 1);
    needed[result] = true;
    for (uint32_t i = result + 1; i--;)
        for (uint32_t j = 0; needed[i] && j < step_at(list, i)->operand_count; j++)
            needed[step_at(list, i)->operands[j]] = true;
    struct formula *formula = g_new0(struct formula, 1);
    formula->steps = g_new(struct formula_step, result + 1);
    for (uint32_t i = 0; i <= result; i++) {
        if (!needed[i])
            continue;
        const struct formula_step *old = step_at(list, i);
        struct formula_step step = old->kind == STEP_NUMBER ? number_step(old->number) : *old;
        for (uint32_t j = 0; j < step.operand_count; j++)
            step.operands[j] = places[step.operands[j]];
        formula->reads_largest |= step.is_largest;
        places[i] = formula->step_count;
        formula->steps[formula->step_count++] = step;
    }
    return formula;
}

struct formula *formula_in_format(const struct formula *formula, const struct format *format) {
    struct encoding e = format->encoding;
    struct step_list list = step_list_new();
    g_autofree uint32_t *places = g_new0(uint32_t, formula->step_count);
    mpq_t largest;
    mpq_init(largest);
    rational_set_real(largest, real_decode(e, e.kind == KIND_FLOAT ? largest_code(e)
                                                                   : all_bits(e) >> (e.kind == KIND_SIGNED)));
    for (uint32_t i = 0; i < formula->step_count; i++) {
        struct formula_step step = formula->steps[i];
        for (uint32_t j = 0; j < step.operand_count; j++)
            step.operands[j] = places[step.operands[j]];
        places[i] = step.is_largest            ? step_list_number(&list, largest)
                    : step.kind == STEP_NUMBER ? step_list_number(&list, step.number)
                                               : step_list_add(&list, step);
    }
    mpq_clear(largest);
    struct formula *copy = step_list_finish(&list, places[formula->step_count - 1]);
    step_list_clear(&list);
    return copy;
}
