// A driver's binaries need not be the same twice, so an image is all that the driver was given, with the
// driver's own identity. That is what a digest of the code then covers. The programs last as long as the
// device.
#include "devices/opencl/opencl.h"
#include "devices/opencl/includes.h"

struct program {
    cl_program handle;
    GHashTable *kernels; // by name
};

static void release_kernel(void *kernel) {
    cl.ReleaseKernel(kernel);
}

static void free_program(void *data) {
    struct program *program = data;
    g_hash_table_unref(program->kernels);
    cl.ReleaseProgram(program->handle);
    g_free(program);
}

static bool find_compiler(struct device *device, enum language language, GError **error) {
    (void)device, (void)language, (void)error;
    return true;
}

// A driver takes its options as one text, and drivers disagree about quotes in it. The folders stay with
// conform.
static bool sort_flags(const char *const *flags, GString *options, GPtrArray *folders, GError **error) {
    for (; *flags; flags++)
        if (!strcmp(*flags, "-I") && flags[1])
            g_ptr_array_add(folders, (char *)*++flags);
        else if (g_str_has_prefix(*flags, "-I") && (*flags)[2])
            g_ptr_array_add(folders, (char *)*flags + 2);
        else if (strpbrk(*flags, " \t\r\n"))
            return fail(error, FAULT_COMPILE, "an option for OpenCL cannot hold a space, as '%s' does",
                        *flags);
        else
            g_string_append_printf(options, "%s%s", options->len ? " " : "", *flags);
    g_ptr_array_add(folders, NULL);
    return true;
}

static char *build_log(const struct opencl_device *d, cl_program program) {
    size_t size = 0;
    int32_t status =
        cl.GetProgramBuildInfo(program, d->handles.device, OPENCL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = g_malloc0(status ? 1 : size + 1);
    if (!status)
        cl.GetProgramBuildInfo(program, d->handles.device, OPENCL_PROGRAM_BUILD_LOG, size, log, NULL);
    return g_strstrip(log);
}

static cl_program build(const struct opencl_device *d, const char *text, const char *options,
                        GError **error) {
    int32_t status = 0;
    cl_program program = cl.CreateProgramWithSource(d->context, 1, &text, NULL, &status);
    if (!opencl_succeeded(status, "take the source", error))
        return NULL;
    status = cl.BuildProgram(program, 1, &d->handles.device, options, NULL, NULL);
    g_autoptr(GError) problem = NULL;
    if (opencl_succeeded(status, "build the program", &problem))
        return program;
    g_autofree char *log = build_log(d, program);
    bool rejected = status == OPENCL_BUILD_PROGRAM_FAILURE || status == OPENCL_INVALID_BUILD_OPTIONS;
    fail(error, rejected ? FAULT_COMPILE : FAULT_SYSTEM, "%s%s%s", log, *log ? "\n" : "", problem->message);
    cl.ReleaseProgram(program);
    return NULL;
}

// Where the files lie makes no difference to the code.
static GBytes *image_of(const struct opencl_device *d, const char *text, const char *options) {
    g_autoptr(GRegex) mark = g_regex_new("^#line .*\n", G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *code = g_regex_replace_literal(mark, text, -1, 0, "", 0, NULL);
    char *image = g_strjoin("\n", d->identity, options, code, NULL);
    return g_bytes_new_take(image, strlen(image));
}

static GBytes *compile(struct device *device, const struct unit *unit, GError **error) {
    struct opencl_device *d = (struct opencl_device *)device;
    g_autoptr(GString) options = g_string_new(NULL);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_autofree char *source = g_strdup_printf(
        "#define CONFORM_HALF_FP_CONFIG %ju\n#define CONFORM_SINGLE_FP_CONFIG %ju\n%s",
        (uintmax_t)device->info.claims.half, (uintmax_t)device->info.claims.single, unit->source);
    g_autofree char *text = sort_flags(unit->flags, options, folders, error)
                                ? opencl_include_headers(source, (const char *const *)folders->pdata, error)
                                : NULL;
    cl_program handle = text ? build(d, text, options->str, error) : NULL;
    if (!handle)
        return NULL;
    struct program program = {handle, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_kernel)};
    GBytes *image = image_of(d, text, options->str);
    g_mutex_lock(&d->lock);
    // A program that is there already may be in use.
    if (g_hash_table_contains(d->programs, image))
        free_program(g_memdup2(&program, sizeof program));
    else
        g_hash_table_insert(d->programs, g_bytes_ref(image), g_memdup2(&program, sizeof program));
    g_mutex_unlock(&d->lock);
    return image;
}

static bool load(struct device *device, GBytes *image, struct module *module, GError **error) {
    module->handle = g_hash_table_lookup(((struct opencl_device *)device)->programs, image);
    return module->handle || fail(error, FAULT_SYSTEM, "this device did not compile that code");
}

static void *symbol(struct device *device, const struct module *module, const char *name) {
    (void)device;
    const struct program *program = module->handle;
    cl_kernel kernel = g_hash_table_lookup(program->kernels, name);
    if (!kernel && (kernel = cl.CreateKernel(program->handle, name, NULL)))
        g_hash_table_insert(program->kernels, g_strdup(name), kernel);
    // The driver's complaint about a name that is rightly absent must not turn up in a later error.
    opencl_take_report("", NULL, 0, NULL);
    return kernel;
}

static void unload(struct device *device, struct module *module) {
    (void)device, (void)module;
}

static void close_device(struct device *device) {
    struct opencl_device *d = (struct opencl_device *)device;
    g_hash_table_unref(d->programs);
    cl.ReleaseContext(d->context);
    g_mutex_clear(&d->lock);
    g_free(d->identity);
    g_free(d);
}

struct device *opencl_open(const struct device_info *info, GError **error) {
    struct opencl_handles handles = opencl_handles(info->ordinal);
    if (!opencl_check_usable(handles, info, error))
        return NULL;
    int32_t status = 0;
    const intptr_t properties[] = {OPENCL_CONTEXT_PLATFORM, (intptr_t)handles.platform, 0};
    cl_context context = cl.CreateContext(properties, 1, &handles.device, opencl_take_report, NULL, &status);
    if (!opencl_succeeded(status, "create a context", error))
        return NULL;
    struct opencl_device *d = g_new(struct opencl_device, 1);
    *d =
        (struct opencl_device){{*info, find_compiler, compile, load, symbol, close_device, .unload = unload},
                               handles,
                               context,
                               opencl_identity(handles),
                               .programs = g_hash_table_new_full(
                                   g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, free_program)};
    g_mutex_init(&d->lock);
    return &d->device;
}
