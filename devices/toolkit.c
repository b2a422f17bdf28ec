#include "devices/toolkit.h"
#include <glob.h>
#include <stdlib.h>

static bool has_file(const char *root, const char *name) {
    g_autofree char *path = g_build_filename(root, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static char *cuda_root(void) {
    const char *home = g_getenv("CUDA_HOME"), *named = home && *home ? home : g_getenv("CUDA_PATH");
    if (named && *named)
        return g_strdup(named);
    g_autofree char *nvcc = g_find_program_in_path("nvcc");
    g_autofree char *real_nvcc = nvcc ? realpath(nvcc, NULL) : NULL;
    g_autofree char *beside_nvcc = real_nvcc ? g_canonicalize_filename("../..", real_nvcc) : NULL;
    const char *places[] = {beside_nvcc, "/usr/local/cuda", "/opt/cuda", "/usr"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        if (places[i] && has_file(places[i], languages[LANGUAGE_CUDA].landmark))
            return g_strdup(places[i]);
    return g_strdup("/usr/local/cuda");
}

char *toolkit_root(enum language language) {
    if (language == LANGUAGE_CUDA)
        return cuda_root();
    const char *named = g_getenv("ROCM_PATH");
    if (named && *named)
        return g_canonicalize_filename(named, NULL);
    return g_strdup(has_file("/opt/rocm", "lib") ? "/opt/rocm" : "/usr");
}

// The value of "#define NAME" in a header, or 0.
static long defined_number(const char *root, const char *header, const char *name) {
    g_autofree char *path = g_build_filename(root, "include", header, NULL);
    g_autofree char *definition = g_strconcat("#define ", name, " ", NULL);
    g_autofree char *text = NULL;
    const char *line = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, definition) : NULL;
    return line ? strtol(line + strlen(definition), NULL, 10) : 0;
}

char *toolkit_name(enum language language, GError **error) {
    g_autofree char *root = toolkit_root(language);
    const struct language_facts *facts = &languages[language];
    if (!has_file(root, facts->landmark)) {
        fail(error, FAULT_SYSTEM, "cannot find %s: %s has no %s; %s", facts->toolkit, root, facts->landmark,
             facts->toolkit_advice);
        return NULL;
    }
    if (language == LANGUAGE_HIP) {
        static const char header[] = "hip/hip_version.h";
        return g_strdup_printf("HIP %ld.%ld.%ld", defined_number(root, header, "HIP_VERSION_MAJOR"),
                               defined_number(root, header, "HIP_VERSION_MINOR"),
                               defined_number(root, header, "HIP_VERSION_PATCH"));
    }
    long version = defined_number(root, "cuda.h", "CUDA_VERSION");
    return version ? g_strdup_printf("CUDA %ld.%ld", version / 1000, version % 1000 / 10)
                   : g_strdup("CUDA of unknown version");
}

char *toolkit_library(enum language language, const char *name) {
    g_autofree char *root = toolkit_root(language);
    g_autofree char *pattern = g_strdup_printf("%s/{lib64,lib,lib/*-linux-gnu}/%s*", root, name);
    glob_t found;
    char *path = glob(pattern, GLOB_BRACE, NULL, &found) ? NULL : g_strdup(found.gl_pathv[0]);
    globfree(&found);
    return path;
}

bool hip_needs_compiler_rt(const char *toolkit) {
    return g_str_has_prefix(toolkit, "HIP ") && strtol(toolkit + strlen("HIP "), NULL, 10) >= 7;
}

char *rocm_device_library_option(void) {
    g_autofree char *folder = toolkit_library(LANGUAGE_HIP, "amdgcn/bitcode");
    return folder ? g_strconcat("--rocm-device-lib-path=", folder, NULL) : NULL;
}

char *rocm_compiler(void) {
    g_autofree char *root = toolkit_root(LANGUAGE_HIP);
    const char *places[] = {"llvm/bin/clang++", "lib/llvm/bin/clang++"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        if (has_file(root, places[i]))
            return g_build_filename(root, places[i], NULL);
    return g_strdup("clang++");
}
