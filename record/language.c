#include "record/language.h"
#include <glib.h>

#define READS(id) (1u << LANGUAGE_##id)

// clang-format off
#define LANGUAGES(X) \
    X(C, "c", {".c"}, .host_compiler = "cc", .dialect = "c") \
    X(CXX, "c++", {".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx"}, .reads = READS(C), .has_templates = true, \
      .host_compiler = "c++", .dialect = "c++") \
    X(CUDA, "cuda", {".cu", ".cuh"}, "cuda_", READS(C) | READS(CXX), .has_templates = true, .gpu = true, \
      .host_compiler = "c++", .dialect = "c++", .gpu_compiler = "nvcc -std=c++17 -arch=", \
      .toolkit = "the CUDA toolkit", .landmark = "include/cuda_fp16.h", \
      .toolkit_advice = "set CUDA_HOME to its folder") \
    X(HIP, "hip", {".hip"}, "hip/", READS(C) | READS(CXX) | READS(CUDA), .has_templates = true, .gpu = true, \
      .dialect = "hip", .gpu_compiler = "hipcc -std=c++17 -O3 --offload-arch=", \
      .toolkit = "ROCm", .landmark = "include/hip/hip_fp16.h", \
      .toolkit_advice = "set ROCM_PATH to its folder (scripts/get-rocm makes one)") \
    X(OPENCL, "opencl", {".cl", ".clh"}, .reads = READS(C), .gpu = true) \
    X(PYTHON, "python", {".py"}, .hosted = true)
// clang-format on
#define NAME(id, name, ...) [LANGUAGE_##id] = (name),
#define FACTS(id, name, ...) [LANGUAGE_##id] = {__VA_ARGS__},

const char *const language_names[LANGUAGE_COUNT + 1] = {LANGUAGES(NAME)};
const struct language_facts languages[LANGUAGE_COUNT] = {LANGUAGES(FACTS)};

enum language language_for_both(enum language a, enum language b) {
    return languages[b].reads >> a & 1 ? b : a;
}

enum language language_of_header(const char *name) {
    const char *extension = strrchr(name, '.');
    // Only C++ has headers with no extension.
    enum language found = extension && !strchr(extension, '/') ? LANGUAGE_C : LANGUAGE_CXX;
    for (enum language each = 0; each < LANGUAGE_COUNT; each++)
        if ((extension && g_strv_contains(languages[each].extensions, extension)) ||
            (languages[each].header_prefix && g_str_has_prefix(name, languages[each].header_prefix)))
            found = language_for_both(found, each);
    return found;
}

const char *python_framework(const char *preamble) {
    static const char *const frameworks[] = {"torch", "jax", "dpnp"};
    for (size_t i = 0; i < G_N_ELEMENTS(frameworks); i++) {
        g_autofree char *import =
            g_strdup_printf("(^|;)\\s*(from|import([^#\\n]*,)?)\\s+%s\\b", frameworks[i]);
        if (g_regex_match_simple(import, preamble, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
            return frameworks[i];
    }
    return "numpy";
}
