#include "devices/emulated/emulated.h"
#include "devices/cpu/cc.h"
#include "devices/cpu/cpu.h"
#include "devices/toolkit.h"

#define PREFIX "emulated"

struct emulated {
    struct device device;
    char *program;
};

// C and C++ are compiled as HIP too, as they are for a real GPU.
static bool find_compiler(struct device *device, enum language language, GError **error) {
    (void)language;
    return cpu_name_compiler(&device->info, ((struct emulated *)device)->program, LANGUAGE_HIP, error);
}

#define FORCE(edge) "#pragma clang force_cuda_host_device " edge "\n"

// The source was written for a CPU, so its functions are made the GPU's. The system's headers are left as
// they are, since they have separate functions of one name for the two sides.
static char *as_device_code(const char *source) {
    g_autoptr(GRegex) include =
        g_regex_new("^[ \\t]*#[ \\t]*include[ \\t]*<[^/].*\\n", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *body =
        g_regex_replace(include, source, -1, 0, FORCE("end") "\\0" FORCE("begin"), 0, NULL);
    return g_strconcat("#include <hip/hip_runtime.h>\n" FORCE("begin"), body, "\n" FORCE("end"), NULL);
}

// -fgpu-rdc keeps functions that no kernel calls. A GPU's thread meets one input, so the loop over a block's
// inputs must not be vectorised or unrolled.
static char *device_ir(const struct emulated *e, const struct unit *unit, GError **error) {
    g_autofree char *target = g_strconcat("--offload-arch=", e->device.info.target, NULL);
    g_autofree char *library_option = rocm_device_library_option();
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, target, "--offload-device-only", "--no-gpu-bundle-output", "-fgpu-rdc",
                            "-fuse-cuid=none", "-O3", "-fno-vectorize", "-fno-unroll-loops", library_option,
                            NULL);
    g_strv_builder_addv(words, (const char **)unit->flags);
    g_strv_builder_add_many(words, "-g0", "-S", "-emit-llvm", NULL);
    g_auto(GStrv) flags = g_strv_builder_end(words);
    g_autofree char *source = as_device_code(unit->source);
    g_autoptr(GBytes) ir = cc_compile(
        e->program, &(struct unit){source, LANGUAGE_HIP, (const char *const *)flags, .offline = true}, error);
    return ir ? g_strndup(g_bytes_get_data(ir, NULL), g_bytes_get_size(ir)) : NULL;
}

// The IR is optimised already, and the models in it must stay as they are. Newer instructions than these are
// left alone, since AVX512-BF16's flush subnormals.
static GBytes *compile_for_host(const struct emulated *e, const char *ir, GError **error) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "-O2", "-Xclang", "-disable-llvm-passes", "-ffp-contract=off",
                            "-Wno-override-module", "--rtlib=compiler-rt", "--unwindlib=libgcc", NULL);
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        g_strv_builder_add_many(words, "-mavx2", "-mfma", "-mf16c", NULL);
#endif
    g_auto(GStrv) flags = g_strv_builder_end(words);
    GBytes *image = cc_compile_ir(e->program, ir, (const char *const *)flags, error);
    if (!image) {
        (*error)->code = FAULT_SYSTEM;
        g_prefix_error(error, "the device code cannot be built for this CPU: ");
    }
    return image;
}

static GBytes *compile(struct device *device, const struct unit *unit, GError **error) {
    const struct emulated *e = (const struct emulated *)device;
    g_autofree char *ir = device_ir(e, unit, error);
    g_autofree char *for_host = ir ? retarget(ir, error) : NULL;
    return for_host ? compile_for_host(e, for_host, error) : NULL;
}

static bool load(struct device *device, GBytes *image, struct module *module, GError **error) {
    (void)device;
    return cpu_load(image, false, module, error);
}

static void close_device(struct device *device) {
    g_free(((struct emulated *)device)->program);
    g_free(device);
}

bool emulated_is_named(const char *name) {
    return g_regex_match_simple("^" PREFIX "(:|$)", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool emulated_describe(const char *name, struct device_info *info, GError **error) {
    g_autofree char *id = g_ascii_strdown(name, -1);
    if (!g_regex_match_simple("^" PREFIX ":gfx[0-9]{2,3}[0-9a-f]\\z", id, G_REGEX_RAW, 0))
        return fail(error, FAULT_INPUT,
                    "an emulated device names an AMD target, as in " PREFIX ":gfx942 or " PREFIX ":gfx1100");
    struct device_info host;
    cpu_describe(&host);
    *info = (struct device_info){.emulated = true, .language = LANGUAGE_HIP};
    g_strlcpy(info->id, id, sizeof info->id);
    g_strlcpy(info->target, strchr(id, ':') + 1, sizeof info->target);
    g_snprintf(info->name, sizeof info->name, "%.8s code emulated on %.100s", info->target, host.name);
    return true;
}

struct device *emulated_open(const struct device_info *info, const char *compiler) {
    struct emulated *e = g_new(struct emulated, 1);
    *e = (struct emulated){{*info, .find_compiler = find_compiler, .compile = compile, .load = load,
                            .symbol = cpu_symbol, .close = close_device},
                           compiler ? g_strdup(compiler) : rocm_compiler()};
    return &e->device;
}
