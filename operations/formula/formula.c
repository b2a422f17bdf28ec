#include "operations/formula/formula.h"
#include "operations/formula/rational.h"

void formula_free(struct formula *formula) {
    if (!formula)
        return;
    for (uint32_t i = 0; i < formula->step_count; i++)
        if (formula->steps[i].kind == STEP_NUMBER)
            mpq_clear(formula->steps[i].number);
    g_free(formula->steps);
    g_free(formula);
}

const char *step_name(enum step_kind kind) {
    static const char *const names[STEP_KIND_COUNT] = {
#define X(kind, name, operands) [STEP_##kind] = #name,
        FORMULA_FUNCTIONS(X)
#undef X
    };
    return names[kind];
}

static bool step_is_integer(const struct formula_step *step, const bool *integers,
                            uint32_t integer_variables) {
    const uint32_t *x = step->operands;
    switch (step->kind) {
    case STEP_VARIABLE: return integer_variables >> step->variable & 1;
    case STEP_NUMBER: return rational_is_integer(step->number);
    case STEP_INFINITY:
    case STEP_NAN:
    case STEP_COMPARE:
    case STEP_CLASSIFY:
    case STEP_TRUNC:
    case STEP_CEIL:
    case STEP_FLOOR:
    case STEP_RINT:
    case STEP_ROUND: return true;
    case STEP_CONVERT: return step->format->encoding.kind != KIND_FLOAT || integers[x[0]];
    case STEP_SELECT: return integers[x[1]] && integers[x[2]];
    case STEP_NEG:
    case STEP_ABS:
    case STEP_COPYSIGN: return integers[x[0]];
    case STEP_ADD:
    case STEP_SUB:
    case STEP_MUL:
    case STEP_MIN:
    case STEP_MAX:
    case STEP_FMOD: return integers[x[0]] && integers[x[1]];
    default: return false;
    }
}

bool formula_is_integer(const struct formula *formula, uint32_t integer_variables) {
    g_autofree bool *integers = g_new0(bool, formula->step_count);
    for (uint32_t i = 0; i < formula->step_count; i++)
        integers[i] = step_is_integer(&formula->steps[i], integers, integer_variables);
    return integers[formula->step_count - 1];
}
