#include "kernels/source.h"
#include "enumerators/block.h"

void append_line_mark(GString *text, const char *file, int line) {
    g_autofree char *escaped = g_strescape(file, NULL);
    g_string_append_printf(text, "#line %d \"%s\"\n", line, escaped);
}

static uint32_t storage_bits(struct encoding e) {
    return 8 * storage_bytes(e);
}

// An array of negative size is the one static assertion that every dialect of C and C++ takes.
static void append_size_check(GString *text, const char *variable, uint32_t bits) {
    g_string_append_printf(
        text,
        "    (void)sizeof(char[sizeof %s == %u ? 1 : -1]); /* the type must be as wide as its format */\n",
        variable, bits / 8);
}

static void append_operands(GString *text, const struct subject *s) {
    uint32_t bits = storage_bits(check_operand(&s->check)->encoding);
    for (uint32_t i = 0; i < operation_arity(s->check.op); i++) {
        const char name[] = {(char)('a' + i), '\0'};
        if (!s->operand_type) {
            g_string_append_printf(text, "    uint%1$u_t %2$s = (uint%1$u_t)conform_%2$s;\n", MAX(bits, 32),
                                   name);
        } else {
            g_string_append_printf(
                text,
                "    uint%1$u_t conform_bits_%2$s = (uint%1$u_t)conform_%2$s;\n"
                "    %3$s %2$s;\n"
                "    memcpy((void *)&%2$s, &conform_bits_%2$s, sizeof conform_bits_%2$s);\n",
                bits, name, s->operand_type);
            append_size_check(text, name, bits);
        }
        g_string_append_printf(text, "    (void)%s;\n", name);
    }
}

// A function from bits to bits around the subject's code.
static void append_function(GString *text, const struct subject *s, int k) {
    uint32_t bits = storage_bits(check_result(&s->check));
    g_string_append_printf(
        text,
        "static inline uint%u_t conform_code_%d(uint64_t conform_a, uint64_t conform_b, uint64_t conform_c) {\n"
        "    (void)conform_b, (void)conform_c;\n",
        bits, k);
    append_operands(text, s);
    g_string_append_printf(text, "    %s conform_value = (\n", s->result_type ? s->result_type : "uint64_t");
    append_line_mark(text, s->file, s->line);
    g_string_append_printf(text, "%s\n", s->code);
    append_line_mark(text, s->file, s->line);
    // Only an integer can be or-ed: a float here would be converted by value, and never be taken for its
    // bits.
    g_string_append(text, s->result_type ? ");\n"
                                         : ") | 0; /* the value must be an integer: the result's bits */\n");
    append_line_mark(text, s->file, s->line);
    if (s->result_type) {
        append_size_check(text, "conform_value", bits);
        g_string_append_printf(text,
                               "    uint%u_t conform_bits;\n"
                               "    memcpy(&conform_bits, (void *)&conform_value, sizeof conform_bits);\n"
                               "    return conform_bits;\n}\n",
                               bits);
    } else if (s->check.op->kind == OPERATION_COMPARE) {
        g_string_append(text, "    return (uint16_t)(conform_value > 0xffff ? 0xffff : conform_value);\n}\n");
    } else {
        g_string_append_printf(text, "    return (uint%u_t)conform_value;\n}\n", bits);
    }
}

static void append_cpu_entry(GString *text, const struct subject *s, int k) {
    uint32_t arity = operation_arity(s->check.op);
    g_string_append_printf(
        text,
        "CONFORM_EXPORT void conform_subject_%1$d(const uint%2$u_t *__restrict a, const uint%2$u_t *__restrict b,\n"
        "        const uint%2$u_t *__restrict c, uint%3$u_t *__restrict results) {\n"
        "    int i;\n"
        "    (void)b, (void)c;\n"
        "    for (i = 0; i < %4$d; i++)\n"
        "        results[i] = conform_code_%1$d(a[i], %5$s, %6$s);\n}\n",
        k, storage_bits(check_operand(&s->check)->encoding), storage_bits(check_result(&s->check)), BLOCK,
        arity > 1 ? "b[i]" : "0", arity > 2 ? "c[i]" : "0");
}

static void append_gpu_entry(GString *text, const struct subject *s, int k) {
    g_string_append_printf(
        text,
        "extern \"C\" __global__ void conform_subject_%1$d(struct conform::chunk chunk) {\n"
        "    conform::apply<uint%2$u_t, conform_code_%1$d>(chunk, %3$u, %4$u);\n}\n",
        k, storage_bits(check_result(&s->check)), operation_arity(s->check.op),
        storage_bytes(check_operand(&s->check)->encoding));
}

char *source_for_subjects(const char *preamble, const struct subject *const *subjects, int count, bool gpu) {
    GString *text = g_string_new("#include <math.h>\n#include <stdint.h>\n#include <string.h>\n");
    g_string_append(text,
                    gpu ? "#include <stdbool.h>\nnamespace conform {\n#include \"kernels/gpu/apply.cuh\"\n}\n"
                        : "#ifdef __cplusplus\n"
                          "#define CONFORM_EXPORT extern \"C\" __attribute__((visibility(\"default\")))\n"
                          "#else\n"
                          "#define CONFORM_EXPORT __attribute__((visibility(\"default\")))\n"
                          "#endif\n");
    g_string_append(text, preamble);
    for (int k = 0; k < count; k++) {
        const struct subject *s = subjects[k];
        append_line_mark(text, s->file, s->line);
        g_string_append_printf(text, "#if %s\n", s->needs ? s->needs : "1");
        append_function(text, s, k);
        (gpu ? append_gpu_entry : append_cpu_entry)(text, s, k);
        g_string_append_printf(text, "#else\n%s void " ABSENT_SYMBOL "(%s) {}\n#endif\n",
                               gpu ? "extern \"C\" __global__" : "CONFORM_EXPORT", k, gpu ? "int" : "void");
    }
    return g_string_free(text, false);
}

// The user's flags never reach these kernels. The error-free sums need every operation rounded by itself.
const char *const own_kernel_flags[] = {"--std=c++17", "--fmad=false", "--ftz=false", "--prec-div=true",
                                        NULL};

char *source_for_screen(struct rules r) {
    return g_strdup_printf("#define SCREEN %u\n#define FORMAT {%u, %u, %u}\n#define OPERAND {%u, %u, %u}\n"
                           "#define NEAREST_EVEN %d\n#include \"kernels/gpu/screen.cu\"\n",
                           r.screen, r.format.kind, r.format.width, r.format.fraction_bits, r.operand.kind,
                           r.operand.width, r.operand.fraction_bits, r.round == ROUND_EVEN);
}

char *source_for_operands(void) {
    return g_strdup("#include \"kernels/gpu/operands.cu\"\n");
}
