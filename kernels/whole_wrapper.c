// A whole-array subject is a statement on the arrays a, b, c and out, each of n elements. It meets every
// input three times: in aligned calls, in calls too short for any vector, and at odd lengths and alignments.
// Its long calls have an entry of their own.
#include "enumerators/block.h"
#include "enumerators/elements.h"
#include "kernels/source.h"
#include "kernels/wrapper.h"

static void append_function(GString *text, const struct subject *s, int k) {
    struct encoding operand = check_operand(&s->check)->encoding, result = check_result(&s->check);
    g_autofree char *in = element_type(s->operand_type, operand);
    g_autofree char *out = element_type(s->result_type, result);
    g_string_append_printf(
        text,
        "CONFORM_FUNCTION void conform_code_%1$d(const void *conform_a, const void *conform_b, const void *conform_c, void *conform_out, size_t n) {\n"
        "    const %2$s *a = (const %2$s *)conform_a, *b = (const %2$s *)conform_b, *c = (const %2$s *)conform_c;\n"
        "    %3$s *out = (%3$s *)conform_out;\n    (void)b, (void)c;\n",
        k, in, out);
    append_size_check(text, "*a", 8 * element_bytes(operand));
    append_size_check(text, "*out", 8 * element_bytes(result));
    g_string_append(text, "    {\n");
    append_line_mark(text, s->file, s->line);
    g_string_append_printf(text, "%s\n;}\n}\n", s->code);
}

// A call that writes past its end has its last result poisoned.
static void append_cpu_entry(GString *text, const struct subject *s, int k) {
    g_string_append_printf(
        text,
        "CONFORM_EXPORT void conform_subject_%1$d(const uint%2$u_t *a, const uint%2$u_t *b, const uint%2$u_t *c, uint%3$u_t *results, struct conform_view view) {\n"
        "    __attribute__((aligned(64))) uint%4$u_t in[3][%6$d + 256];\n"
        "    __attribute__((aligned(64))) uint%5$u_t out[%6$d + 256];\n"
        "    const uint%5$u_t poison = (uint%5$u_t)(0x0101010101010101ull * %7$d);\n"
        "    size_t i, n, turn = (a[0] ^ a[%6$d - 1] >> 3 ^ (%8$u > 1 ? b[0] >> 11 : 0)) %% 61;\n"
        "    for (i = 0; i < %6$d; i++)\n"
        "        in[0][i] = a[i], in[1][i] = %8$u > 1 ? b[i] : 0, in[2][i] = %8$u > 2 ? c[i] : 0;\n"
        "    memset(out, %7$d, sizeof out);\n"
        "    for (i = 0; i < %6$d; i += n, turn++) {\n"
        "        n = view.shift == 0 ? %6$d : view.shift == 1 ? 1 + turn %% 3 : 5 + turn * 34 %% 128;\n"
        "        n = n < %6$d - i ? n : %6$d - i;\n"
        "        __asm__ volatile(\"\" : : \"r\"(in), \"r\"(out) : \"memory\");\n"
        "        conform_code_%1$d(in[0] + i, in[1] + i, in[2] + i, out + i, n);\n"
        "        __asm__ volatile(\"\" : : \"r\"(in), \"r\"(out) : \"memory\");\n"
        "        if (out[i + n] != poison)\n"
        "            out[i + n - 1] = poison, memset(out + i + n, %7$d, 255 * sizeof *out);\n"
        "    }\n"
        "    for (i = 0; i < %6$d; i++)\n"
        "        results[i] = out[i];\n}\n",
        k, wrapper_operand_bits(&s->check), wrapper_result_bits(&s->check),
        8 * element_bytes(check_operand(&s->check)->encoding), 8 * element_bytes(check_result(&s->check)),
        BLOCK, POISON_BYTE, operation_arity(s->check.op));
}

// There is a thread for each element, and every thread runs the code for each of some hundred pieces.
static void append_gpu_entry(GString *text, const struct subject *s, int k) {
    uint32_t in = element_bytes(check_operand(&s->check)->encoding),
             out = element_bytes(check_result(&s->check));
    g_string_append(text, MIN(in, out) < 2
                              ? "#error on a GPU, a whole-array subject's elements have at least 16 bits\n"
                              : "");
    g_string_append_printf(
        text,
        "extern \"C\" __global__ void conform_subject_%1$d(struct conform::chunk chunk) {\n"
        "    size_t all = (size_t)gridDim.x * blockDim.x, shift = chunk.view.shift;\n"
        "    size_t n = shift ? (all / (shift == 1 ? 251 : 67) + chunk.first / all %% 61) | 1 : all;\n"
        "    for (size_t i = 0; i < all; i += n)\n"
        "        conform_code_%1$d((char *)chunk.a + i * %2$u, (char *)chunk.b + i * %2$u, (char *)chunk.c + i * %2$u,\n"
        "                          (char *)chunk.results + i * %3$u, n < all - i ? n : all - i);\n}\n",
        k, in, out);
}

static void append_long_call_entry(GString *text, int k, bool gpu) {
    g_string_append_printf(
        text,
        "%s void " LONG_CALL_SYMBOL "(struct conform_arrays call) {\n"
        "    conform_code_%d((const void *)call.x, (const void *)call.y, (const void *)call.indices, (void *)call.out, call.n);\n}\n",
        gpu ? "extern \"C\" __global__" : "CONFORM_EXPORT", k, k);
}

void append_whole_array(GString *text, const struct subject *s, int k, bool gpu) {
    append_function(text, s, k);
    (gpu ? append_gpu_entry : append_cpu_entry)(text, s, k);
    append_long_call_entry(text, k, gpu);
}
