#include "cli/watch.h"
#include "devices/code_digest.h"
#include "record/merge.h"
#include "record/readings.h"
#include "reports/files.h"
#include "reports/progress_bar.h"
#include "reports/terminal.h"
#include "schedule/workers/supervisor.h"

struct watch {
    const struct options *options;
    struct out_folder *out; // may be NULL
    struct progress_bar progress;
    bool warned;
};

static volatile sig_atomic_t stop_signal;

static void note_signal(int number) {
    stop_signal = number;
}

static bool take_over(struct record *record, const char *folder, GError **error) {
    g_auto(Record) earlier = {0};
    if (!record_read(folder, &earlier, error))
        return false;
    g_autofree char *mismatch = memcmp(&earlier.shard, &record->shard, sizeof earlier.shard)
                                    ? g_strdup("--shard")
                                    : records_mismatch(&earlier, record);
    g_autofree char *command = g_strjoinv(" ", (char **)earlier.command);
    g_autofree char *shown = printable(command, 500);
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
    fprintf(stderr, "resuming the run of %s, with %s results done\n", date,
            COUNT_TEXT(record_inputs(record)));
    return true;
}

static bool on_start(void *context, struct record *record, GError **error) {
    struct watch *w = context;
    record->command = w->options->argv;
    if (w->options->resume && folder_has_record(w->options->out) &&
        !take_over(record, w->options->out, error))
        return false;
    print_heading(stdout, record);
    return true;
}

static void on_estimate(void *context, double seconds) {
    struct watch *w = context;
    progress_bar_clear(&w->progress);
    fprintf(stderr, "expected to take about %s%s\n", DURATION_TEXT(seconds),
            w->options->out || seconds < 60 ? "" : "; with --out it could be stopped and resumed");
}

static void on_progress(void *context, uint64_t done, uint64_t total, const char *doing) {
    progress_bar_draw(&((struct watch *)context)->progress, done, total, doing);
}

// A run that cannot be saved is still worth finishing.
static bool save(struct watch *w, const struct record *record) {
    g_autofree char *aside = NULL;
    g_autoptr(GError) error = NULL;
    if (!w->out)
        return false;
    bool saved = checkpoint_set_aside(w->out, &aside, &error) && checkpoint_write(w->out, record, &error);
    if (aside)
        fprintf(stderr, "without --resume the run starts over; the unfinished one is kept as %s\n", aside);
    if (saved)
        return true;
    if (!w->warned)
        fprintf(stderr, "conform: cannot save a checkpoint: %s\n", error->message);
    w->warned = true;
    return false;
}

static void on_checkpoint(void *context, struct record *record) {
    save(context, record);
}

bool watch_run(const struct options *options, struct out_folder *out, const struct plan *plan,
               struct record *record, GError **error) {
    struct watch w = {options, out, .progress.out = stderr};
    signal(SIGINT, note_signal);
    signal(SIGTERM, note_signal);
    bool ran = supervisor_run(plan,
                              (struct observer){on_start, on_estimate, on_progress, on_checkpoint,
                                                &stop_signal, &w, options->out != NULL},
                              record, error);
    progress_bar_clear(&w.progress);
    if (ran && record->unfinished) {
        if (save(&w, record))
            record_notice(record, g_strdup("To go on, give the same command with --resume"));
        print_summary(stdout, record);
        fflush(stdout);
    }
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    // A shell's loop stops only if the signal is what ends the process.
    if (record->unfinished && stop_signal)
        raise(stop_signal);
    return ran;
}
