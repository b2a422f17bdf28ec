#include "operations/formula/defined.h"
#include "operations/formula/builtin.h"
#include "operations/formula/params.h"
#include "operations/formula/parse.h"
#include "operations/formula/step_list.h"

// Both tables only grow.
static GHashTable *operations_made, *formulas_made;
G_LOCK_DEFINE_STATIC(made);

static void *recall(GHashTable **table, const char *key) {
    G_LOCK(made);
    void *value = *table ? g_hash_table_lookup(*table, key) : NULL;
    G_UNLOCK(made);
    return value;
}

// Returns what another thread has kept under that key meanwhile, if one has.
static void *keep(GHashTable **table, const char *key, void *value) {
    G_LOCK(made);
    *table = *table ? *table : g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_contains(*table, key))
        g_hash_table_insert(*table, g_strdup(key), value);
    value = g_hash_table_lookup(*table, key);
    G_UNLOCK(made);
    return value;
}

static char *call_of(const char *name, uint32_t arity) {
    return g_strdup_printf("%s(%.*s)", name, (int)(3 * arity - 2), "a, b, c");
}

// Whether an operand goes straight to a function that C lets give NaN for a signalling NaN.
static bool may_signal(const struct formula *formula) {
    for (const struct formula_step *s = formula->steps; s <= formula_result(formula); s++)
        if ((s->kind == STEP_MIN || s->kind == STEP_MAX || s->kind == STEP_POW || s->kind == STEP_HYPOT) &&
            (formula->steps[s->operands[0]].kind == STEP_VARIABLE ||
             formula->steps[s->operands[1]].kind == STEP_VARIABLE))
            return true;
    return false;
}

// `source` is what is parsed, which for a built-in is a call to it.
static const struct operation *define(struct operation op, const char *source, GError **error) {
    g_autoptr(Formula) formula = formula_parse(source, operand_names, op.params, error);
    if (!formula)
        return NULL;
    // The name of a format that a user has defined may mean another one elsewhere.
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%s\n%s\n%s\n", op.name, op.params, op.text);
    for (uint32_t i = 0; i < formula->step_count; i++)
        g_string_append_printf(key, "%p", (const void *)formula->steps[i].format);
    op.kind = OPERATION_FUNCTION;
    op.formula = formula;
    op.arity = MAX(op.arity, g_bit_storage(formula_result(formula)->depends_on));
    op.may_signal = may_signal(formula);
    op.text = g_intern_string(op.text);
    op.params = g_intern_string(op.params);
    g_autofree struct operation *made = g_memdup2(&op, sizeof op);
    const struct operation *known = keep(&operations_made, key->str, made);
    if (known == made)
        made = NULL, formula = NULL;
    return known;
}

static int compare_pairs(const void *x, const void *y) {
    return strcmp(*(char *const *)x, *(char *const *)y);
}

const struct operation *operation_from_formula(const char *text, const char *params, GError **error) {
    g_auto(GStrv) pairs = params_split(params, error);
    if (!pairs)
        return NULL;
    qsort((void *)pairs, g_strv_length(pairs) / 2, 2 * sizeof *pairs, compare_pairs);
    g_autofree char *sorted = params_join(pairs);
    g_autofree char *line = g_strstrip(g_strdelimit(g_strdup(text), "\t\r\n\f", ' '));
    return define((struct operation){FORMULA_OPERATION, .text = line, .params = sorted}, line, error);
}

// Its parameters are written out in full, so that a record shows the defaults too.
static const struct operation *define_builtin(const struct builtin *builtin, char **given, GError **error) {
    g_auto(GStrv) pairs = g_strdupv(builtin->params);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (char **pair = pairs; *pair; pair += 2) {
        g_ptr_array_add(names, *pair);
        if (params_value(given, *pair)) {
            g_free(pair[1]);
            pair[1] = g_strdup(params_value(given, *pair));
        }
    }
    g_ptr_array_add(names, NULL);
    for (; given && *given; given += 2)
        if (!params_value(pairs, *given)) {
            fail_unknown(error, "parameter", *given, (const char *const *)names->pdata);
            return NULL;
        }
    g_autofree char *params = params_join(pairs), *call = call_of(builtin->name, builtin->arity);
    return define(
        (struct operation){builtin->name, .text = builtin->text, .params = params, .arity = builtin->arity},
        call, error);
}

const struct operation *operation_with_params(const struct operation *op, const char *params,
                                              GError **error) {
    g_auto(GStrv) given = params_split(params, error);
    if (!given || !*given)
        return given ? op : NULL;
    if (operation_is_users_formula(op))
        return operation_from_formula(op->text, params, error);
    if (op->formula && *op->params)
        return define_builtin(builtin_find(op->name), given, error);
    fail(error, FAULT_INPUT, "%s has no parameters, so '%s' would change nothing", op->name, *given);
    return NULL;
}

char *operation_definition(const struct operation *op) {
    GString *text = g_string_new(NULL);
    if (operation_is_users_formula(op))
        g_string_append_printf(text, "formula %s", op->text);
    if (op->formula && *op->params)
        g_string_append_printf(text, "%sparams %s", text->len ? "; " : "", op->params);
    return g_string_free(text, false);
}

const struct operation *operation_find_builtin(const char *name) {
    const struct builtin *builtin = builtin_find(name);
    return builtin ? define_builtin(builtin, NULL, NULL) : NULL;
}

const struct formula *operation_formula(const struct operation *op, const struct format *format) {
    if (op->formula && !op->formula->reads_largest)
        return op->formula;
    if (op->prototype)
        return NULL;
    g_autofree char *key = g_strdup_printf("%p %p", (const void *)op, (const void *)format);
    const struct formula *known = recall(&formulas_made, key);
    if (known)
        return known;
    g_autofree char *call = call_of(op->name, operation_arity(op));
    struct formula *made =
        op->formula ? formula_in_format(op->formula, format) : formula_parse(call, operand_names, NULL, NULL);
    known = keep(&formulas_made, key, made);
    if (known != made)
        formula_free(made);
    return known;
}
