// A stand-in for NVRTC and hiprtc. Its "cubin" is a host shared object, built from the real kernel text and
// shim.hpp.
#include <dlfcn.h>
#include <glib.h>
#include <stdbool.h>

enum { ERROR_COMPILATION = 6, ERROR_BUILTINS = 7 };

struct program {
    char *folder, *log, *image;
    size_t image_size;
};

static void write_source(const char *folder, const char *name, const char *text) {
    g_autoptr(GRegex) kernel = g_regex_new(
        "^extern \"C\" __global__ void (?:__launch_bounds__\\([^)]*\\)\\s+)?(\\w+)\\((struct [\\w:]+|int)",
        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *adapted = g_regex_replace(kernel, text, -1, 0, "STANDIN_KERNEL(\\1, \\2) \\0", 0, NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    g_file_set_contents(path, adapted, -1, NULL);
}

int nvrtcVersion(int *major, int *minor) {
    *major = 13;
    *minor = 0;
    return 0;
}

int nvrtcGetNumSupportedArchs(int *count) {
    *count = 2;
    return 0;
}

int nvrtcGetSupportedArchs(int *targets) {
    targets[0] = 75;
    targets[1] = 90;
    return 0;
}

int nvrtcCreateProgram(struct program **program, const char *source, const char *name, int count,
                       const char *const *texts, const char *const *names) {
    (void)name;
    *program = g_new0(struct program, 1);
    (*program)->folder = g_dir_make_tmp("standin-XXXXXX", NULL);
    write_source((*program)->folder, "main.cpp", source);
    // The host has a C library, so conform's substitutes, which have bare names, are left out.
    for (int i = 0; i < count; i++)
        if (strchr(names[i], '/'))
            write_source((*program)->folder, names[i], texts[i]);
    return 0;
}

int nvrtcCompileProgram(struct program *program, int count, const char *const *options) {
    // Like NVRTC, it opens a second library by its bare name.
    if (!dlopen("libnvrtc-builtins.so.13.0", RTLD_NOW | RTLD_LOCAL)) {
        program->log = g_strdup(dlerror());
        return ERROR_BUILTINS;
    }
    g_autofree char *source = g_build_filename(program->folder, "main.cpp", NULL);
    g_autofree char *object = g_build_filename(program->folder, "main.so", NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "c++", "-std=c++17", "-O2", "-fPIC", "-shared", "-ffp-contract=off",
                            "-fno-strict-aliasing", "-fno-semantic-interposition", "-w", "-include", SHIM,
                            "-I", program->folder, source, "-o", object, NULL);
    for (int i = 0; i < count; i++)
        if (g_str_has_prefix(options[i], "--include-path="))
            g_strv_builder_add_many(words, "-I", strchr(options[i], '=') + 1, NULL);
        else if (g_str_has_prefix(options[i], "--gpu-architecture="))
            g_strv_builder_add(words, "-DSTANDIN_WAVE=1"); // the fastest to imitate
        else if (g_str_has_prefix(options[i], "--offload-arch="))
            g_strv_builder_add_many(words, "-DSTANDIN_HIP",
                                    strstr(options[i], "=gfx9") ? "-DSTANDIN_WAVE=64" : "-DSTANDIN_WAVE=32",
                                    NULL);
        else if (!strcmp(options[i], "-MF")) // the host's own headers would keep everything out of the cache
            g_file_set_contents(options[i + 1], "/standin/output/main.o: /standin/main.cpp\n", -1, NULL);
        else if (!strcmp(options[i], "--no-cache"))
            g_strv_builder_add(words, "-DSTANDIN_NO_CACHE");
        else if (g_str_has_prefix(options[i], "-D") || g_str_has_prefix(options[i], "-I"))
            g_strv_builder_add(words, options[i]);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    int status = -1;
    g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &program->log, &status, NULL);
    return !status && g_file_get_contents(object, &program->image, &program->image_size, NULL)
               ? 0
               : ERROR_COMPILATION;
}

int nvrtcGetProgramLogSize(const struct program *program, size_t *size) {
    *size = strlen(program->log) + 1;
    return 0;
}

int nvrtcGetProgramLog(const struct program *program, char *log) {
    memcpy(log, program->log, strlen(program->log) + 1);
    return 0;
}

int nvrtcGetCUBINSize(const struct program *program, size_t *size) {
    *size = program->image_size;
    return 0;
}

int nvrtcGetCUBIN(const struct program *program, char *image) {
    memcpy(image, program->image, program->image_size);
    return 0;
}

int nvrtcDestroyProgram(struct program **program) {
    g_spawn_sync(NULL, (char *[]){"rm", "-r", (*program)->folder, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL,
                 NULL, NULL, NULL, NULL, NULL);
    g_free((*program)->folder);
    g_free((*program)->log);
    g_free((*program)->image);
    g_clear_pointer(program, g_free);
    return 0;
}

#define FOR_HIP(hip, cuda) __typeof__(nvrtc##cuda) hiprtc##hip __attribute__((alias("nvrtc" #cuda)))
FOR_HIP(Version, Version);
FOR_HIP(CreateProgram, CreateProgram);
FOR_HIP(CompileProgram, CompileProgram);
FOR_HIP(GetProgramLogSize, GetProgramLogSize);
FOR_HIP(GetProgramLog, GetProgramLog);
FOR_HIP(GetCodeSize, GetCUBINSize);
FOR_HIP(GetCode, GetCUBIN);
FOR_HIP(DestroyProgram, DestroyProgram);
