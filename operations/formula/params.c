#include "operations/formula/params.h"
#include "operations/formula/formula.h"
#include "support/text.h"

static bool add_pair(GPtrArray *pairs, const char *item, GError **error) {
    g_autofree char *shown = printable(item, 60);
    g_auto(GStrv) parts =
        g_regex_split_simple("^\\s*([A-Za-z_][A-Za-z_0-9]*)\\s*=\\s*(?=[^\\s=])", item, 0, 0);
    if (g_strv_length(parts) != 3)
        return fail(error, FAULT_INPUT, "the parameter '%s' is not NAME=VALUE, such as beta=2", shown);
    g_autofree char *name = g_ascii_strdown(parts[1], -1);
    for (guint i = 0; i < pairs->len; i += 2)
        if (g_str_equal(pairs->pdata[i], name))
            return fail(error, FAULT_INPUT, "the parameter '%s' is given twice", name);
    g_ptr_array_add(pairs, g_steal_pointer(&name));
    g_ptr_array_add(pairs, g_strstrip(g_strdelimit(g_strdup(parts[2]), "\t\r\n", ' ')));
    return true;
}

char **params_split(const char *params, GError **error) {
    params = params ? params : "";
    if (strlen(params) > FORMULA_MOST_CHARACTERS || !g_utf8_validate(params, -1, NULL)) {
        fail(error, FAULT_INPUT, "parameters are UTF-8 text of at most %d characters",
             FORMULA_MOST_CHARACTERS);
        return NULL;
    }
    g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) items = g_regex_split_simple("[,;\\s]++(?=$|\\w+\\s*=(?!=))", params, 0, 0);
    for (char **item = items; *item; item++)
        if (**item && !add_pair(pairs, *item, error))
            return NULL;
    g_ptr_array_add(pairs, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&pairs), false);
}

char *params_join(char *const *pairs) {
    GString *text = g_string_new(NULL);
    for (; *pairs; pairs += 2)
        g_string_append_printf(text, "%s%s=%s", text->len ? ", " : "", pairs[0], pairs[1]);
    return g_string_free(text, false);
}

const char *params_value(char *const *pairs, const char *name) {
    for (; pairs && *pairs; pairs += 2)
        if (!g_ascii_strcasecmp(pairs[0], name))
            return pairs[1];
    return NULL;
}
