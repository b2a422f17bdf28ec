// The shape of the source tree: docs/architecture.md.
#include "tests/program.h"

// Each includes only itself and those before it.
static const char *const layers[] = {"include",  "support", "formats", "operations", "enumerators",
                                     "checks",   "record",  "devices", "kernels",    "sweep",
                                     "schedule", "reports", "streams", "job",        "library",
                                     "python",   "cli",     "tests",   "bench"};

enum { MOST_FILES_IN_A_FOLDER = 32, MOST_FILES_THAT_NAME_WHOLE_ARRAYS = 8 };

static GPtrArray *sources; // paths from the root

static void find_sources(const char *folder) {
    g_autofree char *place = g_build_filename(SOURCE_ROOT, folder, NULL);
    g_autoptr(GDir) entries = g_dir_open(place, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_regex_match_simple("\\.(c|h|cu|cuh|hpp)$", name, 0, 0))
            g_ptr_array_add(sources, g_steal_pointer(&path));
        else
            find_sources(path);
    }
}

static void find_all_sources(void) {
    sources = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(layers); i++)
        find_sources(layers[i]);
    cr_assert_gt(sources->len, G_N_ELEMENTS(layers));
}

static void forget_sources(void) {
    g_ptr_array_unref(sources);
}

TestSuite(layers, .init = find_all_sources, .fini = forget_sources);

static char *source_text(const char *path) {
    g_autofree char *place = g_build_filename(SOURCE_ROOT, path, NULL);
    return file_text(place);
}

static bool is_source(const char *path) {
    return g_ptr_array_find_with_equal_func(sources, path, g_str_equal, NULL);
}

// The project's files that one includes, from the root or from its own folder.
static GPtrArray *includes_of(const char *path) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *code = source_text(path), *folder = g_path_get_dirname(path);
    g_autoptr(GRegex) line = g_regex_new("^ *# *include *[\"<]([^\">]+)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(line, code, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1), *from = g_strconcat("/", folder, NULL);
        g_autofree char *beside = g_canonicalize_filename(name, from);
        if (is_source(beside + 1) || is_source(name))
            g_ptr_array_add(found, g_strdup(is_source(beside + 1) ? beside + 1 : name));
    }
    return found;
}

static size_t layer_of(const char *path) {
    size_t i = 0;
    while (!g_str_has_prefix(path, layers[i]) || path[strlen(layers[i])] != '/')
        i++;
    return i;
}

Test(layers, a_folder_includes_only_those_before_it) {
    size_t includes = 0;
    for (size_t i = 0; i < sources->len; i++) {
        const char *path = sources->pdata[i];
        g_autoptr(GPtrArray) included = includes_of(path);
        for (size_t j = 0; j < included->len; j++, includes++)
            cr_expect_leq(layer_of(included->pdata[j]), layer_of(path), "%s includes %s", path,
                          (char *)included->pdata[j]);
    }
    cr_expect_gt(includes, 0);
}

Test(layers, every_folder_that_is_compiled_has_its_place) {
    json_auto_t *commands = json_load_file(BUILD_ROOT "/compile_commands.json", 0, NULL);
    size_t i = 0;
    json_t *command = NULL;
    cr_assert(json_array_size(commands));
    json_array_foreach (commands, i, command) {
        const char *file = text(command, "file");
        if (!g_str_has_prefix(file, BUILD_ROOT "/"))
            cr_expect(is_source(file + strlen(SOURCE_ROOT "/")), "%s is in no layer", file);
    }
}

// x.c and x.h are one module.
static const char *module_of(const char *path) {
    g_autofree char *stem = g_strndup(path, strrchr(path, '.') - path);
    return g_intern_string(stem);
}

// A depth-first walk, which takes each module out of `uses` when it has seen all that the module leads to.
static void expect_no_circle(GHashTable *uses, const char *module, GPtrArray *trail) {
    unsigned start = 0;
    if (g_ptr_array_find(trail, module, &start)) {
        g_autoptr(GString) circle = g_string_new(NULL);
        for (size_t i = start; i < trail->len; i++)
            g_string_append_printf(circle, "%s -> ", (char *)trail->pdata[i]);
        cr_expect_fail("a circle of includes: %s%s", circle->str, module);
        return;
    }
    const GPtrArray *used = g_hash_table_lookup(uses, module);
    g_ptr_array_add(trail, (void *)module);
    for (size_t i = 0; used && i < used->len; i++)
        expect_no_circle(uses, used->pdata[i], trail);
    g_ptr_array_remove_index(trail, trail->len - 1);
    g_hash_table_remove(uses, module);
}

Test(layers, no_files_include_each_other_in_a_circle) {
    g_autoptr(GHashTable) uses = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < sources->len; i++) {
        const char *module = module_of(sources->pdata[i]);
        if (!g_hash_table_contains(uses, module))
            g_hash_table_insert(uses, (void *)module, g_ptr_array_new());
        g_autoptr(GPtrArray) included = includes_of(sources->pdata[i]);
        for (size_t j = 0; j < included->len; j++)
            if (module_of(included->pdata[j]) != module)
                g_ptr_array_add(g_hash_table_lookup(uses, module), (void *)module_of(included->pdata[j]));
    }
    g_autoptr(GPtrArray) trail = g_ptr_array_new();
    for (size_t i = 0; i < sources->len; i++)
        expect_no_circle(uses, module_of(sources->pdata[i]), trail);
}

Test(layers, no_folder_is_crowded) {
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < sources->len; i++) {
        g_autofree char *folder = g_path_get_dirname(sources->pdata[i]);
        void *key = (void *)g_intern_string(folder);
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key)) + 1;
        g_hash_table_insert(counts, key, GSIZE_TO_POINTER(count));
        cr_expect_leq(count, MOST_FILES_IN_A_FOLDER, "%s/ has %zu C files or more", folder, count);
    }
}

Test(layers, few_files_know_how_a_subject_is_called) {
    g_autoptr(GString) naming = g_string_new(NULL);
    size_t count = 0;
    for (size_t i = 0; i < sources->len; i++) {
        const char *path = sources->pdata[i];
        g_autofree char *code = source_text(path);
        if (!g_str_has_prefix(path, "tests/") && strcasestr(code, "whole_array")) {
            g_string_append_printf(naming, " %s", path);
            count++;
            cr_expect_not(g_str_has_prefix(path, "checks/"), "%s names whole_array", path);
        }
    }
    cr_expect_leq(count, MOST_FILES_THAT_NAME_WHOLE_ARRAYS, "whole_array is named in%s", naming->str);
}
