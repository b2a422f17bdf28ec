// An array subject's code is a statement, which sees its arrays and sizes by name.
#include "enumerators/elements.h"
#include "kernels/wrapper.h"

// NVRTC has no such pragma.
static void append_with_unused_as_error(GString *text, const char *line) {
    g_string_append(text, "#ifndef __CUDACC_RTC__\n#pragma GCC diagnostic push\n"
                          "#pragma GCC diagnostic error \"-Wunused-variable\"\n#endif\n");
    append_line_mark(text, "code that names m is given all m rows; if that m is your own, rename it", 1);
    g_string_append_printf(text, "%s\n#ifndef __CUDACC_RTC__\n#pragma GCC diagnostic pop\n#endif\n", line);
}

// The compiler confirms what use_of_m read from the text. Code that was taken to have an m of its own finds
// no number by that name, and code that was taken to use the parameter must, if a call can have several rows.
static void append_rows_and_code(GString *text, const struct subject *s) {
    enum m_use use = prototype_is_whole(operation_prototype(s->check.op)) ? M_ABSENT : use_of_m(s->code);
    if (use == M_PARAMETER && operation_prototype(s->check.op)->operand_count &&
        s->check.array.limits.most_rows != 1) {
        // gcc's C compiler goes by the pragma at the end of the scope, and the others by that at the
        // declaration.
        append_with_unused_as_error(text, "    { const size_t m = conform_in.m;");
        append_statements(text, s);
        append_with_unused_as_error(text, "    }");
        return;
    }
    g_string_append(text, use == M_OWN
                              ? "    struct rename_your_own_m { char none; } m = {0};\n    (void)m;\n"
                              : "    const size_t m = conform_in.m;\n    (void)m;\n");
    append_statements(text, s);
}

static void append_arrays(GString *text, const struct subject *s) {
    struct variables all = variables_of(&s->check, s->operand_types, s->result_type);
    for (uint32_t i = 0; i < all.count; i++) {
        const struct variable *v = &all.list[i];
        struct encoding e = v->argument.encoding;
        if (v->is_spare)
            append_array(text, v, 0, "0");
        else if (v->is_operand)
            append_array(text, v, 0, "conform_in.operands[%u]", i);
        else
            append_array(text, v, 0, "conform_in.%s", strcmp(variable_name(v), "out") ? "other" : "out");
        append_size_check(text, "*", variable_name(v), 8 * element_bytes(v->type ? e : part_of(e)));
    }
}

static void append_scalars(GString *text, const struct check *check) {
    struct signature s = check_signature(check);
    g_string_append(text, "    void *workspace = (void *)conform_in.workspace;\n"
                          "    const size_t n = conform_in.n, k = conform_in.k, stage = conform_in.stage;\n"
                          "    (void)workspace, (void)n, (void)k, (void)stage;\n");
    if (!operation_prototype(check->op)->shaped)
        g_string_append(
            text, "    const uint64_t key = conform_in.key, offset = conform_in.offset;\n"
                  "    const float scale = conform_in.scale, low = conform_in.low, high = conform_in.high;\n"
                  "    (void)key, (void)offset, (void)scale, (void)low, (void)high;\n");
    for (uint32_t i = 0; i < s.scalar_count; i++)
        g_string_append_printf(text,
                               "    const %1$s %2$s = (%1$s)conform_in.scalars[%3$u];\n    (void)%2$s;\n",
                               scalar_type(s.scalars[i]), s.scalars[i].name, i);
}

void append_array_wrapper(GString *text, const struct subject *s, int k) {
    g_string_append_printf(text,
                           "CONFORM_FUNCTION void conform_code_%d(struct conform_arrays conform_in) {\n", k);
    append_arrays(text, s);
    append_scalars(text, &s->check);
    append_rows_and_code(text, s);
    g_string_append(text, "}\n");
}
