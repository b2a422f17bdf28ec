#include "kernels/opencl/vectors.h"

static uint32_t width_of(const char *type) {
    return type && g_regex_match_simple("^(half|float|double|u?(char|short|int|long))(2|3|4|8|16)$", type,
                                        G_REGEX_RAW, 0)
               ? (uint32_t)strtoul(type + strcspn(type, "12348"), NULL, 10)
               : 1;
}

uint32_t vector_width(const struct check *check, const struct variables *all) {
    for (uint32_t i = 0; i < all->used_count && !check->packed; i++)
        if (width_of(all->list[i].type) > 1)
            return width_of(all->list[i].type);
    return 1;
}

const char *vector_storage(struct encoding e) {
    return storage_bytes(e) == 2 ? "ushort" : storage_bytes(e) == 4 ? "uint" : "ulong";
}

// A compare's flag keeps all its bits, so that no wrong answer is cut down to a right one.
static const char *own_bits(struct encoding e) {
    return e.width > 1 && e.width <= 8 ? "uchar" : vector_storage(e);
}

void append_vector_operands(GString *text, const struct variables *all, uint32_t width, const char *scratch) {
    for (const struct variable *v = all->list; v < all->list + all->used_count; v++)
        if (v->type && width_of(v->type) != width)
            g_string_append_printf(text, "#error the types of one subject must all be vectors of %u lanes\n",
                                   width);
    for (const struct variable *v = all->list; v < all->list + all->operand_count; v++) {
        struct encoding e = v->argument.encoding;
        if (v->type)
            g_string_append_printf(
                text, "    %1$s %2$s = as_%1$s(convert_%3$s%4$u(vload%4$u(conform_i, conform_%2$s)));\n",
                v->type, variable_name(v), own_bits(e), width);
        else
            g_string_append_printf(
                text, "    %1$s%3$u %2$s = convert_%1$s%3$u(vload%3$u(conform_i, conform_%2$s));\n",
                e.width > 32 ? "ulong" : "uint", variable_name(v), width);
    }
    const char *type = all->list->type ? all->list->type : vector_storage(all->list->argument.encoding);
    g_autofree char *element = g_strndup(type, strcspn(type, "12348"));
    g_string_append_printf(
        text,
        "    const __global %1$s *a_address = (const __global %1$s *)(conform_a + conform_i * %2$u);\n"
        "    __global %1$s *scratch = (__global %1$s *)(%3$s);\n",
        element, width, scratch);
}

// Only integers have a complement: a float here would be converted by value, and never be taken for its bits.
void append_vector_opening(GString *text, const struct variables *all, uint32_t width) {
    const struct variable *result = &all->list[all->operand_count];
    if (result->type)
        g_string_append_printf(text, "    %s conform_value = ((", result->type);
    else
        g_string_append_printf(text, "    %1$s%2$u conform_value = convert_%1$s%2$u(~~(",
                               own_bits(result->argument.encoding), width);
}

void append_vector_closing(GString *text, const struct variables *all, uint32_t width) {
    struct encoding e = all->list[all->operand_count].argument.encoding;
    g_string_append_printf(
        text,
        "));\n    vstore%1$u(convert_%2$s%1$u(as_%3$s%1$u(conform_value)), conform_i, conform_results);\n",
        width, vector_storage(e), own_bits(e));
}
