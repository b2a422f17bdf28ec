#include "devices/opencl/loader.h"
#include "support/library.h"

struct opencl_api cl;
static GArray *found; // of handles

static GMutex report_lock;
static char last_report[512];

void opencl_take_report(const char *report, const void *data, size_t size, void *context) {
    (void)data, (void)size, (void)context;
    g_mutex_lock(&report_lock);
    g_strlcpy(last_report, report ? report : "", sizeof last_report);
    g_mutex_unlock(&report_lock);
}

static const char *status_name(int32_t status) {
#define NAME(name, value)                                                                                    \
    case (value): return "CL_" #name;
    switch (status) {
        OPENCL_ERRORS(NAME)
    default: return "an error of the driver's own";
    }
}

// A CPU's driver runs code on the calling thread, and the screens need the default floating-point modes
// there.
bool opencl_succeeded(int32_t status, const char *action, GError **error) {
    fesetmode(FE_DFL_MODE);
    if (!status)
        return true;
    g_mutex_lock(&report_lock);
    fail(error, FAULT_SYSTEM, "OpenCL could not %s: %s (%d)%s%s", action, status_name(status), status,
         *last_report ? ": " : "", g_strchomp(last_report));
    *last_report = '\0';
    g_mutex_unlock(&report_lock);
    return false;
}

static bool add_devices(GArray *all, cl_platform_id platform, GError **error) {
    uint32_t count = 0;
    int32_t status = cl.GetDeviceIDs(platform, OPENCL_DEVICE_TYPE_ALL, 0, NULL, &count);
    if (status == OPENCL_DEVICE_NOT_FOUND || (!status && !count))
        return true;
    g_autofree cl_device_id *devices = g_new0(cl_device_id, count);
    status = status ? status : cl.GetDeviceIDs(platform, OPENCL_DEVICE_TYPE_ALL, count, devices, NULL);
    for (uint32_t i = 0; i < count && !status; i++)
        g_array_append_vals(all, &(struct opencl_handles){platform, devices[i]}, 1);
    return opencl_succeeded(status, "list a platform's devices", error);
}

static bool add_platforms(GArray *all, GError **error) {
    uint32_t count = 0;
    int32_t status = cl.GetPlatformIDs(0, NULL, &count);
    if (status == OPENCL_PLATFORM_NOT_FOUND_KHR || (!status && !count))
        return true;
    g_autofree cl_platform_id *platforms = g_new0(cl_platform_id, count);
    bool listed = opencl_succeeded(status ? status : cl.GetPlatformIDs(count, platforms, NULL),
                                   "list the platforms", error);
    for (uint32_t i = 0; i < count && listed; i++)
        listed = add_devices(all, platforms[i], error);
    return listed;
}

bool opencl_count(int *count, const char **why_none, GError **error) {
#define BINDING(result, name, parameters) {"cl" #name, offsetof(struct opencl_api, name)},
    static const struct binding bindings[] = {OPENCL_FUNCTIONS(BINDING){0}};
    static const char name[] = "libOpenCL.so.1";
    *count = 0;
    *why_none = "no OpenCL loader is installed (libOpenCL.so.1 was not found)";
    void *library = NULL;
    if (!library_open_if_installed(name, "the OpenCL loader", &library, error))
        return false;
    if (!library)
        return true;
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct opencl_handles));
    if (!found && (!library_bind(library, name, bindings, &cl, error) || !add_platforms(all, error)))
        return false;
    found = found ? found : g_steal_pointer(&all);
    *count = (int)found->len;
    *why_none =
        "the OpenCL loader found no driver with a device (see /etc/OpenCL/vendors and OCL_ICD_VENDORS)";
    return true;
}

struct opencl_handles opencl_handles(int ordinal) {
    return g_array_index(found, struct opencl_handles, ordinal);
}

static int32_t query(struct opencl_handles h, uint32_t key, size_t size, void *value, size_t *needed) {
    return key < OPENCL_DEVICE_TYPE ? cl.GetPlatformInfo(h.platform, key, size, value, needed)
                                    : cl.GetDeviceInfo(h.device, key, size, value, needed);
}

// Of the platform or the device, as the key says. It is empty if the driver does not answer.
static char *text_of(struct opencl_handles h, uint32_t key) {
    size_t size = 0;
    int32_t status = query(h, key, 0, NULL, &size);
    char *text = g_malloc0(status ? 1 : size + 1);
    if (!status)
        query(h, key, size, text, NULL);
    return g_strstrip(text);
}

