#include "include/conform.h"
#include "checks/terms.h"
#include "reports/files.h"
#include "reports/out_folder.h"
#include "reports/terminal.h"
#include "schedule/plan.h"
#include "support/parallel.h"
#include "sweep/fed.h"
#include "sweep/other_calls.h"
#include "sweep/subject.h"

#define EXPORT __attribute__((visibility("default")))

struct conform_record {
    struct record record;
    GError *error; // why there is no record
    GHashTable *texts;
    char *name;
};

struct request {
    struct check check;
    struct settings settings;
    char *device;
};

static bool take_effort(struct request *r, enum effort effort, GError **error) {
    if (r->settings.effort != EFFORT_STANDARD && r->settings.effort != effort)
        return fail(error, FAULT_INPUT, "give quick or full, not both");
    r->settings.effort = effort;
    return true;
}

static bool take_case(struct request *r, const char *text, GError **error) {
    if (!r->check.op->array)
        return fail(error, FAULT_INPUT, "a case goes with an array operation, and %s is not one",
                    r->check.op->name);
    return fields_parse(case_fields, text, &r->settings.only_case, error) &&
           (r->settings.only_case.n || fail(error, FAULT_INPUT, "a case has a length, such as n=17"));
}

static bool take_option(struct request *r, const char *name, const char *value, GError **error) {
    uint64_t jobs = 0;
    if (!*value && (!strcmp(name, "quick") || !strcmp(name, "full")))
        return take_effort(r, *name == 'q' ? EFFORT_QUICK : EFFORT_FULL, error);
    if (!strcmp(name, "seed"))
        return parse_count(value, name, 0, INT64_MAX, &r->settings.seed, error);
    if (!strcmp(name, "case"))
        return take_case(r, value, error);
    if (!strcmp(name, "device"))
        r->device = r->device ? r->device : g_strdup(value);
    else if (strcmp(name, "jobs") != 0)
        return check_set_term(&r->check, name, value, error);
    else if (parse_count(value, name, 1, 1024, &jobs, error))
        r->settings.jobs = (int)jobs;
    return !*error;
}

static bool read_request(struct request *r, const char *op, const char *format, const char *options,
                         GError **error) {
    g_auto(GStrv) terms = split_terms(options ? options : "");
    r->settings = (struct settings){.effort = EFFORT_STANDARD,
                                    .jobs = available_cores(),
                                    .detailed = true,
                                    .range = usual_fill_range,
                                    .only_case.m = 1};
    if (!parse_operation(op, &r->check.op, error) || !parse_format(format, &r->check.format, error) ||
        !terms_agree(terms, error))
        return false;
    for (char **term = terms; *term; term += 2)
        if (!take_option(r, term[0], term[1], error))
            return false;
    return check_validate(&r->check, error);
}

static bool judge_function(struct engine *engine, struct sweep sweep, struct external *external,
                           struct device *device, enum effort effort, struct outcome *outcome,
                           GError **error) {
    enum depth depth = effort == EFFORT_QUICK  ? DEPTH_QUICK
                       : effort == EFFORT_FULL ? DEPTH_FULL
                                               : DEPTH_STANDARD;
    external->other_calls = other_calls_make(&sweep, device, depth, error);
    bool judged = external->other_calls && subject_judge(engine, sweep, outcome, error) == SWEEP_JUDGED;
    g_autofree char *note = judged ? other_calls_note(external->other_calls) : NULL;
    if (note && *note)
        g_strlcpy(outcome->message, note, sizeof outcome->message);
    g_clear_pointer(&external->other_calls, other_calls_free);
    return judged;
}

static bool run_on(struct device *device, const struct plan *plan, struct external *external,
                   struct record *record, GError **error) {
    const struct check *check = &plan_subject(plan, 0)->check;
    if (device->info.gpu && !check->op->array &&
        MIN(check_operand(check)->encoding.width, check_result(check).width) < 16 &&
        !operation_is_predicate(check->op))
        return fail(error, FAULT_INPUT, "on a GPU, a function's elements have at least 16 bits");
    // An array subject is called by whichever thread made its case, so there is only the caller's.
    int jobs = check->op->array ? 1 : plan->settings.jobs;
    struct engine *engine =
        device->info.gpu ? gpu_engine_open(device, jobs, error) : external_engine_open(jobs, error);
    if (!engine)
        return false;
    struct space space = plan_space(plan, 0);
    g_auto(ArrayCases) cases = plan_cases(plan, 0);
    g_autofree struct failure_sink *failures = cases.count ? NULL : failure_sink_new();
    struct sweep sweep = {
        .check = check, .failures = failures, .space = &space, .external = external, .detailed = true};
    g_autoptr(GError) problem = NULL;
    plan_begin_record(plan, record);
    record->device = device->info;
    g_strlcpy(record->screens, engine->screens, sizeof record->screens);
    struct outcome *outcome = &record->rows->outcome;
    struct case_range range = {&cases, 0, cases.count, outcome};
    if (cases.count
            ? array_subject_judge(engine, sweep, &range, outcome, &problem) != SWEEP_JUDGED
            : !judge_function(engine, sweep, external, device, plan->settings.effort, outcome, &problem))
        g_strlcpy(outcome->message, problem->message, sizeof outcome->message);
    if (failures)
        failures_append(&record->rows->failures, failures->entries, failures->count);
    record->seconds = outcome->seconds;
    engine->close(engine);
    return true;
}

