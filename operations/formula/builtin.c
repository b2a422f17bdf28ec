#include "operations/formula/builtin.h"
#include "support/header.h"
#include "support/tree.h"

extern const struct header embedded_formulas[];

static char **pairs_of(const struct node *map) {
    char **pairs = g_new0(char *, map ? map->children->len + 1 : 1);
    for (guint i = 0; map && i < map->children->len; i++)
        pairs[i] = g_strdup(((const struct node *)map->children->pdata[i])->text);
    return pairs;
}

static struct builtin builtin_of(const struct node *name, const struct node *definition) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    struct keys keys = {definition, known};
    bool bare = definition->kind == NODE_TEXT;
    struct builtin builtin = {
        .name = g_strdup(name->text),
        .text = g_strdup((bare ? definition : keys_take(keys, "formula"))->text),
        .arity = 1,
        .params = pairs_of(bare ? NULL : keys_take(keys, "params")),
    };
    g_auto(GStrv) words = g_strsplit_set(builtin.text, " (),+-*/^<>=!?:&|", -1);
    for (char **word = words; *word; word++)
        builtin.arity = MAX(builtin.arity, g_str_equal(*word, "c") ? 3u : g_str_equal(*word, "b") ? 2u : 1u);
    return builtin;
}

static void *load(void *unused G_GNUC_UNUSED) {
    GError *error = NULL;
    struct node *root =
        tree_load("builtin.yaml", embedded_formulas->text, strlen(embedded_formulas->text), &error);
    g_assert_no_error(error);
    struct builtin *all = g_new0(struct builtin, root->children->len / 2 + 1);
    for (guint i = 0; i < root->children->len; i += 2)
        all[i / 2] = builtin_of(root->children->pdata[i], root->children->pdata[i + 1]);
    tree_free(root);
    return all;
}

const struct builtin *builtin_formulas(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, load, NULL);
}

const struct builtin *builtin_find(const char *name) {
    for (const struct builtin *builtin = builtin_formulas(); builtin->name; builtin++)
        if (!g_ascii_strcasecmp(builtin->name, name))
            return builtin;
    return NULL;
}
