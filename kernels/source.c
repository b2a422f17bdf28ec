#include "kernels/source.h"
#include "checks/family.h"
#include "checks/fault_model.h"
#include "enumerators/block.h"
#include "kernels/embedded.h"
#include "kernels/wrapper.h"

static const char cpu_opening[] =
    "#ifdef __cplusplus\n"
    "#define CONFORM_EXPORT extern \"C\" __attribute__((visibility(\"default\")))\n"
    "#else\n"
    "#define CONFORM_EXPORT __attribute__((visibility(\"default\")))\n"
    "#endif\n"
    "#define CONFORM_MARKER __attribute__((visibility(\"default\")))\n";

static const char gpu_opening[] =
    "#include <stdbool.h>\n#ifndef CONFORM_OFFLINE\n"
    "namespace conform {\n#include \"kernels/gpu/apply.cuh\"\n"
    "#ifdef " TRIPLES_MACRO "\n#include \"kernels/gpu/triples.cuh\"\n#endif\n}\n#endif\n"
    "#define CONFORM_MARKER __global__\n";

static const char detection_opening[] =
    "#ifdef __cplusplus\n"
    "template <bool found> struct conform_found { enum { value = found }; };\n"
    "template <int k, bool found> CONFORM_MARKER void conform_has(int) {}\n"
    "#endif\n";

// NVRTC has an option for this: plain functions in a user's header become the GPU's.
#define FOR_HIPRTC(edge) "#ifdef __HIPCC_RTC__\n#pragma clang force_cuda_host_device " edge "\n#endif\n"

static void append_cpu_entry(GString *text, const struct subject *s, int k) {
    g_string_append_printf(text, "CONFORM_BLOCK_ENTRY(%d, uint%u_t, uint%u_t, uint%u_t, uint%u_t, %u, %u)\n",
                           k, wrapper_operand_bits(&s->check, 0), wrapper_operand_bits(&s->check, 1),
                           wrapper_operand_bits(&s->check, 2), wrapper_result_bits(&s->check),
                           BLOCK / check_lanes(&s->check), check_arity(&s->check));
}

static void append_gpu_entry(GString *text, const struct subject *s, int k) {
    uint32_t arity = check_arity(&s->check), bytes = storage_bytes(operand_encoding(&s->check, 0));
    struct rules r = check_rules(&s->check);
    g_string_append_printf(
        text,
        "extern \"C\" __global__ void conform_subject_%1$d(struct conform::chunk chunk) {\n"
        "    conform::apply<uint%2$u_t, conform_code_%1$d, %3$u, %4$u, %5$u, %6$d, %7$u, %8$u>(chunk);\n}\n",
        k, wrapper_result_bits(&s->check), arity, bytes, check_lanes(&s->check),
        bytes < 8 && (r.screen != SCREEN_NONE || check_is_tabled(&s->check)),
        storage_bytes(operand_encoding(&s->check, 1)), storage_bytes(operand_encoding(&s->check, 2)));
    if (r.screen == SCREEN_FMA && r.round == ROUND_EVEN)
        g_string_append_printf(
            text,
            "#ifdef " TRIPLES_MACRO
            "\nextern \"C\" __global__ void __launch_bounds__(conform::GPU_THREADS) " TRIPLES_SYMBOL
            "(struct conform::triples_job job) {\n"
            "    conform::sweep_triples<uint%u_t, conform_code_%d, %u, %u, %d, %d>(job);\n}\n#endif\n",
            k, wrapper_result_bits(&s->check), k, r.format.fraction_bits, check_lanes(&s->check),
            r.clamp.active, r.flushed_operands);
}

// The bound keeps a kernel's registers few enough for its largest block.
static void append_array_entry(GString *text, const struct subject *s, int k, bool gpu) {
    uint64_t allowed = allowed_threads(&(struct array_domain){.limits = s->check.array.limits});
    if (gpu)
        g_string_append_printf(text, "extern \"C\" __global__ void __launch_bounds__(%d)",
                               32 * (64 - __builtin_clzll(allowed)));
    else
        g_string_append(text, "CONFORM_EXPORT void");
    g_string_append_printf(
        text, " " SUBJECT_SYMBOL "(struct conform_arrays call) { conform_code_%d(call); }\n", k, k);
}

static void append_runs_if(GString *text, const struct subject *s, int k, bool gpu) {
    if (gpu)
        g_string_append(text, "#error only a subject on a CPU takes runs_if\n");
    else
        g_string_append_printf(text, "CONFORM_EXPORT int " RUNS_SYMBOL "(void) { return !!(%s\n); }\n", k,
                               s->runs_if);
}

char *source_for_subjects(const char *preamble, const struct subject *const *subjects, int count, bool gpu) {
    GString *text = g_string_new("#include <math.h>\n#include <stdint.h>\n#include <string.h>\n");
    g_string_append_printf(text, "%s%s%s%s" FOR_HIPRTC("begin") "%s" FOR_HIPRTC("end"),
                           embedded_text(embedded_gpu_text, "kernels/call.h"),
                           embedded_text(embedded_gpu_text, "kernels/entries.h"),
                           gpu ? gpu_opening : cpu_opening, detection_opening, preamble);
    for (int k = 0; k < count; k++) {
        const struct subject *s = subjects[k];
        append_line_mark(text, s->file, s->line);
        g_string_append_printf(text, "#if %s\n", s->needs ? s->needs : "1");
        if (s->runs_if)
            append_runs_if(text, s, k, gpu);
        if (conventions[s->convention].takes_arrays) {
            append_whole_wrapper(text, s, k, gpu);
        } else if (check_has_cases(&s->check)) {
            append_array_wrapper(text, s, k);
            append_array_entry(text, s, k, gpu);
        } else {
            append_wrapper(text, s, k);
            (gpu ? append_gpu_entry : append_cpu_entry)(text, s, k);
        }
        if (s->optional)
            g_string_append_printf(
                text, "template CONFORM_MARKER void conform_has<%1$d, conform_found_%1$d::value>(int);\n", k);
        g_string_append_printf(text, "#else\n%s void " ABSENT_SYMBOL "(%s) {}\n#endif\n",
                               gpu ? "extern \"C\" __global__" : "CONFORM_EXPORT", k, gpu ? "int" : "void");
    }
    return g_string_free(text, false);
}

char *source_for_screen(const struct check *check, uint32_t fault_model) {
    struct rules r = fault_model_rules(check, fault_model);
    return g_strdup_printf(
        "#define SCREEN %u\n#define FORMAT {%u, %u, %u}\n#define OPERAND {%u, %u, %u}\n"
        "#define NEAREST_EVEN %d\n#define LANES %u\n#define CLAMPS %d\n#define FLUSHES %d\n"
        "#include \"kernels/gpu/%s.cu\"\n",
        r.screen, r.format.kind, r.format.width, r.format.fraction_bits, r.operand.kind, r.operand.width,
        r.operand.fraction_bits, r.round == ROUND_EVEN, check_lanes(check), r.clamp.active,
        r.flushed_operands, fault_model ? "fault_model" : "screen");
}

char *source_for_operands(void) {
    return g_strdup("#include \"kernels/gpu/operands.cu\"\n");
}

char *source_for_fill_screen(void) {
    return g_strdup("#include \"kernels/gpu/fill_screen.cu\"\n");
}

char *source_for_table_screen(void) {
    return g_strdup("#include \"kernels/gpu/table_screen.cu\"\n");
}
