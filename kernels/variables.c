#include "kernels/variables.h"
#include "enumerators/elements.h"

static void add(struct variables *all, struct variable v) {
    for (uint32_t i = 0; i < all->count; i++)
        if (!strcmp(variable_name(&all->list[i]), variable_name(&v)))
            return;
    all->list[all->count++] = v;
}

static void add_spare(struct variables *all, const char *name, const struct format *format, const char *type,
                      bool is_operand) {
    struct argument argument = {{name}, format, format->encoding, all->list[0].argument.lanes};
    add(all, (struct variable){argument, type, is_operand, .is_spare = true});
}

struct variables variables_of(const struct check *check, const char *const *operand_types,
                              const char *result_type) {
    struct signature s = check_signature(check);
    struct variables all = {s.operand_count, s.operand_count + s.result_count};
    for (uint32_t i = 0; i < s.operand_count; i++)
        add(&all, (struct variable){s.operands[i],
                                    s.operands[i].format == operand_format(check, i) ? operand_types[i]
                                    : s.operands[i].format == check->format          ? result_type
                                                                                     : NULL,
                                    .is_operand = true});
    for (uint32_t i = 0; i < s.result_count; i++)
        add(&all, (struct variable){s.results[i], s.results[i].parameter.holds_indices ||
                                                          s.results[i].format != s.results[0].format
                                                      ? NULL
                                                      : result_type});
    if (s.results[0].parameter.extent == EXTENT_VALUE) {
        add_spare(&all, "b", operand_format(check, 0), operand_types[0], true);
        add_spare(&all, "c", operand_format(check, 0), operand_types[0], true);
    } else if (!operation_prototype(check->op)->shaped) {
        add_spare(&all, "x", operand_format(check, 0), operand_types[0], true);
        add_spare(&all, "y", operand_format(check, 0), operand_types[0], true);
        add_spare(&all, "out", check->format, result_type, false);
        add_spare(&all, "indices", index_format(&check->array), NULL, false);
    }
    return all;
}

void variables_place(struct variables *all, const char *memory) {
    for (uint32_t i = 0; i < all->count; i++)
        all->list[i].memory = memory;
}

const char *value_type(const struct variable *v) {
    return v->type ? v->type : v->argument.encoding.width * v->argument.lanes > 32 ? "uint64_t" : "uint32_t";
}

void append_value(GString *text, const char *indent, const struct variable *v, const char *place) {
    g_string_append_printf(text,
                           v->type ? "%1$s%2$s %3$s;\n%1$smemcpy((void *)&%3$s, &%4$s, sizeof %3$s);\n"
                                   : "%1$s%2$s %3$s = %4$s;\n",
                           indent, value_type(v), variable_name(v), place);
}

static char *element_type(const struct variable *v) {
    struct encoding e = part_of(v->argument.encoding);
    if (v->type || (e.kind == KIND_FLOAT && e.width >= 32))
        return g_strdup(v->type ? v->type : e.width == 32 ? "float" : "double");
    return g_strdup_printf("%sint%u_t", e.kind == KIND_SIGNED ? "" : "u", 8 * element_bytes(e));
}

void append_array(GString *text, const struct variable *v, uint32_t skip, const char *address_format, ...) {
    g_autofree char *type = element_type(v);
    g_string_append_printf(text, "    %1$s%4$s%2$s *%3$s = (%1$s%4$s%2$s *)", v->is_operand ? "const " : "",
                           type, variable_name(v), variable_memory(v));
    va_list arguments;
    va_start(arguments, address_format);
    g_string_append_vprintf(text, address_format, arguments);
    va_end(arguments);
    if (skip)
        g_string_append_printf(text, " + %u", skip);
    g_string_append(text, ";\n");
}
