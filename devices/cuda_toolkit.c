#include "devices/cuda_toolkit.h"
#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>

static bool has_headers(const char *root) {
    g_autofree char *header = g_build_filename(root, "include", "cuda_fp16.h", NULL);
    return g_file_test(header, G_FILE_TEST_EXISTS);
}

char *cuda_toolkit_root(void) {
    // A toolkit that the user named is never swapped for another: the verdict would be about the wrong one.
    const char *named = g_getenv("CUDA_HOME") ? g_getenv("CUDA_HOME") : g_getenv("CUDA_PATH");
    if (named && *named)
        return has_headers(named) ? g_strdup(named) : NULL;
    g_autofree char *nvcc = g_find_program_in_path("nvcc");
    g_autofree char *real_nvcc = nvcc ? realpath(nvcc, NULL) : NULL;
    g_autofree char *beside_nvcc = real_nvcc ? g_canonicalize_filename("../..", real_nvcc) : NULL;
    const char *places[] = {beside_nvcc, "/usr/local/cuda", "/opt/cuda", "/usr"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        if (places[i] && has_headers(places[i]))
            return g_strdup(places[i]);
    return NULL;
}

char *cuda_toolkit_headers(void) {
    g_autofree char *root = cuda_toolkit_root();
    return root ? g_build_filename(root, "include", NULL) : NULL;
}

char *cuda_toolkit_version(void) {
    g_autofree char *headers = cuda_toolkit_headers();
    if (!headers)
        return NULL;
    g_autofree char *path = g_build_filename(headers, "cuda.h", NULL);
    g_autofree char *text = NULL;
    static const char definition[] = "#define CUDA_VERSION ";
    const char *line = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, definition) : NULL;
    long version = line ? strtol(line + strlen(definition), NULL, 10) : 0;
    return version ? g_strdup_printf("%ld.%ld", version / 1000, version % 1000 / 10)
                   : g_strdup("of unknown version");
}
