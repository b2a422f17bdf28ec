#include "kernels/suite.h"
#include "checks/accuracy/profile.h"
#include "checks/family.h"
#include "kernels/embedded.h"

struct suite *suite_new(const char *name) {
    struct suite *suite = g_new(struct suite, 1);
    // Where gcc would hold back to 256-bit vectors, the last flag halves a cheap subject's time.
    *suite = (struct suite){.flags = "-O3 -march=native",
                            .x86_flags = "-mprefer-vector-width=512",
                            .gpu_flags = "",
                            .include_flags = g_ptr_array_new(),
                            .link_flags = g_ptr_array_new(),
                            .subjects = g_array_new(false, false, sizeof(struct subject)),
                            .strings = g_string_chunk_new(4096)};
    suite->name = suite_keep(suite, name);
    return suite;
}

void suite_free(struct suite *suite) {
    g_array_unref(suite->subjects);
    g_ptr_array_unref(suite->include_flags);
    g_ptr_array_unref(suite->link_flags);
    g_string_chunk_free(suite->strings);
    g_free(suite);
}

// Equal texts share one pointer.
const char *suite_keep(struct suite *suite, const char *text) {
    return g_string_chunk_insert_const(suite->strings, text);
}

bool append_include(GString *preamble, const char *folder, const char *name, GError **error) {
    const char *built_in = g_str_has_prefix(name, "shared/") ? embedded_text(embedded_suites, name) : NULL;
    if (built_in) {
        g_string_append_printf(preamble, "#line 1 \"%s\"\n%s", name, built_in);
        return true;
    }
    g_autofree char *base = g_canonicalize_filename(folder ? folder : ".", NULL);
    g_autofree char *path = g_canonicalize_filename(name, base);
    bool local = folder && g_file_test(path, G_FILE_TEST_EXISTS);
    // A header's name has no escapes, but either pair of delimiters takes an absolute path.
    const char *text = local ? path : name;
    bool quoted = local && !strchr(text, '"');
    if (strpbrk(text, quoted ? "\r\n" : ">\r\n"))
        return fail(error, FAULT_INPUT,
                    "no #include line can name the header %s; write it bare, as in math.h", text);
    g_string_append_printf(preamble, quoted ? "#include \"%s\"\n" : "#include <%s>\n", text);
    return true;
}

const char *native_type(const struct format *format) {
    return format == format_find("f32") ? "float" : format == format_find("f64") ? "double" : NULL;
}

struct suite *suite_of_expression(const char *code, const struct check *check, const char *const *includes,
                                  bool typed, GError **error) {
    g_autoptr(Suite) suite = suite_new("expr");
    g_autoptr(GString) preamble = g_string_new(NULL);
    suite->is_expression = suite->portable = true;
    for (; includes && *includes; includes++) {
        if (!append_include(preamble, ".", *includes, error))
            return NULL;
        suite->language = language_for_both(suite->language, language_of_header(*includes));
    }
    // A name alone would be a statement that does nothing.
    bool is_name = check_has_cases(check) && g_regex_match_simple("^[\\w:]+$", code, 0, 0);
    g_autofree char *call = g_strconcat(code, is_name ? check_signature(check).arguments : "", NULL);
    struct subject subject = {
        .name = suite_keep(suite, code),
        .code = suite_keep(suite, call),
        .source = check_source(check, "the command line"),
        .check = *check,
        .language = suite->language,
        .preamble = suite_keep(suite, preamble->str),
        .result_type = typed && !operation_is_predicate(check->op) ? native_type(check->format) : NULL,
        .file = "--expr",
        .line = 1};
    for (uint32_t i = 0; i < MOST_OPERANDS && typed; i++)
        subject.operand_types[i] = native_type(operand_format(check, i));
    g_array_append_val(suite->subjects, subject);
    return g_steal_pointer(&suite);
}

struct suite *suite_of_results(const char *suite_name, const char *name, const struct check *check) {
    struct suite *suite = suite_new(suite_name);
    struct subject subject = {.name = suite_keep(suite, name),
                              .code = "",
                              .source = check_source(check, "the user's own choice"),
                              .check = *check,
                              .preamble = ""};
    suite->flags = suite->x86_flags = "";
    suite->portable = true;
    g_array_append_val(suite->subjects, subject);
    return suite;
}
