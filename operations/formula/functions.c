#include "operations/formula/functions.h"
#include "operations/formula/builtin.h"
#include "operations/operation.h"

static const struct {
    const char *name;
    struct formula_function function;
} functions[] = {
#define X(kind, name, operands) {#name, {operands, {STEP_##kind}}},
    FORMULA_FUNCTIONS(X)
#undef X
        {"fabs", {1, {STEP_ABS}}},
    {"fmin", {2, {STEP_MIN}}},
    {"fmax", {2, {STEP_MAX}}},
    {"fma", {3, .text = "a * b + c"}},
    {"inc", {1, .text = "a + 1"}},
    {"dec", {1, .text = "a - 1"}},
    {"rcp", {1, .text = "1 / a"}},
    {"rsqrt", {1, .text = "1 / sqrt(a)"}},
    {"min_nan", {2, .text = "isnan(a) ? a : isnan(b) ? b : min(a, b)"}},
    {"max_nan", {2, .text = "isnan(a) ? a : isnan(b) ? b : max(a, b)"}},
    {"isinf_sign", {1, .text = "a == inf ? 1 : a == -inf ? -1 : 0"}},
    {"convert", {1, .text = "a"}},
};

static bool find_predicate(const char *name, struct formula_function *function) {
    for (const struct operation *op = operations; op->name; op++)
        if (operation_is_predicate(op) && !g_ascii_strcasecmp(name, op->name)) {
            enum step_kind kind = op->kind == OPERATION_COMPARE ? STEP_COMPARE : STEP_CLASSIFY;
            *function = (struct formula_function){operation_arity(op), {kind, .true_for = op->true_for}};
            return true;
        }
    return false;
}

bool formula_function_find(const char *name, struct formula_function *function) {
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (!g_ascii_strcasecmp(name, functions[i].name)) {
            *function = functions[i].function;
            return true;
        }
    if (find_predicate(name, function))
        return true;
    const struct builtin *builtin = builtin_find(name);
    const struct format *format = format_find(name);
    if (builtin)
        *function = (struct formula_function){builtin->arity, .text = builtin->text, builtin->params};
    else if (format && format->encoding.kind != KIND_COMPLEX)
        *function = (struct formula_function){1, {STEP_CONVERT, .format = format}};
    else
        return false;
    return true;
}

void formula_function_names(GPtrArray *names) {
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        g_ptr_array_add(names, (char *)functions[i].name);
    for (const struct builtin *builtin = builtin_formulas(); builtin->name; builtin++)
        g_ptr_array_add(names, (char *)builtin->name);
    for (const struct operation *op = operations; op->name; op++)
        if (operation_is_predicate(op))
            g_ptr_array_add(names, (char *)op->name);
    for (const struct format *format = formats; format->name; format++)
        if (format->encoding.kind != KIND_COMPLEX)
            g_ptr_array_add(names, (char *)format->name);
}
