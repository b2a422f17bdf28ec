#include "checks/interval/compile.h"
#include "checks/interval/constants.h"
#include "checks/interval/second_way.h"

static void need_constants(uint32_t kind) {
    if (kind == STEP_SIN || kind == STEP_COS || kind == STEP_TAN || kind == STEP_TGAMMA ||
        kind == STEP_LGAMMA)
        need_turns();
    if (kind == STEP_ERF || kind == STEP_ERFC || kind == STEP_ERFINV)
        need_erfc_series();
}

// Appends the instructions that lead to `result`, but for those that have a place already. Places count
// from 1.
static void keep_leading_to(const GArray *all, int result, uint32_t *places, GArray *kept) {
    g_autofree bool *needed = g_new0(bool, all->len);
    needed[result] = true;
    for (int i = result; i > 0; i--) {
        const struct instruction *instruction = &g_array_index(all, struct instruction, i);
        for (uint32_t k = 0; needed[i] && k < instruction->operand_count; k++)
            needed[instruction->operands[k]] = true;
    }
    for (int i = 0; i <= result; i++) {
        if (!needed[i] || places[i])
            continue;
        struct instruction moved = g_array_index(all, struct instruction, i);
        for (uint32_t k = 0; k < moved.operand_count; k++)
            moved.operands[k] = places[moved.operands[k]] - 1;
        need_constants(moved.kind);
        places[i] = kept->len + 1;
        g_array_append_val(kept, moved);
    }
}

static int emit_input(struct emitter *e, uint32_t input) {
    return emit(e, (struct instruction){STEP_VARIABLE, .detail = input});
}

struct compiled interval_compile(const struct formula *formula, uint32_t signing, const uint32_t *given,
                                 uint32_t given_count) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct instruction));
    struct emitter e = {formula, signing, all};
    int inputs[FORMULA_MOST_STEPS] = {0}, values[FORMULA_MOST_STEPS], first = 0;
    for (uint32_t i = 0; i < formula->step_count; i++)
        inputs[i] =
            formula->steps[i].kind == STEP_VARIABLE ? emit_input(&e, formula->steps[i].variable) : NO_VALUE;
    for (uint32_t i = 0; i < given_count; i++)
        inputs[given[i]] = emit_input(&e, FORMULA_MOST_VARIABLES + i);
    for (uint32_t i = 0; i < formula->step_count; i++)
        first = values[i] = inputs[i] != NO_VALUE ? inputs[i] : emit_step(&e, &formula->steps[i], values);
    int second = emit_second_way(&e, inputs);
    int result = g_array_index(all, struct instruction, first).operand_count
                     ? first
                     : emit_unary(&e, KERNEL_COPY, first),
        last = second == first ? result : emit_binary(&e, KERNEL_INTERSECT, result, second);
    g_autofree uint32_t *places = g_new0(uint32_t, all->len);
    struct compiled compiled = {g_array_new(false, false, sizeof(struct instruction))};
    keep_leading_to(all, result, places, compiled.instructions);
    compiled.first_result = compiled.instructions->len - 1;
    keep_leading_to(all, last, places, compiled.instructions);
    return compiled;
}
