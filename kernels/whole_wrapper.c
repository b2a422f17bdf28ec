// A whole-array subject is a statement on the arrays a, b, c and out, each of n elements. It meets every
// input three times: in aligned calls, in calls too short for any vector, and at odd lengths and alignments.
// Its long calls have an entry of their own.
#include "enumerators/block.h"
#include "enumerators/elements.h"
#include "kernels/source.h"
#include "kernels/wrapper.h"

static void append_function(GString *text, const struct subject *s, int k) {
    struct variables all = variables_of(&s->check, s->operand_types, s->result_type);
    g_string_append_printf(
        text,
        "CONFORM_FUNCTION void conform_code_%d(const void *conform_a, const void *conform_b, const void *conform_c, void *conform_out, size_t n) {\n",
        k);
    for (const struct variable *v = all.list; v < all.list + all.count; v++) {
        append_array(text, v, 0, "conform_%s", variable_name(v));
        append_size_check(text, "*", variable_name(v), 8 * element_bytes(v->argument.encoding));
    }
    append_statements(text, s);
    g_string_append(text, "}\n");
}

static void append_entry(GString *text, const struct check *check, int k, bool gpu) {
    uint32_t a = element_bytes(operand_encoding(check, 0)), b = element_bytes(operand_encoding(check, 1)),
             c = element_bytes(operand_encoding(check, 2)), out = element_bytes(check_result(check)),
             arity = check_arity(check);
    if (!gpu)
        g_string_append_printf(
            text,
            "CONFORM_PIECES_ENTRY(%d, uint%u_t, uint%u_t, uint%u_t, uint%u_t, uint%u_t, uint%u_t, uint%u_t, uint%u_t, %d, %d, %u)\n",
            k, wrapper_operand_bits(check, 0), wrapper_operand_bits(check, 1), wrapper_operand_bits(check, 2),
            wrapper_result_bits(check), 8 * a, 8 * b, 8 * c, 8 * out, BLOCK, POISON_BYTE, arity);
    else if (MIN(a, out) < 2 || (arity > 1 && b < 2) || (arity > 2 && c < 2))
        g_string_append(text, "#error on a GPU, a whole-array subject's elements have at least 16 bits\n");
    else
        g_string_append_printf(text,
                               "extern \"C\" __global__ void " SUBJECT_SYMBOL
                               "(struct conform::chunk chunk) {\n"
                               "    CONFORM_GPU_PIECES(%d, chunk, %u, %u, %u, %u)\n}\n",
                               k, k, a, b, c, out);
}

static void append_long_call_entry(GString *text, int k, bool gpu) {
    g_string_append_printf(
        text,
        "%s void " LONG_CALL_SYMBOL "(struct conform_arrays call) {\n"
        "    conform_code_%d((const void *)call.operands[0], (const void *)call.operands[1], "
        "(const void *)call.operands[2], (void *)call.out, call.n);\n}\n",
        gpu ? "extern \"C\" __global__" : "CONFORM_EXPORT", k, k);
}

void append_whole_wrapper(GString *text, const struct subject *s, int k, bool gpu) {
    append_function(text, s, k);
    append_entry(text, &s->check, k, gpu);
    append_long_call_entry(text, k, gpu);
}
