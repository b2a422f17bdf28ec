#include "devices/includes.h"
#include "devices/cache.h"
#include <stdlib.h>

struct scan {
    GPtrArray *folders;
    GHashTable *seen;
    GQueue unread; // paths, owned by `seen`
    GRegex *mention;
    GString *material;
};

static void look_in(struct scan *scan, const char *folder, const char *name) {
    g_autofree char *joined =
        g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
    g_autofree char *real = realpath(joined, NULL);
    if (!real)
        return;
    cache_key_add(scan->material, real, strlen(real));
    // Its own includes are looked for beside the name that it was found under, and beside a link's target.
    char *paths[] = {g_canonicalize_filename(joined, NULL), g_steal_pointer(&real)};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        if (g_hash_table_contains(scan->seen, paths[i])) {
            g_free(paths[i]);
        } else {
            g_hash_table_add(scan->seen, paths[i]);
            g_queue_push_tail(&scan->unread, paths[i]);
        }
}

static void look_for(struct scan *scan, const char *folder, const char *name) {
    look_in(scan, folder, name);
    for (guint i = 0; i < scan->folders->len; i++)
        look_in(scan, scan->folders->pdata[i], name);
}

static bool read_text(struct scan *scan, const char *folder, const char *text) {
    cache_key_add(scan->material, text, strlen(text));
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(scan->mention, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (!name || !*name)
            return false;
        look_for(scan, folder, name);
    }
    return true;
}

// The value of an option written as "-I x", "-Ix", "-I=x", "--long x" or "--long=x"; otherwise NULL.
static const char *value_of(const char *const *option, const char *brief, const char *full) {
    const char *name = g_str_has_prefix(*option, full)    ? full
                       : g_str_has_prefix(*option, brief) ? brief
                                                          : NULL;
    if (!name)
        return NULL;
    const char *rest = *option + strlen(name);
    return *rest ? rest + (*rest == '=') : option[1];
}

bool includes_describe(const char *source, const char *const *options, GString *material) {
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) mention = g_regex_new(
        "(?:^(?:\\xef\\xbb\\xbf)?[ \\t]*#[ \\t]*include(?:_next)?\\b|__has_include(?:_next)?[ \\t]*\\()[ \\t]*(?:[<\"]([^>\"\\n]+))?",
        G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    struct scan scan = {folders, seen, G_QUEUE_INIT, mention, material};
    for (const char *const *option = options; *option; option++)
        if (value_of(option, "-I", "--include-path"))
            g_ptr_array_add(folders, (char *)value_of(option, "-I", "--include-path"));
    for (const char *const *option = options; *option; option++)
        if (value_of(option, "-include", "--pre-include"))
            look_for(&scan, ".", value_of(option, "-include", "--pre-include"));

    bool known = read_text(&scan, ".", source);
    for (const char *path; (path = g_queue_pop_head(&scan.unread));) {
        g_autofree char *text = NULL;
        g_autofree char *folder = g_path_get_dirname(path);
        if (known && g_file_get_contents(path, &text, NULL, NULL))
            known = read_text(&scan, folder, text);
    }
    return known;
}
