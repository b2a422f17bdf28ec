#include "tests/toolkit.h"
#include "kernels/embedded.h"
#include "kernels/source.h"
#include "tests/program.h"

static const struct back_end *back_end;
static struct rtc *rtc;

// CI fetches ROCm. The sanitizers' run hides it, since its runtime does not load under them.
void do_without(enum language language, const char *reason) {
    cr_assert(language != LANGUAGE_HIP || SANITIZED || g_strcmp0(g_getenv("CI"), "true") != 0,
              "CI must have ROCm (scripts/get-rocm): %s", reason);
    cr_skip_test("NOT RUN: %s", reason);
}

void open_toolkit_with_cache(const char *target, const char *cache) {
    g_autoptr(GError) error = NULL;
    struct device_info info = {0};
    g_strlcpy(info.target, target, sizeof info.target);
    g_setenv("XDG_CACHE_HOME", cache, true);
    // Optimising is a third of the time, and one AMD target is enough to try it in a short run.
    if (!is_long_run() && strcmp(target, "gfx942") != 0)
        g_setenv("HIPRTC_COMPILE_OPTIONS_APPEND", "-O1 -fno-unroll-loops", true);
    back_end = g_str_has_prefix(target, "gfx") ? &hip_back_end : &cuda_back_end;
    rtc = back_end->open_compiler(&info, &error);
    if (!rtc)
        do_without(back_end == &hip_back_end ? LANGUAGE_HIP : LANGUAGE_CUDA, error->message);
}

void open_toolkit(const char *target) {
    open_toolkit_with_cache(target, SCRATCH "/cache");
}

void close_toolkit(void) {
    g_clear_pointer(&rtc, rtc_close);
}

GBytes *compile_text(char *source, const char *const *flags, bool offline) {
    g_autoptr(GError) error = NULL;
    enum language language = back_end == &hip_back_end ? LANGUAGE_HIP : LANGUAGE_CUDA;
    GBytes *image =
        rtc_compile(rtc, &(struct unit){source, language, flags, embedded_gpu_text, offline}, &error);
    g_free(source);
    cr_assert(image, "%.3000s", error ? error->message : "");
    cr_expect(!memcmp(g_bytes_get_data(image, NULL), "\177ELF", 4));
    return image;
}

G_GNUC_PRINTF(2, 3) static bool has_symbol(GBytes *image, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *name = g_strdup_vprintf(format, values);
    va_end(values);
    return memmem(g_bytes_get_data(image, NULL), g_bytes_get_size(image), name, strlen(name) + 1);
}

void expect_kernel(char *source, const char *kernel) {
    g_autoptr(GBytes) image = compile_text(source, back_end->strict_flags, false);
    cr_expect(has_symbol(image, "%s", kernel), "no %s", kernel);
}

static void compile_unit(const GPtrArray *unit, const char *const *flags, GPtrArray *present) {
    const struct subject *const *subjects = (const struct subject *const *)unit->pdata;
    g_autoptr(GBytes) image =
        compile_text(source_for_subjects(subjects[0]->preamble, subjects, (int)unit->len, true), flags,
                     subjects[0]->offline);
    for (int k = 0; k < (int)unit->len; k++) {
        if (has_symbol(image, ABSENT_SYMBOL, k) || has_symbol(image, FOUND_SYMBOL, k, false))
            continue;
        cr_expect(has_symbol(image, SUBJECT_SYMBOL, k), "no kernel for %s", subjects[k]->name);
        cr_expect(has_symbol(image, FOUND_SYMBOL, k, true) == subjects[k]->optional);
        g_ptr_array_add(present, unit->pdata[k]);
    }
}

GPtrArray *compile_suite(const struct suite *suite) {
    GPtrArray *present = g_ptr_array_new();
    g_autoptr(GPtrArray) unit = g_ptr_array_new();
    g_auto(GStrv) flags = g_strsplit(suite->gpu_flags ? suite->gpu_flags : "", " ", -1);
    struct subject *subjects = (struct subject *)suite->subjects->data;
    for (guint i = 0; i < suite->subjects->len; i++) {
        g_ptr_array_add(unit, &subjects[i]);
        if (i + 1 == suite->subjects->len || !share_unit(&subjects[i + 1], &subjects[i])) {
            compile_unit(unit, (const char *const *)flags, present);
            g_ptr_array_set_size(unit, 0);
        }
    }
    return present;
}
