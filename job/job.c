#include "job/job.h"
#include "devices/code_digest.h"
#include "record/describe.h"
#include "record/merge.h"
#include "record/readings.h"
#include "record/store.h"
#include "reports/changes.h"
#include "support/shell.h"

static void G_GNUC_PRINTF(2, 3) say(const struct job *job, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *line = g_strdup_vprintf(format, values);
    va_end(values);
    if (job->options.say)
        job->options.say(line);
}

static bool is_spared(const char *out, const char *place, const char *what, GError **error) {
    return !out || !out_folder_holds(out, place) ||
           fail(error, FAULT_INPUT, "--out %s would overwrite %s %s; name another folder", out, what, place);
}

bool job_open(struct job *job, struct job_options o, const GPtrArray *names, GError **error) {
    job->options = o;
    for (char *const *shard = o.shards; shard && *shard; shard++)
        if (!is_spared(o.out, *shard, "the shard", error))
            return false;
    if (o.waivers && !(job->waivers = waivers_read(o.waivers, names, error)))
        return false;
    if (o.baseline && !(is_spared(o.out, o.baseline, "the baseline", error) &&
                        record_read_finished(o.baseline, &job->baseline, error)))
        return false;
    job->out = o.out ? out_folder_open(o.out, o.resume, error) : NULL;
    return !o.out || job->out;
}

void job_clear(struct job *job) {
    diff_clear(&job->diff);
    g_clear_pointer(&job->waivers, waivers_free);
    g_clear_pointer(&job->out, out_folder_close);
    record_clear(&job->baseline);
}

static bool take_over(const struct job *job, struct record *record, GError **error) {
    const char *folder = job->options.out;
    g_auto(Record) earlier = {0};
    if (!record_read(folder, &earlier, error))
        return false;
    g_autofree char *mismatch = memcmp(&earlier.shard, &record->shard, sizeof earlier.shard)
                                    ? g_strdup("--shard")
                                    : records_mismatch(&earlier, record);
    g_autofree char *command = shell_line(earlier.command);
    g_autofree char *shown = printable(command, G_MAXLONG);
    if (mismatch)
        return fail(error, FAULT_INPUT, "cannot resume the run in %s, which differs in %s. It was: %s",
                    folder, mismatch, shown);
    // A run that reached its end has given its verdicts, and they are not given twice.
    if (!earlier.unfinished && !record_count(&earlier, STATUS_ERROR)) {
        record_notice(record, g_strdup("The run to resume had finished, so every subject started over"));
        return true;
    }
    for (size_t i = 0; i < record->row_count; i++) {
        struct row *row = &record->rows[i];
        if (!earlier.unfinished && earlier.rows[i].outcome.status != STATUS_ERROR)
            continue;
        row->outcome = earlier.rows[i].outcome;
        row->failures = g_steal_pointer(&earlier.rows[i].failures);
        row->progress = earlier.rows[i].progress;
        if (!readings_hold(row->progress.files, digest_of_file))
            row->progress.fingerprint = 0;
    }
    record->started = earlier.started;
    record->seconds += earlier.seconds;
    g_autofree char *date = date_text(earlier.started);
    say(job, "resuming the run of %s, with %s results done", date, COUNT_TEXT(record_inputs(record)));
    return true;
}

bool job_start(void *context, struct record *record, GError **error) {
    const struct job *job = context;
    record->command = job->options.command;
    return !job->options.resume || !folder_has_record(job->options.out) || take_over(job, record, error);
}

static bool make_room(const struct job *job, GError **error) {
    g_autofree char *aside = NULL;
    bool made = checkpoint_set_aside(job->out, &aside, error);
    if (aside)
        say(job, "without --resume the run starts over; the unfinished one is kept as %s", aside);
    return made;
}

void job_save(void *context, struct record *record) {
    struct job *job = context;
    g_autoptr(GError) error = NULL;
    bool failed = job->out && !(make_room(job, &error) && checkpoint_write(job->out, record, &error));
    if (failed && !job->save_failed)
        say(job, "conform: cannot save a checkpoint: %s", error->message);
    job->save_failed = failed;
}

// The files also tell what has changed since the baseline.
static void write_files(const struct job *job, struct record *record, GError **error) {
    guint own_notices = record->notices ? record->notices->len : 0;
    g_autofree char *folder = realpath(job->options.out, NULL);
    record->folder = record_keep(record, folder);
    for (enum change change = 0; job->options.baseline && change < CHANGE_KINDS; change++)
        for (guint i = 0; i < job->diff.differences[change]->len; i++) {
            g_autofree char *line = difference_text(&job->diff, change, i);
            record_notice(record, g_strdup_printf("Since the baseline, %s: %s", change_names[change], line));
        }
    if (make_room(job, error))
        files_write(job->out, record, error);
    if (record->notices)
        g_ptr_array_set_size(record->notices, (gint)own_notices);
}

enum job_status job_conclude(struct job *job, struct record *record, GError **error) {
    g_autofree char *directory = job->out ? realpath(".", NULL) : NULL;
    record->directory = record->directory ? record->directory : record_keep(record, directory);
    if (job->waivers)
        waivers_apply(job->waivers, record);
    if (job->options.baseline)
        job->diff = diff_records(&job->baseline, record);
    if (job->out)
        write_files(job, record, error);
    enum status status = record_status(record);
    bool failed = job->options.baseline ? job->diff.regressed : status == STATUS_FAIL;
    return status == STATUS_ERROR ? JOB_BROKEN : failed ? JOB_FAILED : JOB_PASSED;
}
