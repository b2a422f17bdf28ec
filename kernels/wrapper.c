#include "kernels/wrapper.h"

void append_line_mark(GString *text, const char *file, int line) {
    g_autofree char *escaped = g_strescape(file, NULL);
    g_string_append_printf(text, "#line %d \"%s\"\n", line, escaped);
}

uint32_t wrapper_operand_bits(const struct check *check, uint32_t i) {
    return 8 * storage_bytes(operand_encoding(check, i)) * check_lanes(check);
}

uint32_t wrapper_result_bits(const struct check *check) {
    return 8 * storage_bytes(check_result(check)) * check_lanes(check);
}

// An array of negative size is the one static assertion that every dialect of C and C++ takes.
void append_size_check(GString *text, const char *prefix, const char *variable, uint32_t bits) {
    g_string_append_printf(
        text,
        "    (void)sizeof(char[sizeof %s%s == %u ? 1 : -1]); /* the type must be as wide as its format */\n",
        prefix, variable, bits / 8);
}

void append_statements(GString *text, const struct subject *s) {
    g_string_append(text, "    {\n");
    append_line_mark(text, s->file, s->line);
    g_string_append_printf(text, "%s\n;}\n", s->code);
}

static void append_code(GString *text, const struct subject *s) {
    g_string_append(text, "(\n");
    append_line_mark(text, s->file, s->line);
    g_string_append_printf(text, "%s\n", s->code);
    append_line_mark(text, s->file, s->line);
    g_string_append_c(text, ')');
}

// Inside a template, a name that the headers lack is no error: it only rules out that overload.
static void append_detection(GString *text, const struct subject *s, int k, const char *operand,
                             const char *result) {
    static const char parameters[] = "T a, T b, T c, const T *a_address, T *scratch";
    g_string_append_printf(
        text, "template <class T> CONFORM_FUNCTION auto conform_try_%d(int, %s) -> decltype((void)", k,
        parameters);
    append_code(text, s);
    g_string_append_printf(
        text,
        ", conform_found<true>()) {\n    return ((void)a, (void)b, (void)c, (void)a_address, (void)scratch, conform_found<true>());\n}\n"
        "template <class T> CONFORM_FUNCTION conform_found<false> conform_try_%1$d(long, T, T, T, const T *, T *) { return {}; }\n"
        "template <class T> CONFORM_FUNCTION %2$s conform_run_%1$d(conform_found<false>, T, T, T, const T *, T *) { return {}; }\n"
        "template <class T> CONFORM_FUNCTION %2$s conform_run_%1$d(conform_found<true>, %3$s) {\n"
        "    (void)b, (void)c, (void)a_address, (void)scratch;\n"
        "    return ",
        k, result, parameters);
    append_code(text, s);
    g_string_append_printf(text, "%s;\n}\n", s->result_type ? "" : " | 0");
    g_string_append_printf(
        text,
        "CONFORM_FUNCTION auto conform_probe_%1$d(%2$s *x) { return conform_try_%1$d(0, *x, *x, *x, x, x); }\n"
        "typedef decltype(conform_probe_%1$d(0)) conform_found_%1$d;\n",
        k, operand);
}

// A call's lanes side by side, in at least a byte.
static uint32_t call_bits(struct encoding e, uint32_t lanes) {
    return MAX(lane_bits(e) * lanes, 8);
}