static bool has_extension(struct opencl_handles h, const char *name) {
    g_autofree char *text = text_of(h, OPENCL_DEVICE_EXTENSIONS);
    g_auto(GStrv) names = g_strsplit(text, " ", -1);
    return g_strv_contains((const char *const *)names, name);
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// Those by which PoCL and Intel's CPU runtime take more options or another target, each after a space.
static char *compilers_variables(void) {
    g_autoptr(GRegex) known =
        g_regex_new("^(POCL_(EXTRA_BUILD_FLAGS|WORK_GROUP_|KERNELLIB_NAME|LLVM_CPU_NAME)|CL_CONFIG_)",
                    G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) environment = g_get_environ();
    GString *all = g_string_new(NULL);
    qsort(environment, g_strv_length(environment), sizeof *environment, by_text);
    for (char **entry = environment; *entry; entry++)
        if (g_regex_match(known, *entry, 0, NULL))
            g_string_append_printf(all, " %s", *entry);
    return g_string_free(all, false);
}

bool opencl_describe(int ordinal, struct device_info *info, GError **error) {
    struct opencl_handles h = opencl_handles(ordinal);
    g_autofree char *name = text_of(h, OPENCL_DEVICE_NAME), *driver = text_of(h, OPENCL_DRIVER_VERSION),
                    *platform = text_of(h, OPENCL_PLATFORM_NAME),
                    *profile = text_of(h, OPENCL_DEVICE_PROFILE),
                    *dialect = text_of(h, OPENCL_DEVICE_OPENCL_C_VERSION);
    *info = (struct device_info){.gpu = true, .ordinal = ordinal, .language = LANGUAGE_OPENCL};
    struct opencl_claims *claims = &info->claims;
    claims->has_half = has_extension(h, "cl_khr_fp16");
    claims->embedded = !strcmp(profile, "EMBEDDED_PROFILE");
    uint64_t type = 0;
    int32_t status = query(h, OPENCL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (!status)
        status = query(h, OPENCL_DEVICE_SINGLE_FP_CONFIG, sizeof claims->single, &claims->single, NULL);
    if (!status && claims->has_half)
        status = query(h, OPENCL_DEVICE_HALF_FP_CONFIG, sizeof claims->half, &claims->half, NULL);
    size_t group = 1, dimensions[16] = {1};
    if (!status)
        status = query(h, OPENCL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group, NULL);
    if (!status)
        status = query(h, OPENCL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof dimensions, dimensions, NULL);
    claims->largest_group = MIN(group, dimensions[0]);
    g_snprintf(info->id, sizeof info->id, "opencl:%d", ordinal);
    g_strlcpy(info->name, name, sizeof info->name);
    g_strlcpy(info->driver, driver, sizeof info->driver);
    g_strlcpy(info->toolkit, platform, sizeof info->toolkit);
    g_autofree char *variables = compilers_variables();
    g_snprintf(info->compiler, sizeof info->compiler, "%s%s%s", dialect, *variables ? " with" : "",
               variables);
    g_snprintf(info->target, sizeof info->target, "%s %s cl_khr_fp16",
               type & OPENCL_DEVICE_TYPE_CPU   ? "CPU"
               : type & OPENCL_DEVICE_TYPE_GPU ? "GPU"
                                               : "accelerator",
               claims->has_half ? "with" : "without");
    return opencl_succeeded(status, "describe the device", error);
}

char *opencl_identity(struct opencl_handles handles) {
    static const uint32_t keys[] = {OPENCL_PLATFORM_NAME,  OPENCL_PLATFORM_VERSION, OPENCL_DEVICE_NAME,
                                    OPENCL_DEVICE_VERSION, OPENCL_DRIVER_VERSION,   OPENCL_DEVICE_EXTENSIONS};
    g_autofree char *variables = compilers_variables();
    GString *identity = g_string_new(variables);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *text = text_of(handles, keys[i]);
        g_string_append_printf(identity, "\n%s", text);
    }
    return g_string_free(identity, false);
}

bool opencl_check_usable(struct opencl_handles handles, const struct device_info *info, GError **error) {
    g_autofree char *version = text_of(handles, OPENCL_DEVICE_VERSION);
    uint32_t little = 0;
    query(handles, OPENCL_DEVICE_ENDIAN_LITTLE, sizeof little, &little, NULL);
    const char *lack = g_regex_match_simple("^OpenCL 1\\.[01]\\b", version, G_REGEX_RAW, 0)
                           ? "OpenCL 1.2 or later"
                       : !little ? "a little-endian device"
                       : info->claims.embedded && !has_extension(handles, "cles_khr_int64")
                           ? "64-bit integers (cles_khr_int64)"
                           : NULL;
    return !lack || fail(error, FAULT_SYSTEM, "cannot use %s (%s, %s): conform needs %s", info->id,
                         info->name, version, lack);
}
