#include "devices/gpu/rtc.h"

static const struct binding bindings[] = {RTC_FUNCTIONS(RTC_BINDING, "nvrtc", "CUBIN"){0}};

static bool check_target(const struct rtc *rtc, const struct device_info *info, GError **error) {
    struct queries {
        int (*count)(int *), (*list)(int *);
    } ask;
    static const struct binding queries[] = {{"nvrtcGetNumSupportedArchs", offsetof(struct queries, count)},
                                             {"nvrtcGetSupportedArchs", offsetof(struct queries, list)},
                                             {0}};
    if (!library_bind(rtc->library, "libnvrtc", queries, &ask, error))
        return false;
    int count = 0;
    ask.count(&count);
    g_autofree int *targets = g_new0(int, (gsize)count + 1);
    ask.list(targets);
    for (int i = 0; i < count; i++)
        if (targets[i] == strtol(info->target + strlen("sm_"), NULL, 10))
            return true;
    return fail(
        error, FAULT_SYSTEM,
        "%s compiles for sm_%d to sm_%d, and not for this GPU's %s; set CUDA_HOME to a toolkit that does",
        info->compiler, targets[0], targets[MAX(count - 1, 0)], info->target);
}

const char *nvrtc_suffix(const char *target) {
    return g_str_has_prefix(target, "sm_") && strtol(target + strlen("sm_"), NULL, 10) >= 90 ? "a" : "";
}

struct rtc *nvrtc_open(struct device_info *info, GError **error) {
    g_autoptr(Rtc) rtc = rtc_open(LANGUAGE_CUDA, "NVRTC", "libnvrtc.so", bindings, info, error);
    if (!rtc)
        return NULL;
    int major = 0, minor = 0;
    rtc->version(&major, &minor);
    g_snprintf(info->compiler, sizeof info->compiler, "NVRTC %d.%d", major, minor);
    g_autofree char *builtins = g_strdup_printf("libnvrtc-builtins.so.%d.%d", major, minor);
    rtc_load_companion(rtc, LANGUAGE_CUDA, builtins);
    // Machine code loads on any driver of the same major version.
    if (info->newest_cuda && info->newest_cuda < major) {
        fail(error, FAULT_SYSTEM,
             "the driver (%s) is older than %s; update it, or set CUDA_HOME to a CUDA %d toolkit",
             info->driver, info->compiler, info->newest_cuda);
        return NULL;
    }
    g_ptr_array_add(rtc->options,
                    g_strconcat("--gpu-architecture=", info->target, nvrtc_suffix(info->target), NULL));
    // Lets a plain C header's functions run on the GPU.
    g_ptr_array_add(rtc->options, g_strdup("-default-device"));
    // From 12.9 NVRTC keeps a cache of its own, and 13.0's hands back a cubin that was built without
    // --use_fast_math when that flag is added: a false pass.
    if (major * 100 + minor >= 1209)
        g_ptr_array_add(rtc->options, g_strdup("--no-cache"));
    return check_target(rtc, info, error) ? g_steal_pointer(&rtc) : NULL;
}
