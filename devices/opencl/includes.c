#include "devices/opencl/includes.h"
#include <stdlib.h>

enum { LONGEST_TEXT = 64 << 20 };

const char *const opencl_empty_headers[] = {"float.h",  "limits.h", "math.h",   "stdbool.h",
                                            "stddef.h", "stdint.h", "string.h", NULL};

// Comments and literals are matched so as to be passed over. A directive takes the comments that are on its
// line.
#define GAP "(?:[ \\t\\f\\v]|\\\\\\r?\\n|/\\*(?s:.*?)\\*/)*+"
#define REST "(?:\\\\\\r?\\n|/\\*(?s:.*?)\\*/|//.*|.)*+"
static const char token_pattern[] =
    "^" GAP "(?<directive>#)" GAP "(?:include\\b" GAP "(?<name>\"[^\"\\n]+\"|<[^>\\n]+>)?" REST
    "|(?<once>pragma" GAP "once\\b))"
    "|/\\*(?s:.*?)\\*/|//(?:\\\\\\r?\\n|.)*+|\"(?:\\\\(?s:.)|[^\"\\\\\\n])*+\"|'(?:\\\\(?s:.)|[^'\\\\\\n])*+'";

struct expansion {
    GString *text;
    const char *const *folders;
    GRegex *token;
    GPtrArray *open;    // the real paths of the files that are being read
    GPtrArray *guarded; // likewise, of all that have been met, so that each has a number
};

// Where the compiler believes that it is.
struct place {
    char *file; // in quotes
    long line;
};

static void append_mark(GString *text, struct place place) {
    g_string_append_printf(text, "\n#line %ld %s\n", place.line, place.file);
}

static void pass_over(struct place *place, const char *from, const char *to) {
    for (const char *end; (end = memchr(from, '\n', (size_t)(to - from))); from = end + 1) {
        char *file = NULL;
        long line = g_str_has_prefix(from, "#line ") ? strtol(from + strlen("#line "), &file, 10) : 0;
        place->line = line ? line : place->line + 1;
        if (line && g_str_has_prefix(file, " \"")) {
            g_free(place->file);
            place->file = g_strndup(file + 1, (size_t)(end - file - 1));
        }
    }
}

static char *file_in(const char *folder, const char *name) {
    g_autofree char *path = g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

static void expand(struct expansion *e, const char *text, const char *path, const char *guard);

// A file that includes itself has a guard, or else does not compile anywhere.
static bool include_file(struct expansion *e, const char *path) {
    g_autofree char *text = NULL, *real = realpath(path, NULL);
    if (!real || !g_file_get_contents(path, &text, NULL, NULL))
        return false;
    if (g_ptr_array_find_with_equal_func(e->open, real, g_str_equal, NULL))
        return true;
    guint number = e->guarded->len;
    if (!g_ptr_array_find_with_equal_func(e->guarded, real, g_str_equal, &number))
        g_ptr_array_add(e->guarded, g_strdup(real));
    number = MIN(number, e->guarded->len - 1);
    g_autofree char *guard = g_strdup_printf("CONFORM_ONCE_%u", number);
    g_ptr_array_add(e->open, real);
    g_string_append_printf(e->text, "#ifndef %s", guard);
    expand(e, text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0), path, guard);
    g_string_append(e->text, "\n\n#endif");
    g_ptr_array_remove_index(e->open, e->open->len - 1);
    return true;
}

// `written` has its quotes or brackets, and is empty where a macro names the header.
static void include(struct expansion *e, const char *written, const char *from) {
    if (!*written) {
        g_string_append(e->text, "#error on OpenCL, an include line must name its header without a macro");
        return;
    }
    g_autofree char *name = g_strndup(written + 1, strlen(written) - 2), *beside = g_path_get_dirname(from);
    g_autofree char *path = *written == '"' || g_path_is_absolute(name) ? file_in(beside, name) : NULL;
    if (!path && g_strv_contains(opencl_empty_headers, name))
        return;
    for (const char *const *folder = e->folders; !path && *folder; folder++)
        path = file_in(*folder, name);
    if (!path || !include_file(e, path))
        g_string_append_printf(e->text, "#error cannot read the header %s; -I names a folder to look in",
                               written);
}

static void expand(struct expansion *e, const char *text, const char *path, const char *guard) {
    g_autofree char *escaped = g_strescape(path, NULL);
    struct place place = {g_strdup_printf("\"%s\"", escaped), 1};
    append_mark(e->text, place);
    g_autoptr(GMatchInfo) match = NULL;
    int copied = 0, start = 0, end = 0;
    for (g_regex_match(e->token, text, 0, &match); g_match_info_matches(match) && e->text->len < LONGEST_TEXT;
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch_named(match, "name");
        g_autofree char *once = g_match_info_fetch_named(match, "once");
        g_autofree char *directive = g_match_info_fetch_named(match, "directive");
        if (!directive || !*directive || !g_match_info_fetch_pos(match, 0, &start, &end))
            continue;
        g_string_append_len(e->text, text + copied, start - copied);
        pass_over(&place, text + copied, text + end);
        copied = end;
        if (once && *once) {
            g_string_append_printf(e->text, "#define %s", guard);
            continue;
        }
        include(e, name ? name : "", path);
        append_mark(e->text, place);
    }
    g_string_append(e->text, text + copied);
    g_free(place.file);
}

char *opencl_include_headers(const char *source, const char *const *folders, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GRegex) token = g_regex_new(token_pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GPtrArray) open = g_ptr_array_new(), guarded = g_ptr_array_new_with_free_func(g_free);
    expand(&(struct expansion){text, folders, token, open, guarded}, source, "conform", "CONFORM_ONCE");
    if (text->len < LONGEST_TEXT)
        return g_string_free(g_steal_pointer(&text), false);
    fail(error, FAULT_COMPILE, "with all its headers, the code is longer than %d MiB", LONGEST_TEXT >> 20);
    return NULL;
}
