#include "devices/find.h"
#include "devices/cpu/cpu.h"
#include "devices/emulated/emulated.h"
#include "devices/gpu/gpu.h"
#include "devices/opencl/opencl.h"

static const struct back_end *const back_ends[] = {&cuda_back_end, &hip_back_end};

// Stops once the list holds device number `wanted`, so that a later vendor's broken driver is not in its way.
static bool list_until(GArray *infos, guint wanted, GError **error) {
    struct device_info info;
    for (size_t i = 0; i < G_N_ELEMENTS(back_ends) && infos->len <= wanted; i++) {
        int gpus = 0;
        const char *why_none = NULL;
        if (!back_ends[i]->count(&gpus, &why_none, error))
            return false;
        for (int ordinal = 0; ordinal < gpus; ordinal++) {
            if (!gpu_describe(back_ends[i], ordinal, &info, error))
                return false;
            g_array_append_val(infos, info);
        }
    }
    cpu_describe(&info);
    g_array_append_val(infos, info);
    return true;
}

bool device_list(GArray *infos, GError **error) {
    return list_until(infos, G_MAXUINT, error);
}

static bool parse_number(const char *text, int *number) {
    guint64 value = 0;
    bool parsed = g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &value, NULL);
    *number = (int)value;
    return parsed;
}

static bool find_numbered(int number, struct device_info *info, GError **error) {
    g_autoptr(GArray) all = g_array_new(false, true, sizeof *info);
    if (!list_until(all, (guint)number, error)) {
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

static bool find_gpu(const struct back_end *back_end, int ordinal, struct device_info *info, GError **error) {
    int gpus = 0;
    const char *why_none = NULL;
    if (!back_end->count(&gpus, &why_none, error))
        return false;
    if (!gpus)
        return fail(error, FAULT_SYSTEM, "cannot use %s:%d: %s; --device cpu needs no GPU", back_end->prefix,
                    ordinal, why_none);
    if (ordinal >= gpus)
        return fail(error, FAULT_INPUT, "there is no device %s:%d; the last is %s:%d. See conform devices",
                    back_end->prefix, ordinal, back_end->prefix, gpus - 1);
    return gpu_describe(back_end, ordinal, info, error);
}

bool device_list_opencl(GArray *infos, GError **error) {
    int count = 0;
    const char *why_none = NULL;
    struct device_info info;
    if (!opencl_count(&count, &why_none, error))
        return false;
    for (int ordinal = 0; ordinal < count; ordinal++) {
        if (!opencl_describe(ordinal, &info, error))
            return false;
        g_array_append_val(infos, info);
    }
    return true;
}

static bool find_opencl(int ordinal, struct device_info *info, GError **error) {
    int count = 0;
    const char *why_none = NULL;
    if (!opencl_count(&count, &why_none, error))
        return false;
    if (!count)
        return fail(error, FAULT_SYSTEM, "cannot use opencl:%d: %s", ordinal, why_none);
    if (ordinal >= count)
        return fail(error, FAULT_INPUT,
                    "there is no device opencl:%d; the last is opencl:%d. See conform devices", ordinal,
                    count - 1);
    return opencl_describe(ordinal, info, error);
}

// One record names one kind of device.
static bool find_all(struct device_info *info, GError **error) {
    g_autoptr(GArray) all = g_array_new(false, true, sizeof *info);
    if (!device_list(all, error))
        return false;
    const struct device_info *first = (struct device_info *)all->data;
    if (!first->gpu)
        return fail(error, FAULT_SYSTEM,
                    "--device all shares a run among GPUs, and there is none; --device cpu uses every core");
    for (const struct device_info *other = first; other->gpu; other++)
        if (strcmp(other->name, first->name) != 0 || strcmp(other->target, first->target) != 0)
            return fail(
                error, FAULT_INPUT,
                "--device all needs GPUs of one model, and %s is %s but %s is %s; hide some with CUDA_VISIBLE_DEVICES or HIP_VISIBLE_DEVICES",
                first->id, first->name, other->id, other->name);
    *info = *first;
    if (all->len > 2) {
        info->sharing = (int)all->len - 1;
        g_snprintf(info->id, sizeof info->id, "%.8s-%d", first->id, info->sharing - 1);
    }
    return true;
}

// The back end that a name such as "hip:0" starts with, or NULL.
static const struct back_end *back_end_named(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(back_ends); i++) {
        size_t length = strlen(back_ends[i]->prefix);
        if (!g_ascii_strncasecmp(name, back_ends[i]->prefix, length) && name[length] == ':')
            return back_ends[i];
    }
    return NULL;
}

bool device_find(const char *name, struct device_info *info, GError **error) {
    int number = 0;
    if (parse_number(name, &number))
        return find_numbered(number, info, error);
    if (back_end_named(name) && parse_number(strchr(name, ':') + 1, &number))
        return find_gpu(back_end_named(name), number, info, error);
    if (!g_ascii_strncasecmp(name, "opencl:", strlen("opencl:")) &&
        parse_number(strchr(name, ':') + 1, &number))
        return find_opencl(number, info, error);
    if (emulated_is_named(name))
        return emulated_describe(name, info, error);
    if (!g_ascii_strcasecmp(name, "all"))
        return find_all(info, error);
    if (g_ascii_strcasecmp(name, "cpu"))
        return fail_unknown(
            error, "device", name,
            (const char *const[]){"cpu", "cuda:0", "hip:0", "opencl:0", "emulated:gfx942", "0", "all", NULL});
    cpu_describe(info);
    return true;
}

struct device *device_open(const char *name, const char *compiler, GError **error) {
    struct device_info info = {0};
    if (!device_find(name, &info, error))
        return NULL;
    if (info.emulated)
        return emulated_open(&info, compiler);
    if (!info.gpu)
        return cpu_open(compiler);
    if (info.sharing) {
        fail(error, FAULT_INPUT, "only a run can be shared among GPUs; name one of them");
        return NULL;
    }
    if (!compiler)
        return device_is_opencl(&info) ? opencl_open(&info, error)
                                       : gpu_open(back_end_named(info.id), &info, error);
    fail(error, FAULT_INPUT,
         "--cc names a compiler for the CPU, and %s has its own; did you mean --device cpu?", info.id);
    return NULL;
}
