#include "kernels/suite_formula.h"
#include "operations/formula/defined.h"

bool take_formula(struct keys keys, struct formula_keys *taken, const struct node **ops) {
    const struct node *formula = keys_take(keys, "formula"), *params = keys_take(keys, "params"),
                      *op = keys_take(keys, "op");
    if (formula && formula->kind != NODE_TEXT)
        return node_refuse(formula, keys.error, "a formula is one piece of text; put it in quotes");
    if (formula && op && (op->kind != NODE_TEXT || g_ascii_strcasecmp(op->text, FORMULA_OPERATION) != 0))
        return node_refuse(formula, keys.error, "a formula stands in for 'op'; give only one of them");
    taken->formula = formula || op ? formula : taken->formula;
    taken->params = params ? params : taken->params;
    *ops = taken->formula ? NULL : *ops;
    return true;
}

char *params_text(const struct node *params, GError **error) {
    g_autoptr(GString) joined = g_string_new(NULL);
    bool table = params && params->kind == NODE_MAP;
    for (guint i = 0; i < (table ? params->children->len : node_count(params)); i++) {
        const char *text = "";
        if (!node_text(table ? params->children->pdata[i] : node_item(params, i), &text, error))
            return NULL;
        g_string_append_printf(joined, "%s%s", table && i % 2 ? "=" : i ? ", " : "", text);
    }
    return g_strdup(joined->str);
}
