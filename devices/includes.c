#include "devices/includes.h"
#include "devices/cache.h"
#include <stdlib.h>

// A directive may have comments in it or before it. A match with no name is an input that cannot be followed.
#define GAP "(?:[ \\t\\f\\v]|/\\*(?s:.*?)\\*/)*+"
static const char mention_pattern[] =
    "(?:(?:#|%:)" GAP "(?:include(?:_next)?|import|embed)\\b|__has_(?:include(?:_next)?|embed)" GAP "\\()" GAP
    "(?:[<\"]([^>\"\\n]+))?|\\.(?:incbin|include)[ \\t]*\\\\?\"|__(?:DATE|TIME|TIMESTAMP)__";

// Whether a # follows other text on its line, as it does in prose. 0xbf ends a byte order mark.
static bool is_stray(const char *text, int at) {
    if (text[at] != '#')
        return false;
    while (at && strchr(" \t\f\v", text[at - 1]))
        at--;
    return at && !strchr("\r\n\xbf", text[at - 1]) && !(at > 1 && g_str_has_prefix(text + at - 2, "*/"));
}

struct scan {
    GPtrArray *folders;
    GHashTable *seen;
    GQueue unread; // paths, owned by `seen`
    GRegex *splice, *mention;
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
    g_autofree char *joined = g_regex_replace_literal(scan->splice, text, -1, 0, "", 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(scan->mention, joined, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int at = 0;
        if (g_match_info_fetch_pos(match, 0, &at, NULL) && is_stray(joined, at))
            continue;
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
    g_autoptr(GRegex) mention = g_regex_new(mention_pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GRegex) splice = g_regex_new("\\\\[ \\t]*\\r?\\n", G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    struct scan scan = {folders, seen, G_QUEUE_INIT, splice, mention, material};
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
        size_t length = 0;
        if (known && g_file_get_contents(path, &text, &length, NULL))
            known = strlen(text) == length && read_text(&scan, folder, text);
    }
    return known;
}
