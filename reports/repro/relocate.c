#include "reports/repro/relocate.h"
#include <stdlib.h>

struct move {
    struct record *record;
    char *folder, *directory; // what the record's folder and directory are now
};

static bool is_within(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") ? strlen(folder) : 0;
    return !strncmp(path, folder, length) && (!path[length] || path[length] == '/');
}

// What lies from `now` as `path` lay from `then`, if there is such a file. The two climb together while the
// path is outside.
static char *moved_with(const char *path, const char *then, const char *now) {
    if (!then || !now || !g_path_is_absolute(then))
        return NULL;
    if (!is_within(path, then)) {
        g_autofree char *above_then = g_path_get_dirname(then);
        g_autofree char *above_now = g_path_get_dirname(now);
        return strcmp(above_then, then) ? moved_with(path, above_then, above_now) : NULL;
    }
    g_autofree char *moved = g_build_filename(now, path + strlen(then), NULL);
    return g_file_test(moved, G_FILE_TEST_EXISTS) ? g_steal_pointer(&moved) : NULL;
}

// A copy beside the record comes before the original, since that is the one its user will mend. NULL if there
// is neither.
static char *find(const struct move *m, const char *text) {
    const char *directory = m->record->directory;
    g_autofree char *path =
        g_canonicalize_filename(text, directory && g_path_is_absolute(directory) ? directory : NULL);
    char *found = moved_with(path, m->record->folder, m->folder);
    if (!found && g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    return found ? found : moved_with(path, directory, m->directory);
}

// The second group of each match is a path.
static gboolean replace_path(const GMatchInfo *match, GString *out, void *move) {
    g_autofree char *before = g_match_info_fetch(match, 1);
    g_autofree char *path = g_match_info_fetch(match, 2);
    g_autofree char *found = find(move, path);
    g_string_append_printf(out, "%s%s", before, found ? found : path);
    return false;
}

static const char *relocated(struct move *m, const char *pattern, const char *text) {
    g_autoptr(GRegex) paths = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *replaced = g_regex_replace_eval(paths, text, -1, 0, 0, replace_path, m, NULL);
    return record_keep(m->record, replaced);
}

void record_relocate(struct record *record, const char *folder) {
    static const char *const path_option = "^-(I|L|isystem|iquote|idirafter|include|imacros)$";
    struct move m = {record, realpath(folder, NULL), realpath(".", NULL)};
    char **flags = (char **)record->flags;
    for (guint i = 0; flags[i]; i++)
        flags[i] = (char *)relocated(&m,
                                     i && g_regex_match_simple(path_option, flags[i - 1], G_REGEX_RAW, 0)
                                         ? "\\A()(.+)"
                                         : "\\A(-I|-L|-isystem|-iquote|@|-Wl,-rpath[,=]|(?=.*[./]))([^-].*)",
                                     flags[i]);
    if (record->cc)
        record->cc = relocated(&m, "\\A()(.*/.*)", record->cc);
    for (struct row *row = record->rows; row < record->rows + record->row_count; row++)
        if (sum_of_causes(row->outcome.failing) && !record->built_in)
            row->preamble = relocated(&m, "^(#include [\"<])(/[^\">\n]*)", row->preamble);
    free(m.folder);
    free(m.directory);
}
