#include "devices/cc.h"
#include "devices/cache.h"
#include "devices/toolkit.h"
#include <glib/gstdio.h>

// Standard output and standard error both go to `output`.
static bool run(GStrv argv, GString *output, GError **error) {
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    g_autoptr(GError) problem = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &status, &problem))
        return fail(error, FAULT_SYSTEM, "cannot run the compiler: %s. Install it, or name one with --cc",
                    problem->message);
    g_string_append(g_string_append(output, out), err);
    if (g_spawn_check_wait_status(status, &problem))
        return true;
    // gcc and clang exit with 1 when they reject code; anything else is their own failure.
    if (g_error_matches(problem, G_SPAWN_EXIT_ERROR, 1))
        return fail(error, FAULT_COMPILE, "%s", g_strchomp(err));
    return fail(error, FAULT_SYSTEM, "the compiler %s failed: %s\n%s", argv[0], problem->message,
                g_strchomp(err));
}

char *cc_identify(const char *program, GError **error) {
    g_autoptr(GString) output = g_string_new(NULL);
    if (run((char *[]){(char *)program, "--version", NULL}, output, error))
        return g_strndup(output->str, strcspn(output->str, "\n"));
    (*error)->code = FAULT_SYSTEM;
    g_prefix_error(error, "%s --version: ", program);
    return NULL;
}

// Told no version, clang takes the headers for HIP 3.5's and wraps them wrongly.
static void add_hip_options(GStrvBuilder *words, const char *root, bool for_gpu) {
    g_autofree char *name = toolkit_name(LANGUAGE_HIP, NULL);
    g_autofree char *version = g_strconcat("--hip-version=", name ? name + strlen("HIP ") : "", NULL);
    g_autofree char *path = g_strconcat("--rocm-path=", root, NULL);
    g_strv_builder_add_many(words, "-std=c++17", path, version, NULL);
    if (!for_gpu)
        g_strv_builder_add_many(words, "--cuda-host-only", "-nogpulib", "-no-hip-rt", "-fuse-cuid=none",
                                NULL);
}

// Flags come after the source, where libraries must be.
static GStrv command(const char *program, const struct unit *unit, const char *source, const char **ending) {
    static const char *const dialects[] = {
        [LANGUAGE_C] = "c", [LANGUAGE_CXX] = "c++", [LANGUAGE_CUDA] = "c++", [LANGUAGE_HIP] = "hip"};
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *root = unit->language >= LANGUAGE_CUDA ? toolkit_root(unit->language) : NULL;
    // With no trace of the temporary folder, the same source gives the same bytes.
    g_autofree char *folder = g_path_get_dirname(source);
    g_autofree char *anonymous = g_strconcat("-ffile-prefix-map=", folder, "=.", NULL);
    g_strv_builder_add_many(words, program, "-fPIC", anonymous, NULL);
    if (unit->language == LANGUAGE_HIP)
        add_hip_options(words, root, unit->offline);
    g_strv_builder_add_many(words, "-x", dialects[unit->language], source, "-x", "none", NULL);
    g_strv_builder_addv(words, (const char **)unit->flags);
    g_autofree char *headers = root ? g_build_filename(root, "include", NULL) : NULL;
    if (headers)
        g_strv_builder_add_many(words, "-I", headers, NULL);
    g_strv_builder_addv(words, ending);
    return g_strv_builder_end(words);
}

// The preprocessor does not see these, so nothing says whether they changed.
static bool names_link_inputs(const char *const *flags) {
    for (; *flags; flags++)
        if (g_str_has_prefix(*flags, "-l") || g_str_has_prefix(*flags, "-Wl,") ||
            g_str_has_prefix(*flags, "-fplugin") || g_str_has_prefix(*flags, "-fprofile-use") ||
            **flags == '@' || g_file_test(*flags, G_FILE_TEST_IS_REGULAR))
            return true;
    return false;
}

// The preprocessed source holds every header. With -v the compiler adds its version and its options in full,
// with -march=native spelled out and whatever a wrapper script put in.
static bool describe_inputs(const char *program, const struct unit *unit, const char *folder,
                            const char *source, GString *material, GError **error) {
    g_auto(GStrv) argv = command(program, unit, source, (const char *[]){"-E", "-v", NULL});
    g_autofree char *path = g_find_program_in_path(program);
    if (!path || !run(argv, material, error))
        return false;
    g_string_replace(material, folder, "", 0);
    cache_key_add_words(material, unit->flags);
    cache_key_add_program(material, path);
    return true;
}

static GBytes *compile_in(const char *program, const struct unit *unit, const char *folder,
                          const char *source, const char *object, GError **error) {
    g_autoptr(GString) material = g_string_new(NULL);
    // If preprocessing fails so will compiling, with a cleaner message.
    bool cacheable =
        !names_link_inputs(unit->flags) && describe_inputs(program, unit, folder, source, material, NULL);
    GBytes *image = cacheable ? cache_find(material) : NULL;
    if (image)
        return image;
    // -Bsymbolic keeps a user's function from being replaced by one of the same name in this process.
    g_auto(GStrv) argv = command(program, unit, source,
                                 unit->offline ? (const char *[]){"-o", object, NULL}
                                               : (const char *[]){"-shared", "-Wl,-Bsymbolic", "-Wl,-z,defs",
                                                                  "-lm", "-o", object, NULL});
    g_autoptr(GString) output = g_string_new(NULL);
    if (!run(argv, output, error))
        return NULL;
    char *bytes = NULL;
    size_t size = 0;
    if (!g_file_get_contents(object, &bytes, &size, NULL)) {
        fail(error, FAULT_SYSTEM, "the compiler %s reported success and wrote nothing", program);
        return NULL;
    }
    image = g_bytes_new_take(bytes, size);
    // A header edited during the compilation would file the new code under the old key.
    g_autoptr(GString) afterwards = g_string_new(NULL);
    if (cacheable && describe_inputs(program, unit, folder, source, afterwards, NULL) &&
        g_string_equal(material, afterwards))
        cache_store(material, image);
    return image;
}

GBytes *cc_compile(const char *program, const struct unit *unit, GError **error) {
    g_autofree char *folder = g_dir_make_tmp("conform-XXXXXX", error);
    if (!folder)
        return NULL;
    g_autofree char *source = g_build_filename(folder, "subjects.c", NULL);
    g_autofree char *object = g_build_filename(folder, "subjects.so", NULL);
    GBytes *image = NULL;
    if (g_file_set_contents(source, unit->source, -1, error))
        image = compile_in(program, unit, folder, source, object, error);
    g_remove(source);
    g_remove(object);
    g_rmdir(folder);
    return image;
}
