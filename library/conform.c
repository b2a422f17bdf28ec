#include "include/conform.h"
#include "devices/find.h"
#include "library/request.h"
#include "reports/files.h"
#include "reports/terminal.h"
#include "schedule/in_process.h"
#include "sweep/sources/factory.h"
#include <xxhash.h>

_Static_assert(CONFORM_PASS == (int)JOB_PASSED && CONFORM_FAIL == (int)JOB_FAILED &&
                   CONFORM_BAD_INPUT == (int)JOB_BAD_INPUT && CONFORM_ERROR == (int)JOB_BROKEN,
               "a job's status is the library's");

struct conform_record {
    struct record record;
    struct suite *suite; // the record's strings are its own and the plan's
    struct plan plan;
    enum job_status status;
    char *changes; // since the baseline; may be NULL
    GError *error; // why there is no record
    GHashTable *texts;
};

static bool judge_function(conform_record *r, const struct request *request, struct job *job,
                           struct source_factory *factory, const struct callback callbacks[2]) {
    const struct check *check = &plan_subject(&r->plan, 0)->check;
    struct device *device = factory->device;
    struct function function = {callbacks[0]}, second = {callbacks[1]};
    if (check->against && (!second.callback.function || device->info.gpu))
        return fail(&r->error, FAULT_INPUT, "%s",
                    device->info.gpu
                        ? "a comparison's functions take arrays on the CPU, and may move them to any device"
                        : "in the library, the second implementation is a function: see conform_compare");
    struct space space = plan_space(&r->plan, 0);
    const struct encoding *in = space.domain.operands;
    if (space.count && device->info.gpu && !operation_is_predicate(check->op) &&
        MIN(MIN(in[0].width, in[1].width), MIN(in[2].width, check_result(check).width)) < 16)
        return fail(&r->error, FAULT_INPUT, "on a GPU, a function's elements have at least 16 bits");
    // An array subject is called by whichever thread made its case, so there is only the caller's.
    r->plan.settings.jobs = space.count ? r->plan.settings.jobs : 1;
    function.other_calls =
        space.count ? other_calls_new(&function.callback, check, space, device, plan_depth(&r->plan, 0))
                    : NULL;
    g_autoptr(Source) source = factory->of_function(factory, &function);
    g_autoptr(Source) other = check->against ? factory->of_function(factory, &second) : NULL;
    if (other)
        other_calls_hold_against(function.other_calls, &second.callback);
    uint64_t revision = request->revision ? XXH3_64bits(request->revision, strlen(request->revision)) : 0;
    bool ran = in_process_run(&r->plan,
                              (struct local_subject){source, revision, device->info, factory->screens, other},
                              (struct observer){job_start, .on_checkpoint = job_save, .context = job,
                                                .keeps_record = request->revision},
                              &r->record, &r->error);
    g_autofree char *note = ran && function.other_calls ? other_calls_note(function.other_calls) : NULL;
    if (note && has_run(&r->record.rows->outcome))
        g_strlcpy(r->record.rows->outcome.message, note, sizeof r->record.rows->outcome.message);
    other_calls_free(function.other_calls);
    return ran;
}

static void print_changes(FILE *out, const void *diff) {
    fputs("Since the baseline:\n", out);
    print_diff(out, diff);
}

static void run(conform_record *r, const struct request *request, const char *name,
                const struct callback callbacks[2]) {
    g_auto(Job) job = {0};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)name);
    r->suite = suite_of_results("library", name, &request->check);
    struct device *device = job_open(&job, request->job, names, &r->error)
                                ? device_open(request->device ? request->device : "cpu", NULL, &r->error)
                                : NULL;
    struct source_factory *factory = device && plan_make(&r->plan, r->suite, (struct filters){0},
                                                         request->settings, &device->info, &r->error)
                                         ? source_factory_open(device, &r->error)
                                         : NULL;
    if (factory && judge_function(r, request, &job, factory, callbacks)) {
        r->status = job_conclude(&job, &r->record, &r->error);
        r->changes = job.options.baseline ? printed(print_changes, &job.diff) : NULL;
    }
    if (factory)
        factory->close(factory);
    if (device)
        device->close(device);
}

// The function meets its caller's modes and may change them. Everything else meets the default ones.
EXPORT conform_record *conform_compare(const char *op, const char *format, const char *options,
                                       const char *name, conform_function *function, void *context,
                                       conform_function *second, void *second_context) {
    FORMAT_SCOPE;
    conform_record *r = g_new0(conform_record, 1);
    struct modes modes, second_modes;
    g_auto(Request) request = {0};
    r->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    modes_set_aside(&modes);
    second_modes = modes;
    const struct callback callbacks[] = {{function, context, &modes},
                                         {second, second_context, &second_modes}};
    if (!op || !format || !function)
        fail(&r->error, FAULT_INPUT, "conform_check needs an operation, a format and a function");
    else if (request_read(&request, op, format, options, second ? "a second function" : NULL, &r->error))
        run(r, &request, name ? name : "function", callbacks);
    modes_restore(&modes);
    return r;
}

EXPORT conform_record *conform_check(const char *op, const char *format, const char *options,
                                     const char *name, conform_function *function, void *context) {
    return conform_compare(op, format, options, name, function, context, NULL, NULL);
}

EXPORT enum conform_status conform_status_of(const conform_record *r) {
    if (r->error)
        return error_fault(r->error) == FAULT_INPUT ? CONFORM_BAD_INPUT : CONFORM_ERROR;
    return (enum conform_status)r->status;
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
           : !strcmp(what, "undecided")  ? o->undecided
           : !strcmp(what, "failing")    ? sum_of_causes(o->failing)
                                         : 0;
}

static void print_result(FILE *out, const void *result) {
    const conform_record *r = result;
    print_row(out, r->record.rows);
    for (guint i = 0; r->record.notices && i < r->record.notices->len; i++)
        fprintf(out, "NOTE  %s\n", (char *)r->record.notices->pdata[i]);
    fputs(r->changes ? r->changes : "", out);
}

static char *summary_of(const conform_record *r) {
    return r->error ? g_strdup(r->error->message) : printed(print_result, r);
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
    plan_clear(&r->plan);
    g_clear_pointer(&r->suite, suite_free);
    g_free(r->changes);
    g_free(r);
}
