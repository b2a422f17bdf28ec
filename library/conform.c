#include "include/conform.h"
#include "checks/terms.h"
#include "reports/files.h"
#include "reports/terminal.h"
#include "runner/fed.h"
#include "runner/plan.h"
#include "runner/subject.h"
#include "support/parallel.h"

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

static bool take_option(struct request *r, const char *name, const char *value, GError **error) {
    uint64_t jobs = 0;
    if (!*value && (!strcmp(name, "quick") || !strcmp(name, "full")))
        r->settings.effort = *name == 'q' ? EFFORT_QUICK : EFFORT_FULL;
    else if (!strcmp(name, "seed"))
        return parse_count(value, name, 0, INT64_MAX, &r->settings.seed, error);
    else if (!strcmp(name, "case"))
        return fields_parse(trial_fields, value, &r->settings.only_trial, error);
    else if (!strcmp(name, "device") && !r->device)
        r->device = g_strdup(value);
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
                                    .only_trial.m = 1};
    if (!parse_operation(op, &r->check.op, error) || !parse_format(format, &r->check.format, error))
        return false;
    for (char **term = terms; *term; term += 2)
        if (!take_option(r, term[0], term[1], error))
            return false;
    return check_validate(&r->check, error);
}

static bool run_on(struct device *device, const struct plan *plan, struct external *external,
                   struct record *record, GError **error) {
    const struct check *check = &plan_subject(plan, 0)->check;
    if (device->info.gpu && !check->op->array &&
        MIN(check_operand(check)->encoding.width, check_result(check).width) < 16 &&
        !operation_is_predicate(check->op))
        return fail(error, FAULT_INPUT, "on a GPU, a function's elements have at least 16 bits");
    // An array subject is called by whichever thread made its trial, so there is only the caller's.
    int jobs = check->op->array ? 1 : plan->settings.jobs;
    struct engine *engine =
        device->info.gpu ? gpu_engine_open(device, jobs, error) : external_engine_open(jobs, error);
    if (!engine)
        return false;
    struct space space = plan_space(plan, 0);
    g_auto(Trials) trials = plan_trials(plan, 0);
    struct sweep sweep = {.check = check, .space = &space, .external = external, .detailed = true};
    g_autoptr(GError) problem = NULL;
    plan_begin_record(plan, record);
    record->device = device->info;
    g_strlcpy(record->screens, engine->screens, sizeof record->screens);
    struct outcome *outcome = &record->rows->outcome;
    struct trial_range range = {&trials, 0, trials.count, outcome};
    if ((trials.count ? array_subject_judge(engine, sweep, &range, outcome, &problem)
                      : subject_judge(engine, sweep, outcome, &problem)) != SWEEP_JUDGED)
        g_strlcpy(outcome->message, problem->message, sizeof outcome->message);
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

// The function meets its caller's floating-point modes, and everything else the default ones.
EXPORT conform_record *conform_check(const char *op, const char *format, const char *options,
                                     const char *name, conform_function *function, void *context) {
    conform_record *r = g_new0(conform_record, 1);
    struct external external = {.function = function, .context = context};
    struct request request = {0};
    mpfr_exp_t least = mpfr_get_emin(), most = mpfr_get_emax();
    r->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    r->name = g_strdup(name ? name : "function");
    fegetmode(&external.mode);
    fesetmode(FE_DFL_MODE);
    mpfr_set_emin(MPFR_EMIN_DEFAULT);
    mpfr_set_emax(MPFR_EMAX_DEFAULT);
    if (!op || !format || !function)
        fail(&r->error, FAULT_INPUT, "conform_check needs an operation, a format and a function");
    else if (read_request(&request, op, format, options, &r->error))
        run(r, &request, &external);
    g_free(request.device);
    mpfr_set_emin(least);
    mpfr_set_emax(most);
    fesetmode(&external.mode);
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
        if (!g_strcmp0(what, check_cause_name(&r->record.rows->check, cause)))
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
        femode_t mode;
        fegetmode(&mode);
        fesetmode(FE_DFL_MODE);
        g_hash_table_insert(r->texts, g_strdup(what),
                            !strcmp(what, "summary") ? summary_of(r)
                            : r->error               ? NULL
                                                     : file_text_of(what, &r->record));
        fesetmode(&mode);
    }
    return what ? g_hash_table_lookup(r->texts, what) : NULL;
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
