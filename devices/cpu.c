#include "devices/cpu.h"
#include "devices/cc.h"
#include "devices/linked.h"
#include "devices/toolkit.h"
#include <dlfcn.h>
#include <errno.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

struct cpu {
    struct device device;
    const char *compiler; // the user's choice, or NULL
};

static char *compiler_for(const struct device *device, enum language language) {
    const char *chosen = ((const struct cpu *)device)->compiler;
    if (!chosen && language == LANGUAGE_HIP)
        return rocm_compiler();
    return g_strdup(chosen ? chosen : language == LANGUAGE_C ? "cc" : "c++");
}

static bool find_compiler(struct device *device, enum language language, GError **error) {
    if (language >= LANGUAGE_CUDA) {
        g_autofree char *toolkit = toolkit_name(language, error);
        if (!toolkit)
            return false;
        g_snprintf(device->info.toolkit, sizeof device->info.toolkit, "%s, host code", toolkit);
    }
    g_autofree char *program = compiler_for(device, language);
    g_autofree char *identity = cc_identify(program, error);
    if (!identity)
        return false;
    g_strlcpy(device->info.compiler, identity, sizeof device->info.compiler);
    return language != LANGUAGE_HIP || strstr(identity, "clang") ||
           fail(error, FAULT_INPUT, "HIP's headers need clang, and %s is %s; name one with --cc", program,
                identity);
}

static GBytes *compile(struct device *device, const struct unit *unit, GError **error) {
    g_autofree char *program = compiler_for(device, unit->language);
    struct unit for_host = *unit;
    for_host.offline = false;
    return cc_compile(program, &for_host, error);
}

static bool load(struct device *device, GBytes *image, struct module *module, GError **error) {
    (void)device;
    size_t size = 0;
    const void *bytes = g_bytes_get_data(image, &size);
    module->image_file = memfd_create("subjects.so", MFD_CLOEXEC);
    if (module->image_file < 0 || write(module->image_file, bytes, size) != (ssize_t)size)
        return fail(error, FAULT_SYSTEM, "cannot hold the compiled subjects in memory: %s",
                    g_strerror(errno));
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", module->image_file);
    module->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    // Start-up code such as -ffast-math's sets modes on this thread alone. They belong to the module.
    fegetmode(&module->mode);
    fesetmode(FE_DFL_MODE);
    if (module->handle) {
        module->libraries = linked_digest(module->handle);
        return true;
    }
    close(module->image_file);
    return fail(error, FAULT_SYSTEM, "cannot load the compiled subjects: %s", dlerror());
}

static void *symbol(struct device *device, const struct module *module, const char *name) {
    (void)device;
    return dlsym(module->handle, name);
}

// The loader knows a library by its path. If C++ symbols have pinned this one, its descriptor stays open, or
// the next module would get the same path and be taken for it.
static void unload(struct device *device, struct module *module) {
    (void)device;
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", module->image_file);
    dlclose(module->handle);
    fesetmode(FE_DFL_MODE);
    if (!dlopen(path, RTLD_NOW | RTLD_NOLOAD))
        close(module->image_file);
}

static void close_device(struct device *device) {
    g_free(device);
}

void cpu_describe(struct device_info *info) {
    struct utsname system;
    uname(&system);
    g_autofree char *cpuinfo = NULL;
    g_file_get_contents("/proc/cpuinfo", &cpuinfo, NULL, NULL);
    g_auto(GStrv) parts =
        g_regex_split_simple("^model name\\s*: (.*)$", cpuinfo ? cpuinfo : "", G_REGEX_MULTILINE, 0);
    *info = (struct device_info){.id = "cpu"};
    g_strlcpy(info->name, g_strv_length(parts) > 1 ? parts[1] : system.machine, sizeof info->name);
    g_strlcpy(info->target, system.machine, sizeof info->target);
}

struct device *cpu_open(const char *compiler) {
    struct cpu *cpu = g_new(struct cpu, 1);
    *cpu = (struct cpu){{.find_compiler = find_compiler,
                         .compile = compile,
                         .load = load,
                         .symbol = symbol,
                         .unload = unload,
                         .close = close_device},
                        compiler};
    cpu_describe(&cpu->device.info);
    return &cpu->device;
}
