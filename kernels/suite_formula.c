#include "kernels/suite_formula.h"
#include "operations/formula/defined.h"

bool take_formula(struct keys keys, struct scope *scope) {
    const struct node *formula = keys_take(keys, "formula"), *params = keys_take(keys, "params"),
                      *op = keys_take(keys, "op");
    if (formula && op && (op->kind != NODE_TEXT || g_ascii_strcasecmp(op->text, FORMULA_OPERATION)))
        return node_refuse(formula, keys.error, "a formula stands in for 'op'; give only one of them");
    scope->formula = formula || op ? formula : scope->formula;
    scope->axes[AXIS_OP] = scope->formula ? NULL : scope->axes[AXIS_OP];
    scope->params = params ? params : scope->params;
    return true;
}

// A table of names and values, or "NAME=VALUE" once or in a list.
static bool read_params(struct reader *r, const struct scope *scope, GString *params) {
    const struct node *node = scope->params;
    bool table = node && node->kind == NODE_MAP;
    for (guint i = 0; i < (table ? node->children->len : node_count(node)); i++) {
        const char *text = "";
        if (!node_text(table ? node->children->pdata[i] : node_item(node, i), &text, r->error))
            return false;
        g_string_append_printf(params, "%s%s",
                               table && i % 2 ? "="
                               : i            ? ", "
                                              : "",
                               scope_expand(r, scope, text));
    }
    return true;
}

bool define_operation(struct reader *r, struct scope *scope) {
    const struct operation **op = &scope->subject.check.op;
    g_autoptr(GString) params = g_string_new(NULL);
    const char *formula = NULL;
    if (!scope->formula && !(*op && scope->params))
        return true;
    if (scope->formula && scope->formula->kind != NODE_TEXT)
        return node_refuse(scope->formula, r->error, "a formula is one piece of text; put it in quotes");
    if ((scope->formula && !node_text(scope->formula, &formula, r->error)) || !read_params(r, scope, params))
        return false;
    const struct node *place = scope->formula ? scope->formula : scope->params;
    // Parsing costs more than the rest of a subject does.
    r->steps_left -= formula ? (long)strlen(formula) / 8 : 0;
    return parse_definition(NULL, scope_expand(r, scope, formula), params->str, op, r->error) ||
           node_blame(place, r->error);
}
