#include "operations/formula/mistakes.h"
#include "formats/real.h"
#include "operations/formula/defined.h"
#include "operations/formula/parse.h"
#include "operations/formula/step_list.h"
#include "support/header.h"
#include "support/tree.h"

extern const struct header embedded_mistakes[];

static void *load(void *unused G_GNUC_UNUSED) {
    GError *error = NULL;
    struct node *root =
        tree_load("mistakes.yaml", embedded_mistakes->text, strlen(embedded_mistakes->text), &error);
    g_assert_no_error(error);
    return root;
}

static const char *listed(const char *name, enum rewriting rewriting) {
    static GOnce once = G_ONCE_INIT;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    const struct node *entry = keys_take((struct keys){g_once(&once, load, NULL), known}, name);
    bool other = rewriting >= REWRITING_OTHER;
    const struct node *list =
        entry ? keys_take((struct keys){entry, known}, other ? "others" : "forms") : NULL;
    guint place = rewriting - (other ? REWRITING_OTHER : REWRITING_FORM);
    return place < node_count(list) ? node_item(list, place)->text : NULL;
}

static bool has_step(const struct formula *formula, enum step_kind kind) {
    for (uint32_t i = 0; i < formula->step_count; i++)
        if (formula->steps[i].kind == kind)
            return true;
    return false;
}

// A formula may call one of the two, or write it out.
static const char *with_the_other_gelu(const struct operation *op) {
    bool calls_tanh = strstr(op->text, "gelu_tanh(");
    g_autoptr(GRegex) call = g_regex_new(calls_tanh ? "\\bgelu_tanh\\(" : "\\bgelu\\(", 0, 0, NULL);
    g_autofree char *text =
        g_regex_replace_literal(call, op->text, -1, 0, calls_tanh ? "gelu(" : "gelu_tanh(", 0, NULL);
    if (!g_str_equal(text, op->text))
        return g_intern_string(text);
    if (op->arity > 1 || !operation_is_users_formula(op))
        return NULL;
    return has_step(op->formula, STEP_ERF) || has_step(op->formula, STEP_ERFC) ? "gelu_tanh(a)"
           : has_step(op->formula, STEP_TANH)                                  ? "gelu(a)"
                                                                               : NULL;
}

const char *rewriting_text(const struct operation *op, enum rewriting rewriting) {
    const char *text = listed(op->name, rewriting);
    return !text && op->formula && rewriting == REWRITING_OTHER ? with_the_other_gelu(op) : text;
}

static uint32_t add_rounding(struct step_list *list, uint32_t step, const struct format *format) {
    return step_list_add(list, (struct formula_step){STEP_CONVERT, 1, {step}, .format = format});
}

static bool can_outgrow_its_operands(enum step_kind kind) {
    return kind == STEP_MUL || kind == STEP_POW || (kind >= STEP_EXP && kind <= STEP_EXPM1) ||
           kind == STEP_SINH || kind == STEP_COSH || kind == STEP_TGAMMA;
}

static bool can_be_inexact(enum step_kind kind) {
    return kind == STEP_NUMBER || kind == STEP_PI ||
           (step_name(kind) && kind != STEP_NEG && kind != STEP_ABS && kind != STEP_MIN && kind != STEP_MAX);
}

// Operands and constants are taken to be f32 already.
static bool is_computed(const struct step_list *list, uint32_t i) {
    const struct formula_step *step = &g_array_index(list->steps, struct formula_step, i);
    return step->depends_on && step->kind != STEP_VARIABLE;
}

// In f32 where that overflows, or else only where it does not, so that the two faults can be told apart.
static uint32_t add_f32(struct step_list *list, uint32_t step, bool where_it_overflows) {
    if (!is_computed(list, step))
        return step;
    uint32_t rounded = add_rounding(list, step, format_find("f32")),
             overflowed = step_list_add(
                 list, (struct formula_step){STEP_CLASSIFY, 1, {rounded}, .true_for = 1 << REAL_INFINITE});
    return step_list_add(list, (struct formula_step){STEP_SELECT,
                                                     3,
                                                     {overflowed, where_it_overflows ? rounded : step,
                                                      where_it_overflows ? step : rounded}});
}

