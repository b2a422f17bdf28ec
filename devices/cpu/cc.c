#include "devices/cpu/cc.h"
#include "devices/cache.h"
#include "devices/cpu/toolchain.h"
#include "devices/toolkit.h"
#include <errno.h>
#include <glib/gstdio.h>

// Standard output and standard error both go to `output`.
static bool run(GStrv argv, GStrv environment, GString *output, GError **error) {
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    g_autoptr(GError) problem = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &status,
                      &problem))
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
    if (run((char *[]){(char *)program, "--version", NULL}, NULL, output, error))
        return g_strndup(output->str, strcspn(output->str, "\n"));
    (*error)->code = FAULT_SYSTEM;
    g_prefix_error(error, "%s --version: ", program);
    return NULL;
}

char *cc_find_file(const char *program, const char *name) {
    g_autoptr(GString) output = g_string_new(NULL);
    g_autofree char *option = g_strconcat("-print-file-name=", name, NULL);
    return run((char *[]){(char *)program, option, NULL}, NULL, output, NULL) && *output->str == '/'
               ? g_strndup(output->str, strcspn(output->str, "\n"))
               : NULL;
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
    // As hipcc does. The user's flags may ask for -Werror, and only linking has a use for it.
    if (!for_gpu && name && hip_needs_compiler_rt(name))
        g_strv_builder_add_many(words, "--start-no-unused-arguments", "--rtlib=compiler-rt",
                                "--unwindlib=libgcc", "--end-no-unused-arguments", NULL);
}

// A compilation, in a temporary folder.
struct job {
    const char *program;
    const struct unit *unit;
    bool is_ir; // the unit's source is LLVM's IR, whatever its language
    char *folder, *source, *object;
};

// Flags come after the source, where libraries must be.
static GStrv command(const struct job *job, const char **ending) {
    const struct unit *unit = job->unit;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *root = languages[unit->language].gpu ? toolkit_root(unit->language) : NULL;
    // With no trace of the temporary folder, the same source gives the same bytes.
    g_autofree char *anonymous = g_strconcat("-ffile-prefix-map=", job->folder, "=.", NULL);
    g_strv_builder_add_many(words, job->program, "-fPIC", anonymous, NULL);
    if (unit->language == LANGUAGE_HIP)
        add_hip_options(words, root, unit->offline);
    g_strv_builder_add_many(words, "-x", job->is_ir ? "ir" : languages[unit->language].dialect, job->source,
                            "-x", "none", NULL);
    g_strv_builder_addv(words, (const char **)unit->flags);
    g_autofree char *headers = root ? g_build_filename(root, "include", NULL) : NULL;
    if (headers)
        g_strv_builder_add_many(words, "-I", headers, NULL);
    g_strv_builder_addv(words, ending);
    return g_strv_builder_end(words);
}

static bool job_begin(struct job *job, GError **error) {
    // GLib's own choice of folder was made before this process had a TMPDIR to itself.
    const char *root = g_getenv("TMPDIR");
    char *folder = g_build_filename(root && *root ? root : "/tmp", "conform-XXXXXX", NULL);
    bool made = g_mkdtemp(folder) || fail(error, FAULT_SYSTEM, "cannot make the temporary folder %s: %s",
                                          folder, g_strerror(errno));
    job->folder = folder;
    job->source = g_build_filename(folder, "subjects.c", NULL);
    job->object = g_build_filename(folder, "subjects.so", NULL);
    return made && g_file_set_contents(job->source, job->unit->source, -1, error);
}

static void job_clear(struct job *job) {
    char *paths[] = {job->source, job->object, job->folder};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_remove(paths[i]);
        g_free(paths[i]);
    }
}

// `extra` may be NULL. -Bsymbolic keeps a user's function from being replaced by one of the same name in this
// process.
static GStrv build_command(const struct job *job, const char *extra) {
    return command(job, job->unit->offline ? (const char *[]){"-o", job->object, extra, NULL}
                                           : (const char *[]){"-shared", "-Wl,-Bsymbolic", "-Wl,-z,defs",
                                                              "-lm", "-o", job->object, extra, NULL});
}

// The preprocessed source holds every header. -### spells out every command, with -march=native and whatever
// the environment and the compiler's own files put in. If preprocessing fails so will compiling, with a
// cleaner message.
static bool describe_inputs(void *data, GString *material) {
    const struct job *job = data;
    if (!toolchain_is_plain(job->program, job->unit->flags))
        return false;
    g_autoptr(GString) text = g_string_new(job->is_ir ? job->unit->source : NULL);
    g_auto(GStrv) dry_run = build_command(job, "-###");
    g_auto(GStrv) preprocess = command(job, (const char *[]){"-E", NULL});
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", job->folder, true);
    g_autofree char *path = g_find_program_in_path(job->program);
    g_autoptr(GString) commands = g_string_new(NULL);
    if (!path || !run(dry_run, environment, commands, NULL) ||
        !toolchain_describe(commands->str, job->folder, material) ||
        (!job->is_ir && !run(preprocess, NULL, text, NULL)))
        return false;
    g_string_replace(text, job->folder, "", 0);
    cache_key_add(material, text->str, text->len);
    cache_key_add_words(material, job->unit->flags);
    cache_key_add_program(material, path);
    return !may_assemble_a_file(text->str);
}

static GBytes *build(void *data, const GString *material, bool *keep, GError **error) {
    (void)material, (void)keep;
    const struct job *job = data;
    g_auto(GStrv) argv = build_command(job, NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    char *bytes = NULL;
    size_t size = 0;
    if (!run(argv, NULL, output, error))
        return NULL;
    if (g_file_get_contents(job->object, &bytes, &size, NULL))
        return g_bytes_new_take(bytes, size);
    fail(error, FAULT_SYSTEM, "the compiler %s reported success and wrote nothing", job->program);
    return NULL;
}

static GBytes *compile(struct job job, GError **error) {
    GBytes *image = job_begin(&job, error)
                        ? cache_find_or_build((struct compilation){describe_inputs, build}, &job, error)
                        : NULL;
    job_clear(&job);
    return image;
}

GBytes *cc_compile(const char *program, const struct unit *unit, GError **error) {
    return compile((struct job){program, unit}, error);
}

GBytes *cc_compile_ir(const char *program, const char *ir, const char *const *flags, GError **error) {
    return compile((struct job){program, &(struct unit){ir, LANGUAGE_C, flags}, .is_ir = true}, error);
}

// The names are libgcc's, such as __truncsfbf2 and __floatdihf. GNU ld and lld both say "undefined".
char *cc_missing_routine(const char *message) {
    g_autoptr(GRegex) routine = g_regex_new(
        "undefined (?:reference to|symbol:) \\W*\\K__(?:(?:trunc|extend|fix|float)[a-z]{4,7}2?|gnu_[fh]2[fh]_ieee)\\b",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(routine, message, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

// Whatever goes wrong here goes wrong again when the unit is compiled, and is reported then.
char *cc_link_alone(const char *program, const struct unit *unit, const char *option) {
    struct unit empty = {"extern int conform_nothing;\n", unit->language, unit->flags, .offline = false};
    GString *output = g_string_new(NULL);
    struct job job = {program, &empty};
    if (job_begin(&job, NULL)) {
        g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
        g_auto(GStrv) argv =
            command(&job, (const char *[]){"-shared", "-nostdlib", option, "-o", job.object, NULL});
        run(argv, environment, output, NULL);
    }
    job_clear(&job);
    return g_string_free(output, false);
}