static void append_operands(GString *text, const struct subject *s, const struct variables *all) {
    struct encoding e = all->list[0].argument.encoding;
    if (s->check.packed && e.width <= 8)
        g_string_append_printf(text, "    conform_in.a = (conform_in.a & 0xff) | conform_in.a >> 16 << %u;\n",
                               lane_bits(e));
    if (check_joins_lanes(&s->check))
        g_string_append(
            text,
            "    conform_in.a = (uint32_t)conform_in.a << conform_in.view.shift | conform_in.view.other_a;\n"
            "    conform_in.b = (uint32_t)conform_in.b << conform_in.view.shift | conform_in.view.other_b;\n");
    for (const struct variable *v = all->list; v < all->list + all->count; v++) {
        if (!v->is_operand || (v->is_spare && !s->optional))
            continue;
        uint32_t bits = call_bits(v->argument.encoding, v->argument.lanes);
        g_autofree char *place = g_strconcat("conform_bits_", variable_name(v), NULL);
        g_string_append_printf(text, "    uint%1$u_t %2$s = (uint%1$u_t)conform_in.%3$s;\n", bits, place,
                               variable_name(v));
        append_value(text, "    ", v, place);
        if (v->type)
            append_size_check(text, "", variable_name(v), bits);
        g_string_append_printf(text, "    (void)%s;\n", variable_name(v));
    }
    if (s->operand_types[0] || s->optional)
        g_string_append_printf(
            text,
            "    const CONFORM_MEMORY %1$s *a_address = (const CONFORM_MEMORY %1$s *)conform_in.a_address;\n"
            "    CONFORM_MEMORY %1$s *scratch = (CONFORM_MEMORY %1$s *)conform_in.scratch;\n"
            "    (void)a_address, (void)scratch;\n",
            value_type(all->list));
}

static void append_return(GString *text, const struct subject *s) {
    const struct check *check = &s->check;
    uint32_t width =
                 conventions[s->convention].widens ? 32 : call_bits(check_result(check), check_lanes(check)),
             lane = lane_bits(check_result(check));
    if (!check_signature(check).results[0].format && check_result(check).width == 1) {
        g_string_append(text, "    return (uint16_t)(conform_value > 0xffff ? 0xffff : conform_value);\n");
        return;
    }
    g_string_append_printf(text, "    uint%u_t conform_bits;\n", width);
    if (s->result_type) {
        append_size_check(text, "", "conform_value", width);
        g_string_append(text, "    memcpy(&conform_bits, (void *)&conform_value, sizeof conform_bits);\n");
    } else {
        g_string_append_printf(text, "    conform_bits = (uint%u_t)conform_value;\n", width);
    }
    if (conventions[s->convention].widens)
        g_string_append_printf(
            text,
            "    uint16_t conform_folded = conform_fold(conform_bits, (uint32_t)conform_in.a, %u);\n"
            "    return conform_in.view.raw ? (uint16_t)(conform_bits >> conform_in.view.shift) : conform_folded;\n",
            check->format->encoding.fraction_bits);
    else if (check->packed && lane < 16)
        g_string_append_printf(text, "    return (conform_bits & %u) | (uint32_t)conform_bits >> %u << 16;\n",
                               (1u << lane) - 1, lane);
    else
        g_string_append(text, "    return conform_bits;\n");
}

void append_wrapper(GString *text, const struct subject *s, int k) {
    struct variables all = variables_of(&s->check, s->operand_types, s->result_type);
    const char *result = s->result_type ? s->result_type : "uint64_t";
    if (s->optional)
        append_detection(text, s, k, value_type(all.list), result);
    g_string_append_printf(text,
                           "CONFORM_FUNCTION uint%u_t conform_code_%d(struct conform_call conform_in) {\n",
                           wrapper_result_bits(&s->check), k);
    append_operands(text, s, &all);
    g_string_append_printf(text, "    %s conform_value = ", result);
    if (s->optional) {
        g_string_append_printf(text, "conform_run_%1$d(conform_found_%1$d(), a, b, c, a_address, scratch);\n",
                               k);
    } else {
        append_code(text, s);
        // Only an integer can be or-ed: a float here would be converted by value, and never be taken for its
        // bits.
        g_string_append(
            text, s->result_type ? ";\n" : " | 0; /* the value must be an integer: the result's bits */\n");
    }
    append_line_mark(text, s->file, s->line);
    append_return(text, s);
    g_string_append(text, "}\n");
}
