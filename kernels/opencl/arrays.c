#include "kernels/opencl/arrays.h"
#include "enumerators/elements.h"
#include "kernels/source.h"
#include "kernels/wrapper.h"

const char opencl_arrays_declaration[] =
    "struct conform_arrays {\n"
    "    ulong operands[5], out, other, workspace, m, n, k, key, offset;\n"
    "    float scale, low, high;\n"
    "    uint stage;\n"
    "    ulong scalars[20];\n"
    "};\n";
_Static_assert(sizeof(struct conform_arrays) == 13 * 8 + 4 * 4 + 20 * 8, "that declaration matches it");

static void append_heading(GString *text, const char *symbol, const char *argument) {
    g_string_append_printf(
        text,
        "__kernel void %s(__global uchar *conform_0, __global uchar *conform_1, __global uchar *conform_2,\n"
        "    __global uchar *conform_3, __global uchar *conform_4, %s conform_in) {\n",
        symbol, argument);
}

static struct variables variables_in_memory(const struct subject *s) {
    struct variables all = variables_of(&s->check, s->operand_types, s->result_type);
    variables_place(&all, "__global ");
    return all;
}

// Without cl_khr_fp16 there may be a pointer to half, but nothing that it points to.
static void append_element_check(GString *text, const struct variable *v) {
    if (v->type)
        g_string_append_printf(
            text,
            "    (void)sizeof(char[sizeof(%s) == %u ? 1 : -1]); /* the type must be as wide as its format */\n",
            v->type, element_bytes(v->argument.encoding));
}

static void append_code(GString *text, const struct subject *s) {
    append_line_mark(text, s->file, s->line);
    g_string_append_printf(text, "%s\n;}\n", s->code);
}

static void append_arena_arrays(GString *text, const struct variables *all) {
    for (uint32_t i = 0; i < all->count; i++) {
        const struct variable *v = &all->list[i];
        if (v->is_spare)
            append_array(text, v, 0, "0");
        else if (v->is_operand)
            append_array(text, v, 0, "(conform_0 + conform_in.operands[%u])", i);
        else
            append_array(text, v, 0, "(conform_0 + conform_in.%s)",
                         strcmp(variable_name(v), "out") ? "other" : "out");
        append_element_check(text, v);
    }
}

// Code that has an m of its own is given none.
void append_opencl_array_kernel(GString *text, const struct subject *s, int k) {
    struct variables all = variables_in_memory(s);
    struct signature signature = check_signature(&s->check);
    const struct prototype *prototype = operation_prototype(s->check.op);
    g_autofree char *symbol = g_strdup_printf(SUBJECT_SYMBOL, k);
    append_heading(text, symbol, "struct conform_arrays");
    append_arena_arrays(text, &all);
    g_string_append(text, "    __global void *workspace = conform_0 + conform_in.workspace;\n"
                          "    const size_t n = conform_in.n, k = conform_in.k, stage = conform_in.stage;\n");
    if (prototype_is_whole(prototype) || use_of_m(s->code) != M_OWN)
        g_string_append(text, "    const size_t m = conform_in.m;\n");
    if (!prototype->shaped)
        g_string_append(
            text,
            "    const ulong key = conform_in.key, offset = conform_in.offset;\n"
            "    const float scale = conform_in.scale, low = conform_in.low, high = conform_in.high;\n");
    for (uint32_t i = 0; i < signature.scalar_count; i++)
        g_string_append_printf(text,
                               scalar_is_float(signature.scalars[i])
                                   ? "    const float %s = as_float((uint)conform_in.scalars[%u]);\n"
                                   : "    const size_t %s = conform_in.scalars[%u];\n",
                               signature.scalars[i].name, i);
    append_code(text, s);
}

void append_opencl_elementwise_kernels(GString *text, const struct subject *s, int k) {
    struct variables all = variables_in_memory(s);
    g_autofree char *symbol = g_strdup_printf(SUBJECT_SYMBOL, k),
                    *long_call = g_strdup_printf(LONG_CALL_SYMBOL, k);
    append_heading(text, symbol, "uint8");
    g_string_append(text,
                    "    const size_t conform_first = get_global_id(1) * conform_in.s7;\n"
                    "    const size_t n = min((size_t)conform_in.s7, conform_in.s6 - conform_first);\n");
    for (const struct variable *v = all.list; v < all.list + all.count; v++) {
        uint32_t bytes = element_bytes(v->argument.encoding);
        if (bytes < 2)
            g_string_append(text, "#error on OpenCL, the elements of such a subject have at least 16 bits\n");
        if (v->is_spare)
            append_array(text, v, 0, "0");
        else
            append_array(text, v, 0, "(conform_%d + conform_first * %u)",
                         v->is_operand ? (int)(v - all.list) + 1 : 0, bytes);
    }
    append_code(text, s);
    append_heading(text, long_call, "struct conform_arrays");
    append_arena_arrays(text, &all);
    g_string_append(text, "    const size_t n = conform_in.n;\n");
    append_code(text, s);
}
