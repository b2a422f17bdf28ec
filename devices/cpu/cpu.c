#include "devices/cpu/cpu.h"
#include "devices/cpu/cc.h"
#include "devices/cpu/link_inputs.h"
#include "devices/cpu/linked.h"
#include "devices/toolkit.h"
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <unistd.h>

struct cpu {
    struct device device;
    const char *compiler; // the user's choice, or NULL
    GMutex lock;
    struct link_inputs inputs; // found for the first unit, since all of a run's have the same flags
    char *missing_routine;     // once one unit has shown that the compiler's runtime library lacks it
};

static char *compiler_for(const struct device *device, enum language language) {
    const char *chosen = ((const struct cpu *)device)->compiler;
    const char *program = chosen ? chosen : languages[language].host_compiler;
    return program ? g_strdup(program) : rocm_compiler();
}

bool cpu_name_compiler(struct device_info *info, const char *program, enum language language,
                       GError **error) {
    if (languages[language].gpu) {
        g_autofree char *toolkit = toolkit_name(language, error);
        if (!toolkit)
            return false;
        g_snprintf(info->toolkit, sizeof info->toolkit, "%s, %s code", toolkit,
                   info->emulated ? "emulated device" : "host");
    }
    g_autofree char *identity = cc_identify(program, error);
    if (!identity)
        return false;
    g_strlcpy(info->compiler, identity, sizeof info->compiler);
    return language != LANGUAGE_HIP || strstr(identity, "clang") ||
           fail(error, FAULT_INPUT, "HIP's headers need clang, and %s is %s; name one with --cc", program,
                identity);
}

static bool find_compiler(struct device *device, enum language language, GError **error) {
    g_autofree char *program = compiler_for(device, language);
    return cpu_name_compiler(&device->info, program, language, error);
}

// A missing routine is the toolchain's fault and not a subject's, so it fails every compilation from then on.
// That ends the run with one message. `message` is the linker's, or "".
static bool check_runtime(struct cpu *cpu, const char *program, const char *message, GError **error) {
    g_mutex_lock(&cpu->lock);
    if (!cpu->missing_routine)
        cpu->missing_routine = cc_missing_routine(message);
    const char *routine = cpu->missing_routine;
    g_mutex_unlock(&cpu->lock);
    return !routine ||
           fail(error, FAULT_SYSTEM,
                "the code from %s calls %s, which its runtime library lacks. With clang, add "
                "--cflags=--rtlib=compiler-rt (Debian has that library in libclang-rt-N-dev); otherwise name "
                "a newer compiler with --cc",
                program, routine);
}

static GBytes *compile(struct device *device, const struct unit *unit, GError **error) {
    g_autofree char *program = compiler_for(device, unit->language);
    struct cpu *cpu = (struct cpu *)device;
    g_mutex_lock(&cpu->lock);
    if (!cpu->inputs.flags)
        link_inputs_find(&cpu->inputs, program, unit);
    g_mutex_unlock(&cpu->lock);
    struct unit for_host = *unit;
    for_host.offline = false;
    for_host.flags = (const char *const *)cpu->inputs.flags;
    if (!check_runtime(cpu, program, "", error))
        return NULL;
    g_autoptr(GError) problem = NULL;
    GBytes *image = cc_compile(program, &for_host, &problem);
    if (!image && check_runtime(cpu, program, problem->message, error))
        g_propagate_error(error, g_steal_pointer(&problem));
    return image;
}

// In a namespace of its own a module sees none of this process's libraries, not even the C library.
static void *open_apart(const char *path, struct module *module) {
    void *handle = dlmopen(LM_ID_NEWLM, path, RTLD_NOW);
    FILE **output = handle ? dlsym(handle, "stdout") : NULL;
    if (output) {
        ((void (*)(FILE *))dlsym(handle, "setlinebuf"))(*output);
        module->use_locale = (locale_t(*)(locale_t))dlsym(handle, "uselocale");
    }
    return handle;
}

bool cpu_load(GBytes *image, bool apart, struct module *module, GError **error) {
    size_t size = 0;
    const void *bytes = g_bytes_get_data(image, &size);
    int file = memfd_create("subjects.so", MFD_CLOEXEC);
    if (file < 0 || write(file, bytes, size) != (ssize_t)size)
        return fail(error, FAULT_SYSTEM, "cannot hold the compiled subjects in memory: %s",
                    g_strerror(errno));
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    module->handle = apart ? open_apart(path, module) : dlopen(path, RTLD_NOW | RTLD_LOCAL);
    // Start-up code such as -ffast-math's sets modes on this thread alone. They belong to the module.
    fegetmode(&module->mode);
    fesetmode(FE_DFL_MODE);
    if (!module->handle)
        return fail(error, FAULT_SYSTEM, "cannot load the compiled subjects: %s", dlerror());
    module->libraries = linked_paths(module->handle);
    return true;
}

static bool load(struct device *device, GBytes *image, struct module *module, GError **error) {
    const struct link_inputs *inputs = &((struct cpu *)device)->inputs;
    return cpu_load(image, inputs->clash, module, error) &&
           link_inputs_were_loaded(inputs, module->handle, error);
}

void *cpu_symbol(struct device *device, const struct module *module, const char *name) {
    (void)device;
    return dlsym(module->handle, name);
}

static void close_device(struct device *device) {
    link_inputs_clear(&((struct cpu *)device)->inputs);
    g_free(((struct cpu *)device)->missing_routine);
    g_free(device);
}

// qemu-user answers for /proc/self/exe itself, and leaves the kernel to answer for the thread's.
static char *emulator_name(void) {
    g_autofree char *claimed = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *real = g_file_read_link("/proc/thread-self/exe", NULL);
    g_autofree char *name = real ? g_path_get_basename(real) : NULL;
    return name && (g_str_has_prefix(name, "qemu-") || (claimed && strcmp(claimed, real) != 0))
               ? g_steal_pointer(&name)
               : NULL;
}

void cpu_describe(struct device_info *info) {
    struct utsname system;
    uname(&system);
    g_autofree char *cpuinfo = NULL;
    g_file_get_contents("/proc/cpuinfo", &cpuinfo, NULL, NULL);
    g_auto(GStrv) parts =
        g_regex_split_simple("^model name\\s*: (.*)$", cpuinfo ? cpuinfo : "", G_REGEX_MULTILINE, 0);
    *info = (struct device_info){.id = "cpu"};
    g_autofree char *emulator = emulator_name();
    if (emulator)
        g_snprintf(info->name, sizeof info->name, "%s, emulated by %s", system.machine, emulator);
    else
        g_strlcpy(info->name, g_strv_length(parts) > 1 ? parts[1] : system.machine, sizeof info->name);
    g_strlcpy(info->target, system.machine, sizeof info->target);
}

struct device *cpu_open(const char *compiler) {
    struct cpu *cpu = g_new(struct cpu, 1);
    *cpu = (struct cpu){{.find_compiler = find_compiler,
                         .compile = compile,
                         .load = load,
                         .symbol = cpu_symbol,
                         .close = close_device},
                        .compiler = compiler};
    g_mutex_init(&cpu->lock);
    cpu_describe(&cpu->device.info);
    return &cpu->device;
}
