#include "tests/program.h"
#include <ftw.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

struct last_run last;
static char *scratch;

void enter_scratch(void) {
    g_mkdir_with_parents(SCRATCH, 0700);
    scratch = g_mkdtemp(g_strdup(SCRATCH "/test-XXXXXX"));
    cr_assert(scratch && !chdir(scratch));
    g_setenv("XDG_CACHE_HOME", SCRATCH "/cache", true);
    // A subject that crashes must do so by its signal, as it does for users.
    g_setenv("ASAN_OPTIONS", "handle_segv=0:handle_abort=0:exitcode=99", true);
    g_setenv("UBSAN_OPTIONS", "exitcode=99", true);
}

static void forget_last(void) {
    g_free(last.out);
    g_free(last.err);
    json_decref(last.record);
    last = (struct last_run){0};
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void leave_scratch(void) {
    forget_last();
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_free(scratch);
}

void use_standin_cuda(void) {
    if (!scratch)
        enter_scratch();
    g_setenv("CUDA_HOME", STANDIN, true);
    g_setenv("LD_LIBRARY_PATH", STANDIN "/lib", true);
}

void use_standin_hip(void) {
    if (!scratch)
        enter_scratch();
    g_setenv("ROCM_PATH", STANDIN "/rocm", true);
    g_setenv("STANDIN_TARGET", "gfx942:sramecc+:xnack-", true);
}

void spawn(const char *command) {
    forget_last();
    int status = 0;
    cr_assert(g_spawn_command_line_sync(command, &last.out, &last.err, &status, NULL), "%s", command);
    last.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

static void run_program(const char *extra, const char *format, va_list arguments) {
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    g_autofree char *command = g_strdup_printf("'%s' %s %s", PROGRAM, extra, words);
    spawn(command);
}

void conform(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    run_program("", format, arguments);
    va_end(arguments);
}

void sweep(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    remove("out/run.json");
    run_program(g_str_has_prefix(format, "verify") || strstr(format, "--device") ? "--out out"
                                                                                 : "--device cpu --out out",
                format, arguments);
    va_end(arguments);
    last.record = json_load_file("out/run.json", 0, NULL);
}

void put_file(const char *name, const char *text) {
    cr_assert(g_file_set_contents(name, text, -1, NULL));
}

char *file_text(const char *name) {
    char *text = NULL;
    cr_assert(g_file_get_contents(name, &text, NULL, NULL), "no %s", name);
    return text;
}

json_t *subjects(void) {
    cr_assert(last.record, "no record:\n%s%s", last.out, last.err);
    return json_object_get(last.record, "subjects");
}

json_t *subject_named(const char *name) {
    size_t i = 0;
    json_t *subject = NULL;
    json_array_foreach (subjects(), i, subject)
        if (!strcmp(text(subject, "subject"), name))
            return subject;
    cr_assert_fail("no subject %s", name);
    return NULL;
}

json_t *only_subject(void) {
    cr_assert_eq(json_array_size(subjects()), 1);
    return json_array_get(subjects(), 0);
}

json_int_t number(const json_t *object, const char *key) {
    cr_assert(json_is_integer(json_object_get(object, key)), "no number %s", key);
    return json_integer_value(json_object_get(object, key));
}

const char *text(const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    return value ? value : "";
}

json_int_t failing_by(const json_t *subject, const char *cause) {
    return json_integer_value(
        json_object_get(json_object_get(json_object_get(subject, "causes"), cause), "failing"));
}

char *verdict_text(const json_t *subject) {
    json_auto_t *copy = json_deep_copy(subject);
    json_object_del(copy, "seconds");
    json_object_del(json_object_get(copy, "standing"), "fingerprint");
    return json_dumps(copy, JSON_INDENT(1));
}

void expect_statuses_as_named(void) {
    size_t i = 0;
    json_t *subject = NULL;
    cr_assert(json_array_size(subjects()), "%s%s", last.out, last.err);
    json_array_foreach (subjects(), i, subject) {
        const char *name = text(subject, "subject"), *status = text(subject, "status");
        cr_expect_str_eq(status, g_str_has_prefix(name, "wrong") ? "fail" : "pass", "%s: %s %s", name, status,
                         text(subject, "note"));
    }
}

void expect_refusals(const char *const cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        conform("%s", cases[i][0]);
        expect_status(2);
        expect_in(last.err, cases[i][1]);
    }
}