static void run(conform_record *r, const struct request *request, struct external *external) {
    static char *const nothing[] = {NULL};
    struct device *device = device_open(request->device ? request->device : "cpu", NULL, &r->error);
    g_autoptr(Suite) suite = suite_of_results("library", r->name, &request->check);
    struct plan plan = {0};
    if (device && plan_make(&plan, suite, (struct filters){0}, request->settings, &device->info, &r->error) &&
        run_on(device, &plan, external, &r->record, &r->error)) {
        r->record.suite = "library";
        r->record.command = r->record.flags = nothing;
        r->record.rows->subject = r->name; // the suite's strings go with it
    }
    plan_clear(&plan);
    if (device)
        device->close(device);
}

// The function meets its caller's modes and may change them. Everything else meets the default ones.
EXPORT conform_record *conform_check(const char *op, const char *format, const char *options,
                                     const char *name, conform_function *function, void *context) {
    conform_record *r = g_new0(conform_record, 1);
    struct modes modes;
    struct external external = {function, context, &modes};
    struct request request = {0};
    r->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    r->name = g_strdup(name ? name : "function");
    modes_set_aside(&modes);
    if (!op || !format || !function)
        fail(&r->error, FAULT_INPUT, "conform_check needs an operation, a format and a function");
    else if (read_request(&request, op, format, options, &r->error))
        run(r, &request, &external);
    g_free(request.device);
    modes_restore(&modes);
    return r;
}

EXPORT enum conform_status conform_status_of(const conform_record *r) {
    if (r->error)
        return error_fault(r->error) == FAULT_INPUT ? CONFORM_BAD_INPUT : CONFORM_ERROR;
    enum status status = record_status(&r->record);
    return status == STATUS_PASS ? CONFORM_PASS : status == STATUS_FAIL ? CONFORM_FAIL : CONFORM_ERROR;
}

EXPORT uint64_t conform_count(const conform_record *r, const char *what) {
    if (r->error || !what)
        return 0;
    const struct outcome *o = &r->record.rows->outcome;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (!g_strcmp0(what, row_cause_name(r->record.rows, cause)))
            return o->failing[cause];
    return !strcmp(what, "inputs")       ? outcome_inputs(o)
           : !strcmp(what, "exact")      ? o->exact
           : !strcmp(what, "within_ulp") ? sum_of_causes(o->within)
           : !strcmp(what, "failing")    ? sum_of_causes(o->failing)
                                         : 0;
}

static char *summary_of(const conform_record *r) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = r->error ? NULL : open_memstream(&text, &size);
    if (!out)
        return g_strdup(r->error ? r->error->message : "");
    print_row(out, r->record.rows);
    fclose(out);
    return text;
}

EXPORT const char *conform_text(conform_record *r, const char *what) {
    if (what && !g_hash_table_contains(r->texts, what)) {
        struct modes modes;
        modes_set_aside(&modes);
        g_hash_table_insert(r->texts, g_strdup(what),
                            !strcmp(what, "summary") ? summary_of(r)
                            : r->error               ? NULL
                                                     : file_text_of(what, &r->record));
        modes_restore(&modes);
    }
    return what ? g_hash_table_lookup(r->texts, what) : NULL;
}

static bool copy_run(const char *from, const char *folder, GError **error) {
    g_auto(Record) record = {0};
    if (!record_read_file(from, &record, error))
        return false;
    g_autoptr(OutFolder) out = out_folder_open(folder, false, error);
    return out && files_write(out, &record, error);
}

EXPORT int conform_write_run(const char *run_json, const char *folder, char *problem, size_t size) {
    // A folder's lock keeps out other processes, and not other threads.
    static GMutex writing;
    g_autoptr(GError) error = NULL;
    struct modes modes;
    modes_set_aside(&modes);
    g_mutex_lock(&writing);
    if (!run_json || !folder)
        fail(&error, FAULT_INPUT, "conform_write_run needs a record's file and a folder");
    else
        copy_run(run_json, folder, &error);
    g_mutex_unlock(&writing);
    modes_restore(&modes);
    if (error && problem)
        g_strlcpy(problem, error->message, size);
    return !error ? 0 : error_fault(error) == FAULT_INPUT ? CONFORM_BAD_INPUT : CONFORM_ERROR;
}

EXPORT void conform_free(conform_record *r) {
    if (!r)
        return;
    record_clear(&r->record);
    g_clear_error(&r->error);
    g_hash_table_unref(r->texts);
    g_free(r->name);
    g_free(r);
}
