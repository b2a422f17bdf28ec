// An array subject's code is a statement, which sees its arrays and sizes by name.
#include "checks/array/judge.h"
#include "kernels/wrapper.h"

char *element_type(const char *named, struct encoding e) {
    e = part_of(e);
    if (named || (e.kind == KIND_FLOAT && e.width >= 32))
        return g_strdup(named ? named : e.width == 32 ? "float" : "double");
    return g_strdup_printf("%sint%u_t", e.kind == KIND_SIGNED ? "" : "u", 8 * element_bytes(e));
}

static void append_array(GString *text, const char *name, const char *qualifier, const char *named,
                         struct encoding e) {
    g_autofree char *type = element_type(named, e);
    g_autofree char *element = g_strconcat("*", name, NULL);
    g_string_append_printf(text, "    %1$s%2$s *%3$s = (%1$s%2$s *)conform_in.%3$s;\n", qualifier, type,
                           name);
    append_size_check(text, element, 8 * element_bytes(named ? e : part_of(e)));
}

const char *array_arguments(enum array_op op) {
    static const char *const lists[] = {[ARRAY_FILL] = "(out, n, key, offset, low, high)",
                                        [ARRAY_IOTA] = "(out, n)",
                                        [ARRAY_SUM] = "(x, n, out)",
                                        [ARRAY_DOT] = "(x, y, n, out)",
                                        [ARRAY_ARGMAX] = "(x, m, n, indices)",
                                        [ARRAY_ARGMIN] = "(x, m, n, indices)",
                                        [ARRAY_TOPK] = "(x, n, k, out, indices)",
                                        [ARRAY_SORT] = "(x, n, out)",
                                        [ARRAY_ARGSORT] = "(x, n, indices)"};
    return lists[op];
}

bool takes_rows(const char *code) {
    return g_regex_match_simple("(?<![\\w.])m\\b", code, G_REGEX_RAW, 0);
}

void append_array_wrapper(GString *text, const struct subject *s, int k) {
    const struct check *check = &s->check;
    g_string_append_printf(text,
                           "CONFORM_FUNCTION void conform_code_%d(struct conform_arrays conform_in) {\n", k);
    append_array(text, "x", "const ", s->operand_type, check_operand(check)->encoding);
    append_array(text, "y", "const ", s->operand_type, check_operand(check)->encoding);
    append_array(text, "out", "", s->result_type, check->format->encoding);
    append_array(text, "indices", "", NULL, index_format(&check->array)->encoding);
    g_string_append(
        text,
        "    void *workspace = (void *)conform_in.workspace;\n"
        "    const size_t m = conform_in.m, n = conform_in.n, k = conform_in.k, stage = conform_in.stage;\n"
        "    const uint64_t key = conform_in.key, offset = conform_in.offset;\n"
        "    const float scale = conform_in.scale, low = conform_in.low, high = conform_in.high;\n"
        "    (void)workspace, (void)m, (void)n, (void)k, (void)stage, (void)key, (void)offset;\n"
        "    (void)scale, (void)low, (void)high;\n    {\n");
    append_line_mark(text, s->file, s->line);
    g_string_append_printf(text, "%s\n;}\n}\n", s->code);
}
