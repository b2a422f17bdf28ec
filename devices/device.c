#include "devices/cpu.h"
#include "devices/cuda.h"

bool device_list(GArray *infos, GError **error) {
    int gpus = 0;
    if (!cuda_count(&gpus, NULL, error))
        return false;
    g_array_set_size(infos, (guint)gpus + 1);
    for (int i = 0; i < gpus; i++)
        if (!cuda_describe(i, &g_array_index(infos, struct device_info, i), error))
            return false;
    cpu_describe(&g_array_index(infos, struct device_info, gpus));
    return true;
}

static bool parse_number(const char *text, int *number) {
    guint64 value = 0;
    bool parsed = g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &value, NULL);
    *number = (int)value;
    return parsed;
}

static bool find_numbered(int number, struct device_info *info, GError **error) {
    g_autoptr(GArray) all = g_array_new(false, true, sizeof *info);
    if (!device_list(all, error)) {
        g_prefix_error(error,
                       "device %d is unknown while the GPU driver fails (--device cpu needs none): ", number);
        return false;
    }
    if ((guint)number >= all->len)
        return fail(error, FAULT_INPUT, "there is no device %d; the last is %u (cpu). See conform devices",
                    number, all->len - 1);
    *info = g_array_index(all, struct device_info, number);
    return true;
}

static bool find_cuda(int ordinal, struct device_info *info, GError **error) {
    int gpus = 0;
    const char *why_none = NULL;
    if (!cuda_count(&gpus, &why_none, error))
        return false;
    if (!gpus)
        return fail(error, FAULT_SYSTEM, "cannot use cuda:%d: %s; --device cpu needs no GPU", ordinal,
                    why_none);
    if (ordinal >= gpus)
        return fail(error, FAULT_INPUT,
                    "there is no device cuda:%d; the last is cuda:%d. See conform devices", ordinal,
                    gpus - 1);
    return cuda_describe(ordinal, info, error);
}

bool device_find(const char *name, struct device_info *info, GError **error) {
    int number = 0;
    if (parse_number(name, &number))
        return find_numbered(number, info, error);
    if (!g_ascii_strncasecmp(name, "cuda:", 5) && parse_number(name + 5, &number))
        return find_cuda(number, info, error);
    if (g_ascii_strcasecmp(name, "cpu"))
        return fail_unknown(error, "device", name, (const char *const[]){"cpu", "cuda:0", "0", NULL});
    cpu_describe(info);
    return true;
}

struct device *device_open(const char *name, const char *compiler, GError **error) {
    struct device_info info = {0};
    if (!device_find(name, &info, error))
        return NULL;
    if (!info.gpu)
        return cpu_open(compiler);
    if (!compiler)
        return cuda_open(info.ordinal, error);
    fail(error, FAULT_INPUT,
         "--cc names a compiler for the CPU, and %s compiles with NVRTC; did you mean --device cpu?",
         info.id);
    return NULL;
}
