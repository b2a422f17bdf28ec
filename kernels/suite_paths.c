#include "kernels/suite_paths.h"

enum kind { INCLUDE_PATH, SOURCE, LIBRARY_PATH, LIBRARY, KINDS };

static void add_flag(struct suite *suite, enum kind kind, const char *option, const char *value) {
    g_autofree char *flag = g_strconcat(option, value, NULL);
    g_ptr_array_add(kind == INCLUDE_PATH ? suite->include_flags : suite->link_flags,
                    (char *)suite_keep(suite, flag));
}

// The loader must find a shared library again. -Wl, would split a path at its commas.
static void add_run_path(struct suite *suite, const char *folder) {
    const char *const words[] = {"-Xlinker", "-rpath", "-Xlinker", folder};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        add_flag(suite, LIBRARY_PATH, "", words[i]);
}

static bool take_one(struct suite *suite, enum kind kind, const char *text, const char *folder,
                     GError **error) {
    static const char *const options[] = {"-I", "", "-L", ""};
    g_autofree char *base = g_canonicalize_filename(folder ? folder : ".", NULL);
    g_autofree char *path = g_canonicalize_filename(text, base);
    g_autofree char *parent = g_path_get_dirname(path);
    bool is_folder = kind == INCLUDE_PATH || kind == LIBRARY_PATH;
    if (kind == LIBRARY && !g_regex_match_simple("/|\\.(a|o|so)(\\.|$)", text, G_REGEX_RAW, 0)) {
        add_flag(suite, kind, g_str_has_prefix(text, "-l") ? "" : "-l", text);
        return true;
    }
    if (!g_file_test(path, is_folder ? G_FILE_TEST_IS_DIR : G_FILE_TEST_IS_REGULAR))
        return fail(error, FAULT_INPUT, "there is no %s %s", is_folder ? "folder" : "file", path);
    add_flag(suite, kind, options[kind], path);
    if (kind >= LIBRARY_PATH)
        add_run_path(suite, is_folder ? path : parent);
    return true;
}

bool take_paths(struct suite *suite, struct keys keys, const char *folder) {
    static const char *const names[] = {"include_paths", "sources", "library_paths", "libraries"};
    g_ptr_array_set_size(suite->include_flags, 0);
    g_ptr_array_set_size(suite->link_flags, 0);
    for (enum kind kind = 0; kind < KINDS; kind++) {
        const struct node *list = keys_take(keys, names[kind]);
        for (guint i = 0; i < node_count(list); i++) {
            const char *text = "";
            if (!node_text(node_item(list, i), &text, keys.error))
                return false;
            if (!take_one(suite, kind, text, folder, keys.error))
                return node_blame(node_item(list, i), keys.error);
        }
    }
    return true;
}
