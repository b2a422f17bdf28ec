#include "kernels/suite_formats.h"
#include "checks/format_definition.h"

static bool expect_table(const struct node *node, GError **error) {
    return node->kind == NODE_MAP ||
           node_refuse(node, error,
                       "expected formats by name, as in e3m3: {exponent_bits: 3, fraction_bits: 3}");
}

// Anything else could read as several settings.
static bool take_word(const struct node *node, const char **word, GError **error) {
    return node_text(node, word, error) &&
           ((**word && !strpbrk(*word, " \t\r\n,=:")) ||
            node_refuse(node, error, "expected one word or number, not '%s'", *word));
}

static bool define_one(const struct node *key, const struct node *settings, GError **error) {
    const char *name = "", *word = "";
    g_autoptr(GString) definition = g_string_new(NULL);
    if (!node_text(key, &name, error) || !expect_table(settings, error))
        return false;
    for (guint i = 0; i < settings->children->len; i++) {
        if (!take_word(settings->children->pdata[i], &word, error))
            return false;
        g_string_append_printf(definition, "%s%c", word, i % 2 ? ' ' : '=');
    }
    return format_define(name, definition->str, error) || node_blame(key, error);
}

bool define_formats(const struct node *table, GError **error) {
    if (table && !expect_table(table, error))
        return false;
    for (guint i = 0; table && i < table->children->len; i += 2)
        if (!define_one(table->children->pdata[i], table->children->pdata[i + 1], error))
            return false;
    return true;
}
