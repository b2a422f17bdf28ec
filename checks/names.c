#include "checks/names.h"
#include "checks/format_definition.h"
#include "operations/formula/builtin.h"
#include "operations/formula/defined.h"
#include <math.h>

bool parse_format(const char *name, const struct format **format, GError **error) {
    if (strchr(name, '('))
        return (*format = format_define_spelled(name, error));
    *format = format_find(name);
    if (*format)
        return true;
    // "bflot16" is nearer to f16 than to bf16, but nearest of all to an alias of bf16.
    g_autoptr(GPtrArray) spellings = g_ptr_array_new();
    g_autoptr(GString) names = g_string_new(NULL);
    for (const struct format *f = formats; f->name; f++) {
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", f->name);
        g_ptr_array_add(spellings, (char *)f->name);
        for (size_t i = 0; i < G_N_ELEMENTS(f->aliases) && f->aliases[i]; i++)
            g_ptr_array_add(spellings, (char *)f->aliases[i]);
    }
    for (const struct format *f = block_formats; f->name; f++) {
        g_string_append_printf(names, ", %s", f->name);
        g_ptr_array_add(spellings, (char *)f->name);
    }
    g_autofree const struct format **defined = formats_in_scope();
    for (const struct format **f = defined; *f; f++) {
        g_string_append_printf(names, ", %s", (*f)->name);
        g_ptr_array_add(spellings, (char *)(*f)->name);
    }
    g_ptr_array_add(spellings, NULL);
    const struct format *nearest = format_find(nearest_choice(name, (const char *const *)spellings->pdata));
    return fail(error, FAULT_INPUT, "unknown format '%s'; did you mean '%s'? Choices: %s", name,
                nearest->name, names->str);
}

GPtrArray *operation_names(void) {
    GPtrArray *names = g_ptr_array_new();
    for (const struct operation *op = operations; op->name; op++)
        g_ptr_array_add(names, (char *)op->name);
    for (const struct builtin *builtin = builtin_formulas(); builtin->name; builtin++)
        g_ptr_array_add(names, (char *)builtin->name);
    return names;
}

bool parse_operation(const char *name, const struct operation **op, GError **error) {
    *op = operation_find(name);
    *op = *op ? *op : operation_find_builtin(name);
    if (*op)
        return true;
    if (!g_ascii_strcasecmp(name, FORMULA_OPERATION) || strpbrk(name, "(+/^"))
        return fail(error, FAULT_INPUT, "a formula's text goes in --formula, or under the key 'formula'");
    g_autoptr(GPtrArray) names = operation_names();
    g_ptr_array_add(names, NULL);
    return fail_unknown(error, "operation", name, (const char *const *)names->pdata);
}

bool parse_definition(const char *name, const char *formula, const char *params, const struct operation **op,
                      GError **error) {
    if (formula && name && g_ascii_strcasecmp(name, FORMULA_OPERATION))
        return fail(error, FAULT_INPUT, "a formula stands in for the operation; leave out '%s'", name);
    if (formula)
        return (*op = operation_from_formula(formula, params, error));
    return (!name || parse_operation(name, op, error)) &&
           (!params || (*op = operation_with_params(*op, params, error)));
}

bool parse_rounding(const char *name, enum rounding *round, GError **error) {
    for (*round = 0; rounding_names[*round]; ++*round)
        if (!g_ascii_strcasecmp(name, rounding_names[*round]))
            return true;
    return fail_unknown(error, "rounding mode", name, rounding_names);
}

bool parse_bound(const char *text, double *bound, GError **error) {
    const char *number = g_str_has_prefix(text, "2^") ? text + 2 : text;
    char *end = NULL;
    *bound = g_ascii_strtod(number, &end);
    *bound = number == text ? *bound : exp2(*bound);
    return (end != number && !*end) ||
           fail(error, FAULT_INPUT, "the bound '%s' is not a number such as 1, 0.6 or 2^-8", text);
}

bool has_any_format(char **names, const struct check *check) {
    for (char **spelling = names; spelling && *spelling; spelling++) {
        g_autofree char *name = g_strchomp(g_strndup(*spelling, strcspn(*spelling, "(")));
        for (uint32_t i = 0; i < MOST_OPERANDS; i++)
            if (format_is_named(check->format, name) || format_is_named(operand_format(check, i), name))
                return true;
    }
    return !names;
}
