// Writes to standard output the machine code that NVRTC makes of a suite with --full. It needs no GPU.
// Usage: cubin TARGET SUITE [FLAG..]
#include "devices/gpu/gpu.h"
#include "kernels/embedded.h"
#include "kernels/source.h"
#include "kernels/suite_file.h"
#include <stdio.h>

static GBytes *compile(const char *target, const char *path, const char *const *flags, GError **error) {
    struct device_info info = {0};
    g_strlcpy(info.target, target, sizeof info.target);
    g_autoptr(Suite) suite = suite_open(path, error);
    g_autoptr(Rtc) rtc = suite ? cuda_back_end.open_compiler(&info, error) : NULL;
    if (!rtc)
        return NULL;
    g_autofree const struct subject **subjects = g_new(const struct subject *, suite->subjects->len);
    for (guint i = 0; i < suite->subjects->len; i++)
        subjects[i] = &g_array_index(suite->subjects, struct subject, i);
    g_autofree char *text =
        source_for_subjects(subjects[0]->preamble, subjects, (int)suite->subjects->len, true);
    g_autofree char *source = g_strconcat("#define " TRIPLES_MACRO "\n", text, NULL);
    return rtc_compile(rtc, &(struct unit){source, LANGUAGE_CUDA, flags, embedded_gpu_text, false}, error);
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) image =
        argc > 2 ? compile(argv[1], argv[2], (const char *const *)argv + 3, &error) : NULL;
    if (!image) {
        fprintf(stderr, "%s\n", error ? error->message : "usage: cubin TARGET SUITE [FLAG..]");
        return 1;
    }
    return !fwrite(g_bytes_get_data(image, NULL), g_bytes_get_size(image), 1, stdout);
}
