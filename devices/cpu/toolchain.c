#include "devices/cpu/toolchain.h"
#include "devices/cache.h"
#include "devices/cpu/object_file.h"

static bool starts_with_any(const char *word, const char *const *prefixes) {
    while (*prefixes && !g_str_has_prefix(word, *prefixes))
        prefixes++;
    return *prefixes;
}

static bool is_file(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool names_link_inputs(const char *const *flags) {
    static const char *const prefixes[] = {"-l", "-Wl,", "-Xlinker", "-T", "@", NULL};
    for (; *flags; flags++)
        if (starts_with_any(*flags, prefixes) || is_file(*flags))
            return true;
    return false;
}

// These bring in a program, a profile, a precompiled header or more options, which may read anything.
static bool is_opaque(const char *word) {
    static const char *const prefixes[] = {
        "@",        "-B",        "-specs",   "--specs",     "-wrapper",    "-fplugin", "-fpass-plugin",
        "-load",    "-fprofile", "-fmodule", "-fauto-prof", "-fbranch-pr", "-Wa,",     "-Xassembler",
        "-include", "--include", "-flto",    "-fuse-ld=/",  "--ld-path",   "--config", "-mllvm",
        NULL};
    return starts_with_any(word, prefixes) && !g_str_has_prefix(word, "-Bs") &&
           strcmp(word, "-Bdynamic") != 0;
}

// A wrapper can have any name and pass any question on, but it lacks the real program's own strings.
static bool is_genuine(const char *path) {
    static const char *const marks[] = {"COLLECT_GCC_OPTIONS", "CCC_OVERRIDE_OPTIONS", "GNU assembler",
                                        "print-gc-sections"};
    g_autoptr(GBytes) file = path ? map_file(path) : NULL;
    g_autoptr(GBytes) strings = file ? object_section(file, ".rodata") : NULL;
    for (size_t i = 0; strings && i < G_N_ELEMENTS(marks); i++)
        if (bytes_contain(strings, marks[i]))
            return true;
    return false;
}

bool toolchain_is_plain(const char *program, const char *const *flags) {
    static const char *const variables[] = {"LD_PRELOAD", "LD_AUDIT", "COMPILER_PATH", "GCC_EXEC_PREFIX"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        if (*(g_getenv(variables[i]) ?: ""))
            return false;
    for (const char *const *flag = flags; *flag; flag++)
        if (is_opaque(*flag) || g_str_has_prefix(*flag, "-B"))
            return false;
    g_autofree char *path = g_find_program_in_path(program);
    return !names_link_inputs(flags) && is_genuine(path);
}

struct description {
    GString *material;
    GPtrArray *folders; // that the linker searches
    GHashTable *seen;
};

static void add_input(struct description *d, const char *word);

// libm.so and libc.so are linker scripts, which name the real files.
static void add_file(struct description *d, const char *path) {
    enum { LONGEST_SCRIPT = 1 << 16 };
    g_autoptr(GBytes) file = g_hash_table_add(d->seen, g_strdup(path)) ? map_file(path) : NULL;
    if (!file)
        return;
    cache_key_add_program(d->material, path);
    size_t size = g_bytes_get_size(file);
    if (!size || size > LONGEST_SCRIPT || is_elf(file))
        return;
    g_autofree char *text = g_strndup(g_bytes_get_data(file, NULL), size);
    g_auto(GStrv) words = g_strsplit_set(text, " \t\r\n(),\"", -1);
    g_autofree char *beside = g_path_get_dirname(path);
    for (char **word = words; *word; word++) {
        if (!strchr(*word, '.') && !g_str_has_prefix(*word, "-l"))
            continue;
        g_autofree char *neighbour = g_build_filename(beside, *word, NULL);
        add_input(d, *word);
        add_file(d, neighbour);
    }
}

static void add_input(struct description *d, const char *word) {
    add_file(d, word);
    if (strchr(word, '='))
        add_file(d, strchr(word, '=') + 1);
    for (guint i = 0; g_str_has_prefix(word, "-l") && i < d->folders->len; i++) {
        g_autofree char *shared = g_strdup_printf("%s/lib%s.so", (char *)d->folders->pdata[i], word + 2);
        g_autofree char *archive = g_strdup_printf("%s/lib%s.a", (char *)d->folders->pdata[i], word + 2);
        add_file(d, shared);
        add_file(d, archive);
    }
}

// The assembler and the linker may come from PATH, where a wrapper can take their place.
static bool add_tool(struct description *d, const char *name) {
    g_autofree char *path = g_find_program_in_path(name);
    g_autofree char *base = g_path_get_basename(name);
    g_autoptr(GBytes) file = path ? map_file(path) : NULL;
    if (!file)
        return false;
    cache_key_add_program(d->material, path);
    return g_regex_match_simple("(^|-)(as|ld)(\\.|$)", base, G_REGEX_RAW, 0) ? is_genuine(path)
                                                                             : is_elf(file);
}

// gcc's collect2 looks for the linker in the compiler's own folders, and then in PATH.
static bool add_linker(struct description *d, const char *commands, char **words) {
    const char *kind = NULL, *line = strstr(commands, "\nCOMPILER_PATH=");
    for (char **word = words; *word; word++)
        kind = g_str_has_prefix(*word, "-fuse-ld=") ? *word + strlen("-fuse-ld=") : kind;
    g_autofree char *name = g_strjoin(".", "ld", kind, NULL);
    g_autofree char *list =
        line ? g_strndup(strchr(line, '=') + 1, strcspn(strchr(line, '=') + 1, "\n")) : NULL;
    g_auto(GStrv) folders = g_strsplit(list ? list : "", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *path = g_build_filename(*folder, name, NULL);
        if (is_file(path))
            return add_tool(d, path);
    }
    return add_tool(d, name);
}

static bool add_command(struct description *d, const char *commands, const char *line, const char *folder) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, NULL) || !add_tool(d, *words) ||
        (g_str_has_suffix(*words, "collect2") && !add_linker(d, commands, words)))
        return false;
    g_ptr_array_set_size(d->folders, 0);
    for (char **word = words; *word; word++)
        if (g_str_has_prefix(*word, "-L"))
            g_ptr_array_add(d->folders, (*word)[2] || !word[1] ? *word + 2 : word[1]);
    for (char **word = words + 1; *word; word++) {
        // clang gives itself these two for HIP's wrapper header and for tuning.
        if (is_opaque(*word) && strcmp(*word, "-include") != 0 && strcmp(*word, "-mllvm") != 0)
            return false;
        // The present folder reaches the code only by way of the preprocessor.
        if (strstr(*word, folder) || strstr(*word, "-compilation-dir="))
            continue;
        cache_key_add(d->material, *word, strlen(*word));
        add_input(d, *word);
    }
    return true;
}

bool toolchain_describe(const char *commands, const char *folder, GString *material) {
    static const char *const variables[] = {"LD_LIBRARY_PATH", "LD_RUN_PATH", "LDEMULATION", "GNUTARGET"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        cache_key_add_words(material, (const char *[]){g_getenv(variables[i]), NULL});
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) lines = g_strsplit(commands, "\n", -1);
    struct description d = {material, folders, seen};
    int count = 0;
    for (char **line = lines; *line; line++) {
        if (**line != ' ' || !strcmp(*line, " (in-process)"))
            continue;
        if (!add_command(&d, commands, *line, folder))
            return false;
        count++;
    }
    return count;
}

// Macros leave a directive in pieces, as in "." "incbin", so quotes, spaces and line marks are passed over.
bool may_assemble_a_file(const char *text) {
    g_autoptr(GString) joined = g_string_new(NULL);
    for (const char *c = text; *c; c++)
        if (*c == '#' && (c == text || c[-1] == '\n'))
            c += strcspn(c, "\n") - 1;
        else if (*c != '"' && !g_ascii_isspace(*c))
            g_string_append_c(joined, g_ascii_tolower(*c));
    return strstr(joined->str, "incbin") || strstr(joined->str, ".include");
}
