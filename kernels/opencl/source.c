#include "kernels/opencl/source.h"
#include "checks/family.h"
#include "kernels/embedded.h"
#include "kernels/opencl/arrays.h"
#include "kernels/opencl/vectors.h"
#include "kernels/source.h"
#include "kernels/wrapper.h"

// A macro in a header may hide the name.
static bool may_name(const struct subject *s, const char *name) {
    return strstr(s->code, name) || strstr(s->preamble, name) || strstr(s->preamble, "#include");
}

static bool has_digits(const struct check *check) {
    uint32_t width = operand_encoding(check, 0).width;
    return !check->packed && check_operands_agree(check) && !check_is_stochastic(check) &&
           !operand_encoding(check, 0).padding && (width == 16 || (width == 32 && check_arity(check) == 1));
}

// Code that works on bits has neither a_address nor scratch.
struct opencl_form opencl_form_of(const struct subject *s) {
    if (check_has_cases(&s->check) || conventions[s->convention].takes_arrays)
        return (struct opencl_form){1, .takes_pieces = true};
    struct variables all = variables_of(&s->check, s->operand_types, s->result_type);
    uint32_t width = vector_width(&s->check, &all), room = width == 3 ? 4 : width;
    bool has_addresses = width > 1 || s->operand_types[0];
    return (struct opencl_form){width * check_lanes(&s->check), width > 1, false,
                                width == 1 && has_digits(&s->check) &&
                                    !(has_addresses && may_name(s, "a_address")),
                                has_addresses && may_name(s, "scratch") ? 8 * room : 0};
}

static void append_heading(GString *text, const struct check *check, int k) {
    g_string_append_printf(text,
                           "__kernel void " SUBJECT_SYMBOL "(__global uint%u_t *restrict conform_results", k,
                           wrapper_result_bits(check));
    for (uint32_t i = 0; i < MOST_VALUES; i++)
        g_string_append_printf(text, ", const __global uint%u_t *restrict conform_%c",
                               wrapper_operand_bits(check, i), 'a' + i);
    g_string_append(text, ", __global uchar *restrict conform_scratch, uint8 conform_job) {\n"
                          "    size_t conform_i = get_global_id(0);\n");
}

static void append_digits(GString *text, const struct check *check) {
    static const char *const digits[] = {"low & 0xffff", "low >> 16", "conform_job.s6"};
    uint32_t arity = MIN(check_arity(check), G_N_ELEMENTS(digits));
    g_string_append(text,
                    "    if (conform_job.s4) {\n        uint low = conform_job.s5 + (uint)conform_i;\n");
    for (uint32_t i = 0; i < arity; i++)
        g_string_append_printf(text, "        conform_%c_bits = %s;\n", 'a' + arity - 1 - i,
                               operand_encoding(check, 0).width == 32 ? "low" : digits[i]);
    g_string_append(text, "    } else\n");
}

// The subject is called from one place, so that it is the same code wherever its operands come from.
static void append_scalar_kernel(GString *text, const struct subject *s, int k, struct opencl_form form) {
    append_wrapper(text, s, k);
    append_heading(text, &s->check, k);
    for (uint32_t i = 0; i < MOST_VALUES; i++)
        g_string_append_printf(text, "    uint%u_t conform_%c_bits = 0;\n",
                               wrapper_operand_bits(&s->check, i), 'a' + i);
    if (form.can_count)
        append_digits(text, &s->check);
    g_string_append(text, "    {\n");
    for (uint32_t i = 0; i < check_arity(&s->check); i++)
        g_string_append_printf(text, "        conform_%1$c_bits = conform_%1$c[conform_i];\n", 'a' + i);
    g_string_append_printf(
        text,
        "    }\n    struct conform_call call = {conform_a_bits, conform_b_bits, conform_c_bits,\n"
        "        conform_a + conform_i, conform_scratch + conform_i * %u,\n"
        "        {conform_job.s0, conform_job.s1, conform_job.s2, conform_job.s3}};\n"
        "    conform_results[conform_i] = conform_code_%d(call);\n}\n",
        form.scratch_bytes, k);
}

static void append_vector_kernel(GString *text, const struct subject *s, int k, struct opencl_form form) {
    struct variables all = variables_of(&s->check, s->operand_types, s->result_type);
    g_autofree char *scratch = g_strdup_printf("conform_scratch + conform_i * %u", form.scratch_bytes);
    if (conventions[s->convention].widens)
        g_string_append(text, "#error a widened result cannot be a vector\n");
    append_heading(text, &s->check, k);
    append_vector_operands(text, &all, form.inputs, scratch);
    append_vector_opening(text, &all, form.inputs);
    g_string_append_c(text, '\n');
    append_line_mark(text, s->file, s->line);
    g_string_append_printf(text, "%s\n", s->code);
    append_line_mark(text, s->file, s->line);
    append_vector_closing(text, &all, form.inputs);
    g_string_append(text, "}\n");
}

// Some drivers refuse a program that has no kernel.
char *opencl_source_for_subjects(const char *preamble, const struct subject *const *subjects, int count) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s%s%s%s%s\n%s", embedded_text(embedded_gpu_text, "kernels/gpu/opencl/base.cl"),
                    embedded_text(embedded_gpu_text, "kernels/gpu/opencl/libc.cl"),
                    embedded_text(embedded_gpu_text, "kernels/call.h"), opencl_arrays_declaration, preamble,
                    count ? "" : "__kernel void conform_nothing(int unused) {}\n");
    for (int k = 0; k < count; k++) {
        const struct subject *s = subjects[k];
        struct opencl_form form = opencl_form_of(s);
        append_line_mark(text, s->file, s->line);
        g_string_append_printf(text, "#if %s\n", s->needs ? s->needs : "1");
        if (conventions[s->convention].takes_arrays)
            append_opencl_elementwise_kernels(text, s, k);
        else if (check_has_cases(&s->check))
            append_opencl_array_kernel(text, s, k);
        else
            (form.is_vector ? append_vector_kernel : append_scalar_kernel)(text, s, k, form);
        g_string_append_printf(text, "#else\n__kernel void " ABSENT_SYMBOL "(int unused) {}\n#endif\n", k);
    }
    return g_string_free(text, false);
}