// The last step is left to the check's own rounding.
static uint32_t add_spoilt(struct step_list *list, struct formula_step step, struct mistake m, bool last) {
    bool cancels = m.cancels && (step.kind == STEP_ADD || step.kind == STEP_SUB);
    for (uint32_t i = 0; cancels && i < 2; i++)
        step.operands[i] = add_f32(list, step.operands[i], false);
    uint32_t result =
        step.kind == STEP_NUMBER ? step_list_number(list, step.number) : step_list_add(list, step);
    if (last)
        return result;
    if (m.steps_round)
        return can_be_inexact(step.kind) ? add_rounding(list, result, m.steps_round) : result;
    return cancels || (m.overflows && can_outgrow_its_operands(step.kind)) ? add_f32(list, result, !cancels)
                                                                           : result;
}

static struct formula *spoilt(const struct formula *formula, struct mistake mistake) {
    struct step_list list = step_list_new();
    g_autofree uint32_t *places = g_new0(uint32_t, formula->step_count);
    for (uint32_t i = 0; i < formula->step_count; i++) {
        struct formula_step step = formula->steps[i];
        for (uint32_t j = 0; j < step.operand_count; j++)
            step.operands[j] = places[step.operands[j]];
        places[i] = add_spoilt(&list, step, mistake, i + 1 == formula->step_count);
    }
    struct formula *result = step_list_finish(&list, places[formula->step_count - 1]);
    step_list_clear(&list);
    return result;
}

// As a framework computes a formula, one operator at a time. NULL where that is to round every step.
static struct formula *rounded_by_calls(const struct operation *op, struct mistake m) {
    if (!operation_is_users_formula(op) || op->formula->reads_largest)
        return NULL;
    g_autoptr(Formula) by_calls = formula_parse_variant(op->text, op->params, m.steps_round),
                       by_steps = spoilt(op->formula, m);
    bool differs = by_calls && by_calls->step_count > op->formula->step_count + 1 &&
                   by_calls->step_count != by_steps->step_count + 1;
    return differs ? g_steal_pointer(&by_calls) : NULL;
}

static struct formula *mistaken_formula(const struct operation *op, const struct format *format,
                                        struct mistake m) {
    if (m.by_calls)
        return rounded_by_calls(op, m);
    const char *text = m.rewriting ? rewriting_text(op, m.rewriting) : NULL;
    g_autoptr(Formula) rewritten = text ? formula_parse_variant(text, op->params, NULL) : NULL;
    const struct formula *base = m.rewriting ? rewritten : op->formula ? operation_formula(op, format) : NULL;
    g_autoptr(Formula) formula = base ? spoilt(base, m) : NULL;
    bool as_written = !m.overflows && !m.cancels && !m.steps_round;
    if (!formula || formula->step_count > FORMULA_MOST_STEPS ||
        (!as_written && formula->step_count == base->step_count))
        return NULL;
    return g_steal_pointer(&formula);
}

// A search asks for the same mistake with every input, so the last answer is kept at hand.
const struct operation *operation_mistaken(const struct operation *op, const struct format *format,
                                           struct mistake m) {
    static _Thread_local struct request {
        const void *op, *format, *steps_round;
        uintptr_t rest;
    } last;
    static _Thread_local const struct operation *last_answer;
    static GHashTable *made;
    G_LOCK_DEFINE_STATIC(made);
    struct request request = {op, format, m.steps_round,
                              (uintptr_t)m.rewriting << 3 | m.by_calls << 2 | m.overflows << 1 | m.cancels};
    if (!memcmp(&request, &last, sizeof last))
        return last_answer;
    g_autoptr(GBytes) key = g_bytes_new(&request, sizeof request);
    G_LOCK(made);
    made = made ? made : g_hash_table_new(g_bytes_hash, g_bytes_equal);
    if (!g_hash_table_contains(made, key)) {
        struct operation mistaken = {
            "mistaken", OPERATION_FUNCTION, .formula = mistaken_formula(op, format, m),
            .text = "", .params = "",       .arity = operation_arity(op)};
        g_hash_table_insert(made, g_bytes_ref(key),
                            mistaken.formula ? g_memdup2(&mistaken, sizeof mistaken) : NULL);
    }
    last_answer = g_hash_table_lookup(made, key);
    G_UNLOCK(made);
    last = request;
    return last_answer;
}
