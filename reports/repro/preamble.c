// A built-in suite's preamble serves many subjects, and a reproducer keeps only the definitions that its own
// uses.
#include "reports/repro/repro.h"

// A top-level definition with the comments before it, or one line of anything else.
struct chunk {
    GString *text;
    char *name; // NULL if it is always kept
    bool kept;
};

static void clear_chunk(void *data) {
    struct chunk *chunk = data;
    g_string_free(chunk->text, true);
    g_free(chunk->name);
}

static char *defined_name(const char *text) {
    g_autoptr(GRegex) definition = g_regex_new(
        "^(?|#define (?!__)(\\w+)|(?:static|KERNEL|template|__device__|__attribute__\\(\\(.*?\\)\\))(?![^(]*\\bstruct \\w+(?:<.*>)? \\{)[^(]*?(\\w+)\\()",
        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(definition, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static GArray *chunks_of(char **lines) {
    GArray *chunks = g_array_sized_new(false, false, sizeof(struct chunk), 16);
    g_array_set_clear_func(chunks, clear_chunk);
    g_autoptr(GString) text = g_string_new(NULL);
    int depth = 0;
    for (; *lines; lines++) {
        const char *line = *lines;
        if (!*line || g_str_has_prefix(line, "#line "))
            continue;
        g_string_append_printf(text, "%s\n", line);
        for (const char *c = line; *c; c++)
            depth += (*c == '{') - (*c == '}');
        char last = line[strlen(line) - 1];
        bool directive = g_regex_match_simple("^#", text->str, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
        if (depth > 0 || last == '\\' || !(directive || ((last == '}' || last == ';') && *line != '/')))
            continue;
        struct chunk chunk = {g_string_new(text->str), defined_name(text->str), false};
        g_array_append_val(chunks, chunk);
        g_string_truncate(text, 0);
    }
    return chunks;
}

// By its name, or by a prefix that ## completes.
static bool is_used(const char *name, const char *text) {
    g_autofree char *pattern = g_strdup_printf("\\b(%s\\b|%.*s_##)", name, (int)strcspn(name, "_"), name);
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static void append_used(GString *out, char **lines, const struct row *row) {
    g_autoptr(GArray) chunks = chunks_of(lines);
    g_autoptr(GString) used = g_string_new(row->code);
    for (bool grew = true; grew;) {
        grew = false;
        for (struct chunk *c = (struct chunk *)chunks->data; c < (struct chunk *)chunks->data + chunks->len;
             c++)
            if (!c->kept && (!c->name || is_used(c->name, used->str))) {
                g_string_append_printf(used, "\n%s", c->text->str);
                c->kept = grew = true;
            }
    }
    g_autoptr(GString) kept = g_string_new(NULL);
    for (struct chunk *c = (struct chunk *)chunks->data; c < (struct chunk *)chunks->data + chunks->len; c++)
        g_string_append(kept, c->kept ? c->text->str : "");
    g_autoptr(GRegex) emptied =
        g_regex_new("^#if.*\n(#el.*\n)*#endif\n", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *tidy = g_regex_replace_literal(emptied, kept->str, -1, 0, "", 0, NULL);
    g_string_append(out, tidy);
}

// The run-time compilers were told that plain functions are the GPU's. nvcc has no such option.
static void append_for_gpu(GString *text, const char *body, bool hip) {
    g_auto(GStrv) lines = g_strsplit(body, "\n", -1);
    bool inside = false;
    for (char **line = lines; *line; line++) {
        bool plain = g_str_has_prefix(*line, "#include \"") || g_str_has_prefix(*line, "#include </") ||
                     (strstr(*line, "inline") && !strstr(*line, "__device__"));
        if (inside ? !line[1] || (!plain && g_str_has_prefix(*line, "#include <")) : plain) {
            inside = !inside;
            g_string_append(text, hip      ? inside ? "#pragma clang force_cuda_host_device begin\n"
                                                    : "#pragma clang force_cuda_host_device end\n"
                                  : inside ? "#define inline __device__ inline\n"
                                           : "#undef inline\n");
        }
        g_string_append_printf(text, line[1] ? "%s\n" : "%s", *line);
    }
}

void append_preamble(GString *text, const struct repro *r) {
    g_auto(GStrv) lines = g_strsplit(r->row->preamble, "\n", -1);
    g_autoptr(GString) body = g_string_new(NULL);
    if (r->record->built_in)
        append_used(body, lines, r->row);
    for (char **line = lines; *line && !r->record->built_in; line++)
        if (!g_str_has_prefix(*line, "#line ") && (**line || line[1]))
            g_string_append_printf(body, "%s\n", *line);
    if (takes_device_code(&r->record->device) && repro_language(r) != LANGUAGE_OPENCL)
        append_for_gpu(text, body->str, repro_language(r) == LANGUAGE_HIP);
    else
        g_string_append(text, body->str);
}
