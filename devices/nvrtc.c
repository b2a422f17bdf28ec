#include "devices/nvrtc.h"
#include "devices/cache.h"
#include "devices/cuda_toolkit.h"
#include "devices/includes.h"
#include "devices/library.h"
#include <dlfcn.h>
#include <glob.h>

#define NVRTC_FUNCTIONS(X)                                                                                   \
    X(version, "nvrtcVersion", (int *major, int *minor))                                                     \
    X(count_targets, "nvrtcGetNumSupportedArchs", (int *))                                                   \
    X(list_targets, "nvrtcGetSupportedArchs", (int *))                                                       \
    X(create, "nvrtcCreateProgram",                                                                          \
      (void **, const char *source, const char *name, int, const char *const *texts,                         \
       const char *const *names))                                                                            \
    X(destroy, "nvrtcDestroyProgram", (void **))                                                             \
    X(compile, "nvrtcCompileProgram", (void *, int, const char *const *options))                             \
    X(log_size, "nvrtcGetProgramLogSize", (void *, size_t *))                                                \
    X(log, "nvrtcGetProgramLog", (void *, char *))                                                           \
    X(cubin_size, "nvrtcGetCUBINSize", (void *, size_t *))                                                   \
    X(cubin, "nvrtcGetCUBIN", (void *, char *))

enum { ERROR_INVALID_OPTION = 5, ERROR_COMPILATION = 6 };

struct nvrtc {
    NVRTC_FUNCTIONS(LIBRARY_FIELD)
    int major, minor;
    char *headers;
    const char *path;
};

#define BINDING(field, symbol, parameters) {symbol, offsetof(struct nvrtc, field)},
static const struct binding bindings[] = {NVRTC_FUNCTIONS(BINDING){0}};

// From the toolkit whose headers it will read, and never from another.
static void *open_library(const char *root) {
    g_autofree char *pattern = g_strdup_printf("%s/{lib64,lib,lib/*-linux-gnu}/libnvrtc.so*", root);
    glob_t found;
    void *library =
        glob(pattern, GLOB_BRACE, NULL, &found) ? NULL : dlopen(found.gl_pathv[0], RTLD_NOW | RTLD_LOCAL);
    globfree(&found);
    return library;
}

struct nvrtc *nvrtc_open(GError **error) {
    g_autofree char *root = cuda_toolkit_root();
    void *library = root ? open_library(root) : NULL;
    if (!library) {
        const char *complaint = dlerror();
        fail(error, FAULT_SYSTEM,
             "cannot find a CUDA toolkit with cuda_fp16.h and libnvrtc%s%s; set CUDA_HOME to its folder%s%s",
             root ? " in " : "", root ? root : "", root && complaint ? ": " : "",
             root && complaint ? complaint : "");
        return NULL;
    }
    g_autofree struct nvrtc *nvrtc = g_new0(struct nvrtc, 1);
    if (!library_bind(library, "libnvrtc", bindings, nvrtc, error))
        return NULL;
    Dl_info where = {0};
    dladdr((void *)nvrtc->version, &where);
    nvrtc->path = where.dli_fname;
    nvrtc->version(&nvrtc->major, &nvrtc->minor);
    nvrtc->headers = cuda_toolkit_headers();
    return g_steal_pointer(&nvrtc);
}

void nvrtc_close(struct nvrtc *nvrtc) {
    if (nvrtc)
        g_free(nvrtc->headers);
    g_free(nvrtc);
}

bool nvrtc_describe(const struct nvrtc *nvrtc, struct device_info *info, GError **error) {
    g_autofree char *version = cuda_toolkit_version();
    g_snprintf(info->compiler, sizeof info->compiler, "NVRTC %d.%d", nvrtc->major, nvrtc->minor);
    g_snprintf(info->toolkit, sizeof info->toolkit, "CUDA %s", version);
    int count = 0;
    nvrtc->count_targets(&count);
    g_autofree int *targets = g_new0(int, (gsize)count + 1);
    nvrtc->list_targets(targets);
    for (int i = 0; i < count; i++)
        if (targets[i] == strtol(info->target + strlen("sm_"), NULL, 10))
            return true;
    return fail(
        error, FAULT_SYSTEM,
        "%s compiles for sm_%d to sm_%d, and not for this GPU's %s; set CUDA_HOME to a toolkit that does",
        info->compiler, targets[0], targets[MAX(count - 1, 0)], info->target);
}

