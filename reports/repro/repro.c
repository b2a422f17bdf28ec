#include "reports/repro/repro.h"
#include "checks/family.h"
#include "devices/gpu/rtc.h"
#include "devices/toolkit.h"

// A record names a GPU as in "hip:0", after its language. Its runtime's functions start with that word too.
enum language repro_language(const struct repro *r) {
    if (languages[r->row->language].hosted)
        return r->row->language;
    if (r->record->device.emulated)
        return LANGUAGE_HIP;
    for (enum language each = 0; each < LANGUAGE_COUNT && takes_device_code(&r->record->device); each++)
        if (languages[each].gpu && g_str_has_prefix(r->record->device.id, language_names[each]))
            return each;
    return takes_device_code(&r->record->device) ? LANGUAGE_CUDA : r->row->language;
}

static const char *gpu_runtime(const struct repro *r) {
    return takes_device_code(&r->record->device) && !is_for_opencl(r) ? language_names[repro_language(r)]
                                                                      : NULL;
}

// Letters, digits and underscores, so that no name is special to a shell or a compiler.
static char *stem_of(const struct row *row, int number) {
    g_autofree char *label = row_label(row);
    g_autofree char *both = g_strdup_printf("%.40s %s", row->subject, label);
    GString *stem = g_string_new(NULL);
    for (const char *c = both; *c; c++)
        if (g_ascii_isalnum(*c) || (stem->len && stem->str[stem->len - 1] != '_'))
            g_string_append_c(stem, g_ascii_isalnum(*c) ? *c : '_');
    if (number)
        g_string_append_printf(stem, "_%d", number + 1);
    return g_string_free(stem, false);
}

static void append_word(GString *command, const char *before, const char *word) {
    g_autofree char *line = printable(word, G_MAXLONG);
    g_autofree char *quoted =
        g_regex_match_simple("^[-\\w./=:+,]+$", line, 0, 0) ? g_strdup(line) : g_shell_quote(line);
    g_string_append_printf(command, "%s%s", before, quoted);
}

// As in devices/cpu/link_inputs.c, a function that the user links wins over the compiler's of that name.
static bool links_own_code(char *const *flags) {
    for (; *flags; flags++)
        if (g_regex_match_simple("^-l(?!m$)|^[^-].*\\.(c|cc|cpp|cxx|[sS]|a|o|so(\\.\\d+)*)$", *flags,
                                 G_REGEX_RAW, 0))
            return true;
    return false;
}

#define ROCM "\"${ROCM_PATH:-/opt/rocm}\""

// The same compiler and options as devices/cpu/cc.c, or on a GPU the vendor's own driver program.
static char *command_of(const struct repro *r) {
    const struct device_info *d = &r->record->device;
    enum language language = repro_language(r);
    GString *command = g_string_new(NULL);
    bool gpu = takes_device_code(d);
    if (gpu)
        append_word(command, languages[language].gpu_compiler, d->target);
    else if (r->record->cc)
        append_word(command, "", r->record->cc);
    else
        g_string_append(command, languages[language].host_compiler ? languages[language].host_compiler
                                                                   : ROCM "/llvm/bin/clang++");
    g_string_append(command, nvrtc_suffix(d->target));
    if (!gpu && language == LANGUAGE_CUDA)
        g_string_append(command, " -I\"${CUDA_HOME:-/usr/local/cuda}\"/include -x c++");
    if (!gpu && language == LANGUAGE_HIP) {
        const char *version = d->toolkit + strcspn(d->toolkit, "0123456789");
        g_string_append_printf(command,
                               " -std=c++17 --cuda-host-only -nogpulib -no-hip-rt --rocm-path=" ROCM
                               " -I" ROCM "/include --hip-version=%.*s",
                               (int)strspn(version, "0123456789."), version);
        g_string_append(command, hip_needs_compiler_rt(d->toolkit) ? " --rtlib=compiler-rt" : "");
    }
    g_string_append_printf(command, " %s%s", r->source_name,
                           !gpu && language == LANGUAGE_CUDA ? " -x none" : "");
    if (!gpu && links_own_code(r->record->flags))
        g_string_append(command, " -fno-builtin -Wl,--no-as-needed,--disable-new-dtags");
    for (char *const *flag = r->record->flags; *flag; flag++)
        append_word(command, " ", *flag);
    g_string_append_printf(command, "%s -o %s && ./%s", gpu ? "" : " -lm", r->stem, r->stem);
    return g_string_free(command, false);
}

