#include "devices/cpu/link_inputs.h"
#include "devices/cpu/cc.h"
#include "devices/cpu/linked.h"
#include "devices/cpu/object_file.h"
#include "devices/cpu/toolchain.h"
#include <dlfcn.h>
#include <elf.h>
#include <sys/stat.h>

// Functions on numbers that gcc or clang may fold, inline or replace, without their types' suffixes.
static const char BUILT_INS[] =
    "abs labs llabs imaxabs ffs acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh drem erf erfc "
    "exp exp10 exp2 expm1 fabs fdim finite floor fma fmax fmaximum fmaximum_num fmin fminimum fminimum_num fmod "
    "frexp gamma hypot ilogb isinf isnan j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint "
    "lround modf nan nearbyint nextafter nexttoward pow pow10 remainder remquo rint round roundeven scalb scalbln "
    "scalbn signbit significand sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn acospi asinpi atanpi atan2pi "
    "cospi sinpi tanpi cabs carg cexp cimag conj cproj creal csqrt";

// -u draws a function out of an archive, and -y has the linker say where it is defined.
static char *tracing_option(void) {
    static const char *const suffixes[] = {"", "f", "l", "f16", "f32", "f64"};
    g_auto(GStrv) names = g_strsplit(BUILT_INS, " ", -1);
    GString *option = g_string_new("-Wl,--trace");
    for (char **name = names; *name; name++)
        for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++)
            g_string_append_printf(option, ",-u,%1$s%2$s,-y,%1$s%2$s", *name, suffixes[i]);
    return g_string_free(option, false);
}

static bool is_runtime(const char *name) {
    return g_regex_match_simple(
        "^(lib(c|m|mvec|pthread|dl|rt|gcc_s|stdc\\+\\+|gomp)\\.so|ld-linux|ld64\\.so)", name, G_REGEX_RAW, 0);
}

static char *name_of(const char *path, GBytes *library) {
    g_autoptr(GPtrArray) names = object_names(library, DT_SONAME);
    return names->len ? g_strdup(names->pdata[0]) : g_path_get_basename(path);
}

static bool is_copy_of(const char *path, const char *original) {
    struct stat first, second;
    if (!path || stat(path, &first) || stat(original, &second))
        return false;
    if (first.st_dev == second.st_dev && first.st_ino == second.st_ino)
        return true;
    g_autoptr(GBytes) copy = map_file(path);
    g_autoptr(GBytes) contents = map_file(original);
    return copy && contents && g_bytes_equal(copy, contents);
}

static bool is_toolchains_own(const char *program, const char *path, GBytes *library) {
    g_autofree char *name = name_of(path, library);
    g_autofree char *usual = is_runtime(name) ? cc_find_file(program, name) : NULL;
    return is_copy_of(usual, path);
}

static bool clashes(const char *path) {
    static const char *const in_any[] = {"_init", "_fini", "_end", "_edata", "__bss_start", NULL};
    g_autoptr(GBytes) library = map_file(path);
    if (!library)
        return false;
    g_autofree char *name = name_of(path, library);
    g_autoptr(GPtrArray) exports = object_exports(library);
    bool clash = linked_path(NULL, name);
    for (guint i = 0; i < exports->len && !clash; i++)
        clash = !g_strv_contains(in_any, exports->pdata[i]) && dlsym(RTLD_DEFAULT, exports->pdata[i]);
    return clash;
}

// ldd has a line "NAME => PATH (ADDRESS)" for each library that this one needs, directly or not.
static bool needs_one_that_clashes(const char *path) {
    g_autofree char *listing = NULL;
    g_autoptr(GRegex) entry = g_regex_new("^\\s.* => (.*) \\(0x", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool clash = false;
    if (!g_spawn_sync(NULL, (char *[]){"ldd", (char *)path, NULL}, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &listing, NULL, NULL,
                      NULL))
        return true;
    for (g_regex_match(entry, listing, 0, &match); g_match_info_matches(match) && !clash;
         g_match_info_next(match, NULL)) {
        g_autofree char *needed = g_match_info_fetch(match, 1);
        g_autofree char *name = g_path_get_basename(needed);
        clash = !is_runtime(name) && clashes(needed);
    }
    return clash;
}

// The trace has a line for each file, and after it lines such as "FILE: definition of expf".
static void read_trace(struct link_inputs *inputs, const char *program, char **lines, GStrvBuilder *flags) {
    static const char DEFINITION[] = " definition of ";
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (char **line = lines; *line; line++) {
        g_autoptr(GBytes) file = map_file(*line);
        if (!file || !is_shared_object(file))
            continue;
        if (is_toolchains_own(program, *line, file)) {
            g_ptr_array_add(own, *line);
        } else {
            g_autofree char *here = g_get_current_dir();
            char *path = g_path_is_absolute(*line) ? g_strdup(*line) : g_build_filename(here, *line, NULL);
            g_ptr_array_add(inputs->libraries, path);
            inputs->clash = inputs->clash || clashes(path) || needs_one_that_clashes(path);
        }
    }
    for (char **line = lines; *line; line++) {
        const char *definition = g_strrstr(*line, DEFINITION);
        for (guint i = 0; i < own->len; i++)
            definition = strstr(*line, own->pdata[i]) ? NULL : definition;
        g_autofree char *flag =
            definition ? g_strconcat("-fno-builtin-", definition + strlen(DEFINITION), NULL) : NULL;
        if (flag)
            g_strv_builder_add(flags, flag);
    }
}

void link_inputs_find(struct link_inputs *inputs, const char *program, const struct unit *unit) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    *inputs = (struct link_inputs){.libraries = g_ptr_array_new_with_free_func(g_free)};
    // A wrapper or a specs file can name libraries too.
    if (!toolchain_is_plain(program, unit->flags)) {
        g_autofree char *option = tracing_option();
        g_autofree char *trace = cc_link_alone(program, unit, option);
        g_auto(GStrv) lines = g_strsplit(trace, "\n", -1);
        read_trace(inputs, program, lines, flags);
    }
    // A library is loaded whichever subjects share the unit, and its folder comes before LD_LIBRARY_PATH.
    if (inputs->libraries->len)
        g_strv_builder_add(flags, "-Wl,--no-as-needed,--disable-new-dtags");
    g_strv_builder_addv(flags, (const char **)unit->flags);
    inputs->flags = g_strv_builder_end(flags);
}

void link_inputs_clear(struct link_inputs *inputs) {
    g_clear_pointer(&inputs->flags, g_strfreev);
    g_clear_pointer(&inputs->libraries, g_ptr_array_unref);
}

bool link_inputs_were_loaded(const struct link_inputs *inputs, void *handle, GError **error) {
    for (guint i = 0; i < inputs->libraries->len; i++) {
        const char *path = inputs->libraries->pdata[i];
        g_autoptr(GBytes) library = map_file(path);
        g_autofree char *name = library ? name_of(path, library) : NULL;
        const char *loaded = name ? linked_path(handle, name) : NULL;
        if (loaded && !is_copy_of(loaded, path))
            return fail(error, FAULT_INPUT,
                        "the library %s calls itself %s, and by that name the loader finds %s; put it first "
                        "in library_paths, under that name",
                        path, name, loaded);
    }
    return true;
}
