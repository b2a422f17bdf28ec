#include "cli/quiet.h"
#include "reports/files.h"
#include "reports/terminal.h"
#include "reports/words.h"
#include "schedule/hosted/hosted.h"
#include "schedule/in_process.h"
#include "schedule/workers/supervisor.h"

static bool run_subjects(const struct plan *plan, struct job *job, struct record *record, GError **error) {
    static const volatile sig_atomic_t never;
    struct observer observer = {job_start, .on_checkpoint = job_save, .stop = &never, .context = job,
                                .keeps_record = job->out};
    if (!languages[plan->suite->language].hosted)
        return supervisor_run(plan, observer, record, error);
    struct local_subject local = {.device = plan->device};
    g_autoptr(Hosted) hosted = local.hosted =
        hosted_open(plan, &local.device, (struct crew){plan->settings.jobs}, error);
    local.screens = hosted ? hosted_screens(hosted) : NULL;
    return hosted && in_process_run(plan, local, observer, record, error);
}

static void print_outcome(FILE *out, const void *whole) {
    const struct record *record = whole;
    if (record->row_count > 1)
        print_summary(out, record);
    else
        print_row(out, record->rows);
}

int quiet_conclude(const struct options *o, struct job *job, struct record *record, GError **error) {
    enum job_status status = job_conclude(job, record, error);
    g_autofree char *summary = printed(print_outcome, record);
    g_autofree char *json = record_json(record);
    o->settings.host->hear("summary", summary);
    o->settings.host->hear("run.json", json);
    return (int)status;
}

int quiet_run(const struct options *o, struct plan *plan, struct job *job, GError **error) {
    g_auto(Record) record = {0};
    return run_subjects(plan, job, &record, error) ? quiet_conclude(o, job, &record, error) : EXIT_BROKEN;
}

void quiet_list(const struct options *o, const GPtrArray *subjects) {
    json_auto_t *list = json_array();
    for (guint i = 0; i < subjects->len; i++) {
        const struct subject *s = subjects->pdata[i];
        g_autofree char *label = check_label(&s->check, s->convention);
        json_array_append_new(list, json_pack("[oo]", json_text(s->name), json_text(label)));
    }
    g_autofree char *text = json_dumps(list, 0);
    o->settings.host->hear("subjects", text);
}