// A GPU's compiler reads the source for the host too, where device code is not declared.
void append_run_opening(GString *text, const struct repro *r) {
    if (is_for_opencl(r)) {
        append_opencl_opening(text);
        return;
    }
    g_string_append(
        text,
        takes_device_code(&r->record->device)
            ? "__global__ void run(struct data *data"
            : "// Weak, so that nothing is assumed across the call.\n__attribute__((noinline, weak)) void run(struct data *__restrict data");
    g_string_append(text, check_has_cases(&r->row->check) ? ", size_t row, size_t stage) {\n" : ") {\n");
    g_string_append(text, takes_device_code(&r->record->device)
                              ? "#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)\n"
                              : "");
}

void append_run_closing(GString *text, const struct repro *r) {
    g_string_append(text, gpu_runtime(r) ? "#endif\n}\n" : "}\n");
    if (is_for_opencl(r))
        enclose_opencl_kernel(text, r);
}

void append_run_statements(GString *text, const struct repro *r) {
    // OpenCL C declares __local memory only at a kernel's outermost level.
    g_string_append_printf(text, is_for_opencl(r) ? "    %s\n    ;\n" : "    { %s\n    ; }\n", r->row->code);
    append_run_closing(text, r);
}

void append_main_opening(GString *text, const struct repro *r) {
    const char *runtime = gpu_runtime(r);
    if (runtime)
        g_string_append_printf(
            text,
            "\nint main(void) {\n    struct data *data;\n    if (%sMallocManaged(&data, sizeof *data))\n"
            "        return puts(\"no GPU\"), 2;\n    memset(data, 0, sizeof *data);\n",
            runtime);
    else
        g_string_append(text, "\nint main(void) {\n    static struct data memory, *data = &memory;\n");
}

void append_call(GString *text, const struct repro *r, uint64_t blocks, uint64_t threads,
                 const char *arguments) {
    const char *runtime = gpu_runtime(r);
    if (runtime)
        g_string_append_printf(
            text,
            "    run<<<%1$ju, %2$ju, %3$ju>>>(%4$s);\n    if (%5$sGetLastError() || %5$sDeviceSynchronize())\n"
            "        return puts(\"the kernel failed\"), 2;\n",
            (uintmax_t)blocks, (uintmax_t)threads, (uintmax_t)r->row->check.array.shared_bytes, arguments,
            runtime);
    else if (is_for_opencl(r) && check_has_cases(&r->row->check))
        g_string_append_printf(text, "    run(%ju, %ju, %s);\n", (uintmax_t)(blocks * threads),
                               (uintmax_t)threads, arguments);
    else if (is_for_opencl(r))
        g_string_append_printf(text, "    run(%ju, 0, %s, 0, 0);\n", (uintmax_t)(blocks * threads),
                               arguments);
    else
        g_string_append_printf(text, "    run(%s);\n", arguments);
}

bool repro_make(struct repro *r, const struct record *record, const struct row *row, int number,
                GError **error) {
    enum cause causes[CAUSE_COUNT];
    if (!*row->code)
        return fail(error, FAULT_INPUT,
                    "these results were made outside conform, so it has no code to put in a program");
    causes_by_count(&row->outcome, causes);
    *r = (struct repro){record, row, first_witness(&row->outcome, causes[0]), .stem = stem_of(row, number)};
    r->variables = variables_of(&row->check, row->operand_types, row->result_type);
    variables_place(&r->variables, is_for_opencl(r) ? "__global " : NULL);
    r->source_name =
        g_strconcat(r->stem, is_for_opencl(r) ? ".c" : languages[repro_language(r)].extensions[0], NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    if (languages[row->language].hosted) {
        r->command = g_strconcat("python ", r->source_name, NULL);
        return append_python_program(text, r, error) && (r->program = g_strdup(text->str));
    }
    r->command = is_for_opencl(r) ? opencl_command(r) : command_of(r);
    g_autofree char *name = printable(row->subject, 80);
    g_autofree char *witness = witness_text(row, r->witness);
    if (record->device.emulated)
        g_string_append(
            text, "// Found in emulated device code, on a CPU. This program tries it on the real GPU.\n");
    g_string_append_printf(
        text,
        "// %s: %s\n// Exits with 1 while the fault is there. To build and run:\n//   %s\n%s"
        "#include <math.h>\n#include <stdint.h>\n#include <stdio.h>\n#include <string.h>\n",
        name, witness, r->command, !g_strcmp0(gpu_runtime(r), "hip") ? "#include <hip/hip_runtime.h>\n" : "");
    if (is_for_opencl(r))
        g_string_append(text, opencl_includes);
    else
        append_preamble(text, r);
    if (!check_has_cases(&row->check))
        append_scalar_program(text, r);
    else if (!append_array_program(text, r, error))
        return false;
    r->program = g_strdup(text->str);
    return true;
}

void repro_clear(struct repro *r) {
    g_free(r->stem);
    g_free(r->source_name);
    g_free(r->command);
    g_free(r->program);
    g_clear_pointer(&r->inputs, g_bytes_unref);
}
