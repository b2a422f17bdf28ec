// gen and verify: for results that are made elsewhere.
#include "cli/commands.h"
#include "cli/conclude.h"
#include "streams/gen.h"
#include "streams/verify.h"
#include <errno.h>
#include <unistd.h>

// The plan has one subject, which has no code.
static struct suite *plan_results(const struct options *o, const char *who, const char *name,
                                  struct plan *plan, GError **error) {
    struct check check;
    if (!check_of_options(o, who, &check, error))
        return NULL;
    if (check.op->array == ARRAY_DOT && o->command == COMMAND_VERIFY && !o->binary) {
        check.array.adds = true;
        if (!check.array.kept_bits)
            check.array.kept_bits = check_operand(&check)->encoding.width <= 8 ? 13 : 23;
        if (!check_validate(&check, error))
            return NULL;
    } else if (check.op->array) {
        fail(error, FAULT_INPUT,
             "%s takes operations on single values, and %s is not one; use a suite file or the library", who,
             check.op->name);
        return NULL;
    }
    struct suite *suite = suite_of_results(who, name, &check);
    plan_make(plan, suite, (struct filters){0}, o->settings, &(struct device_info){0}, NULL);
    return suite;
}

int command_gen(const struct options *o, GError **error) {
    g_auto(Plan) plan = {0};
    g_autoptr(Suite) suite = plan_results(o, "gen", "", &plan, error);
    if (!suite || (o->binary && (o->csv || isatty(STDOUT_FILENO)) &&
                   !fail(error, FAULT_INPUT, "%s",
                         o->csv ? "give --csv or --binary, not both" : "send --binary to a file or a pipe")))
        return EXIT_BAD_INPUT;
    struct space space = plan_space(&plan, 0);
    write_cases(stdout, &plan_subject(&plan, 0)->check, &space,
                o->binary ? LAYOUT_BINARY
                : o->csv  ? LAYOUT_CSV
                          : LAYOUT_TEXT,
                o->answers);
    return EXIT_PASSED;
}

static bool verify(const struct options *o, const struct plan *plan, struct record *record, GError **error) {
    const char *path = o->arguments[0];
    struct stream stream = {strcmp(path, "-") ? fopen(path, "rb") : stdin,
                            strcmp(path, "-") ? path : "standard input", o->settings.jobs};
    if (!stream.in)
        return fail(error, FAULT_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    int64_t began = g_get_monotonic_time();
    struct space space = plan_space(plan, 0);
    bool binary = o->binary || g_regex_match_simple("\\.u16$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    plan_begin_record(plan, record);
    record->device = (struct device_info){.id = "file", .name = "results made elsewhere"};
    bool judged = record->rows->check.op->array ? verify_dots(stream, record, error)
                  : binary                      ? verify_binary(stream, &space, record, error)
                                                : verify_text(stream, record, error);
    record->seconds = (double)(g_get_monotonic_time() - began) / 1e6;
    fclose(stream.in);
    return judged;
}

int command_verify(const struct options *o, GError **error) {
    g_auto(Plan) plan = {0};
    g_auto(Record) record = {0};
    g_auto(Conclusion) conclusion = {0};
    g_autofree char *file = g_path_get_basename(o->arguments[0]);
    const char *name = o->filters.subjects ? o->filters.subjects[0]
                       : strcmp(file, "-") ? file
                                           : "standard input";
    g_autoptr(Suite) suite = plan_results(o, "verify", name, &plan, error);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)name);
    if (!suite || !conclusion_prepare(&conclusion, o, names, error) || !verify(o, &plan, &record, error))
        return EXIT_BAD_INPUT;
    return conclude(&conclusion, o, &record, error);
}