static GBytes *fetch_cubin(const struct nvrtc *nvrtc, void *program, int status, GError **error) {
    size_t size = 0;
    if (!status && !nvrtc->cubin_size(program, &size) && size) {
        char *cubin = g_malloc(size);
        nvrtc->cubin(program, cubin);
        return g_bytes_new_take(cubin, size);
    }
    nvrtc->log_size(program, &size);
    g_autofree char *log = g_malloc0(size + 1);
    nvrtc->log(program, log);
    if (status == ERROR_COMPILATION || status == ERROR_INVALID_OPTION)
        fail(error, FAULT_COMPILE, "%s", g_strchomp(log));
    else
        fail(error, FAULT_SYSTEM, "NVRTC gave no cubin (status %d): %s", status, g_strchomp(log));
    return NULL;
}

static GBytes *compile_afresh(const struct nvrtc *nvrtc, const struct unit *unit, GStrv options,
                              GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (const struct header *header = unit->headers; header->name; header++) {
        g_ptr_array_add(names, (char *)header->name);
        g_ptr_array_add(texts, (char *)header->text);
    }
    void *program = NULL;
    int status = nvrtc->create(&program, unit->source, "kernels.cu", (int)names->len,
                               (const char *const *)texts->pdata, (const char *const *)names->pdata);
    if (status) {
        fail(error, FAULT_SYSTEM, "NVRTC could not create a program (status %d)", status);
        return NULL;
    }
    status = nvrtc->compile(program, (int)g_strv_length(options), (const char *const *)options);
    GBytes *cubin = fetch_cubin(nvrtc, program, status, error);
    nvrtc->destroy(&program);
    return cubin;
}

static bool describe_inputs(const struct nvrtc *nvrtc, const struct unit *unit, GStrv options,
                            GString *material) {
    cache_key_add_program(material, nvrtc->path);
    cache_key_add_words(material, (const char *const *)options);
    for (const struct header *header = unit->headers; header->name; header++)
        cache_key_add_words(material, (const char *const[]){header->name, header->text, NULL});
    return includes_describe(unit->source, (const char *const *)options, material);
}

GBytes *nvrtc_compile(const struct nvrtc *nvrtc, const char *target, const struct unit *unit,
                      GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *architecture = g_strconcat("--gpu-architecture=", target, NULL);
    g_autofree char *search = g_strconcat("--include-path=", nvrtc->headers, NULL);
    // -default-device lets a plain C header's functions run on the GPU.
    g_strv_builder_add_many(builder, architecture, "-default-device", NULL);
    // From 12.9 NVRTC keeps a cache of its own, and 13.0's hands back a cubin that was built without
    // --use_fast_math when that flag is added: a false pass.
    if (nvrtc->major * 100 + nvrtc->minor >= 1209)
        g_strv_builder_add(builder, "--no-cache");
    g_strv_builder_addv(builder, (const char **)unit->flags);
    g_strv_builder_add(builder, search);
    g_auto(GStrv) options = g_strv_builder_end(builder);

    g_autoptr(GString) material = g_string_new(NULL);
    bool cacheable = describe_inputs(nvrtc, unit, options, material);
    GBytes *cubin = cacheable ? cache_find(material) : NULL;
    if (cubin)
        return cubin;
    cubin = compile_afresh(nvrtc, unit, options, error);
    // A header edited during the compilation would file the new code under the old key.
    g_autoptr(GString) afterwards = g_string_new(NULL);
    if (cubin && cacheable && describe_inputs(nvrtc, unit, options, afterwards) &&
        g_string_equal(material, afterwards))
        cache_store(material, cubin);
    return cubin;
}
