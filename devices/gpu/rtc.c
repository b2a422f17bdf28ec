#include "devices/gpu/rtc.h"
#include "devices/cache.h"
#include "devices/gpu/rtc_inputs.h"
#include "devices/toolkit.h"
#include <dlfcn.h>
#include <unistd.h>

enum { ERROR_INVALID_OPTION = 5, ERROR_COMPILATION = 6 };

struct rtc *rtc_open(enum language language, const char *name, const char *library,
                     const struct binding *bindings, struct device_info *info, GError **error) {
    g_autofree char *toolkit = toolkit_name(language, error);
    if (!toolkit)
        return NULL;
    g_strlcpy(info->toolkit, toolkit, sizeof info->toolkit);
    g_autofree char *root = toolkit_root(language);
    g_autofree char *path = toolkit_library(language, library);
    g_autoptr(Rtc) rtc = g_new(struct rtc, 1);
    *rtc = (struct rtc){.library = path ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL,
                        .name = name,
                        .headers = g_strconcat("-I", root, "/include", NULL),
                        .options = g_ptr_array_new_with_free_func(g_free)};
    if (!rtc->library) {
        fail(error, FAULT_SYSTEM, "cannot load %s from %s: %s", library, root,
             path ? dlerror() : "it is not there");
        return NULL;
    }
    return library_bind(rtc->library, library, bindings, rtc, error) ? g_steal_pointer(&rtc) : NULL;
}

void rtc_load_companion(struct rtc *rtc, enum language language, const char *name) {
    g_autofree char *path = toolkit_library(language, name);
    if (!dlopen(path ? path : name, RTLD_NOW | RTLD_LOCAL))
        return;
    rtc->identity = g_string_new(NULL);
    rtc_describe_libraries(rtc->identity);
}

void rtc_close(struct rtc *rtc) {
    g_free(rtc->headers);
    g_ptr_array_unref(rtc->options);
    if (rtc->identity)
        g_string_free(rtc->identity, true);
    g_free(rtc);
}

static GBytes *fetch_image(const struct rtc *rtc, void *program, int status, GError **error) {
    size_t size = 0;
    if (!status && !rtc->image_size(program, &size) && size) {
        char *image = g_malloc(size);
        rtc->image(program, image);
        return g_bytes_new_take(image, size);
    }
    rtc->log_size(program, &size);
    g_autofree char *log = g_malloc0(size + 1);
    rtc->log(program, log);
    if (status == ERROR_COMPILATION || status == ERROR_INVALID_OPTION)
        fail(error, FAULT_COMPILE, "%s", g_strchomp(log));
    else
        fail(error, FAULT_SYSTEM, "%s gave no code (status %d): %s", rtc->name, status, g_strchomp(log));
    return NULL;
}

static GBytes *compile_afresh(const struct rtc *rtc, const struct unit *unit, GStrv options, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (const struct header *header = unit->headers; header->name; header++) {
        g_ptr_array_add(names, (char *)header->name);
        g_ptr_array_add(texts, (char *)header->text);
    }
    void *program = NULL;
    int status = rtc->create(&program, unit->source, "kernels.cu", (int)names->len,
                             (const char *const *)texts->pdata, (const char *const *)names->pdata);
    if (status) {
        fail(error, FAULT_SYSTEM, "%s could not create a program (status %d)", rtc->name, status);
        return NULL;
    }
    status = rtc->compile(program, (int)g_strv_length(options), (const char *const *)options);
    GBytes *image = fetch_image(rtc, program, status, error);
    rtc->destroy(&program);
    return image;
}

struct job {
    const struct rtc *rtc;
    const struct unit *unit;
    GStrv options;
};

static bool describe_inputs(void *data, GString *material) {
    const struct job *job = data;
    return rtc_describe_inputs(job->rtc->identity, job->unit, job->options, material);
}

static GBytes *build(void *data, const GString *material, bool *keep, GError **error) {
    const struct job *job = data;
    if (!material || !job->rtc->lists_inputs)
        return compile_afresh(job->rtc, job->unit, job->options, error);
    g_autofree char *rule = NULL;
    int file = g_file_open_tmp("conform-XXXXXX.d", &rule, error);
    if (file < 0)
        return NULL;
    close(file);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)job->options);
    g_strv_builder_add_many(builder, "-MD", "-MF", rule, NULL);
    g_auto(GStrv) listing = g_strv_builder_end(builder);
    GBytes *image = compile_afresh(job->rtc, job->unit, listing, error);
    *keep = rtc_inputs_cover(material, rule);
    unlink(rule);
    return image;
}

GBytes *rtc_compile(const struct rtc *rtc, const struct unit *unit, GError **error) {
    if (unit->offline && rtc->compile_offline)
        return rtc->compile_offline(rtc, unit, error);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < rtc->options->len; i++)
        g_strv_builder_add(builder, rtc->options->pdata[i]);
    g_strv_builder_addv(builder, (const char **)unit->flags);
    g_strv_builder_add(builder, rtc->headers);
    // From CUDA 13, CUB and libcu++ are in a folder of their own.
    g_autofree char *more_headers = g_strconcat(rtc->headers, "/cccl", NULL);
    g_strv_builder_add(builder, more_headers);
    g_auto(GStrv) options = g_strv_builder_end(builder);
    return cache_find_or_build((struct compilation){describe_inputs, build},
                               &(struct job){rtc, unit, options}, error);
}
