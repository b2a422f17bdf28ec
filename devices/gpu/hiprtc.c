#include "devices/cpu/cc.h"
#include "devices/gpu/rtc.h"
#include "devices/toolkit.h"

static const struct binding bindings[] = {RTC_FUNCTIONS(RTC_BINDING, "hiprtc", "Code"){0}};

// hiprtc cannot list its targets, and may crash on one that it does not know. Trying it here puts that down
// to the device, and not to each subject in turn.
static bool check_target(const struct rtc *rtc, const struct device_info *info, GError **error) {
    struct unit probe = {"extern \"C\" __global__ void conform_probe(int) {}\n", LANGUAGE_HIP,
                         (const char *const[]){NULL}, (const struct header[]){{0}}, false};
    g_autoptr(GBytes) image = rtc_compile(rtc, &probe, error);
    if (image)
        return true;
    (*error)->code = FAULT_SYSTEM;
    g_prefix_error(error,
                   "%s cannot compile for this GPU's %s; set ROCM_PATH to a ROCm that can: ", info->compiler,
                   info->target);
    return false;
}

static GBytes *compile_offline(const struct rtc *rtc, const struct unit *unit, GError **error) {
    g_autofree char *program = rocm_compiler();
    g_autofree char *library_option = rocm_device_library_option();
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (guint i = 0; i < rtc->options->len; i++)
        g_strv_builder_add(words, rtc->options->pdata[i]);
    g_strv_builder_add_many(words, "-O3", "--offload-device-only", "--no-gpu-bundle-output",
                            "-DCONFORM_OFFLINE", "-include", "hip/hip_runtime.h", library_option, NULL);
    g_strv_builder_addv(words, (const char **)unit->flags);
    g_auto(GStrv) flags = g_strv_builder_end(words);
    return cc_compile(program,
                      &(struct unit){unit->source, LANGUAGE_HIP, (const char *const *)flags, .offline = true},
                      error);
}

struct rtc *hiprtc_open(struct device_info *info, GError **error) {
    g_autoptr(Rtc) rtc = rtc_open(LANGUAGE_HIP, "hiprtc", "libhiprtc.so", bindings, info, error);
    if (!rtc)
        return NULL;
    // hiprtcVersion gives 9.0 in every release.
    g_autofree char *release = library_release((void *)rtc->version);
    g_snprintf(info->compiler, sizeof info->compiler, "hiprtc%s%s", *release ? " " : "", release);
    g_ptr_array_add(rtc->options, g_strconcat("--offload-arch=", info->target, NULL));
    g_ptr_array_add(rtc->options, g_strdup("-std=c++17"));
    // The same source then gives the same bytes, by which shards know that they ran the same code.
    g_ptr_array_add(rtc->options, g_strdup("-fuse-cuid=none"));
    rtc->compile_offline = compile_offline;
    rtc->lists_inputs = true;
    // hiprtc is a thin layer over clang, which is in here.
    rtc_load_companion(rtc, LANGUAGE_HIP, "libamd_comgr.so");
    return check_target(rtc, info, error) ? g_steal_pointer(&rtc) : NULL;
}
