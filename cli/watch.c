#include "cli/watch.h"
#include "reports/progress_bar.h"
#include "reports/terminal.h"
#include "schedule/workers/supervisor.h"

struct watch {
    struct job *job;
    struct progress_bar progress;
};

static volatile sig_atomic_t stop_signal;

static void note_signal(int number) {
    stop_signal = number;
}

static void say(const char *line) {
    fprintf(stderr, "%s\n", line);
}

bool watch_open(struct job *job, const struct options *o, const GPtrArray *names, GError **error) {
    char *const *shards = o->command == COMMAND_MERGE ? o->arguments : NULL;
    return job_open(job,
                    (struct job_options){o->out, o->baseline, o->waivers, o->resume, o->argv, shards, say},
                    names, error);
}

static bool on_start(void *context, struct record *record, GError **error) {
    if (!job_start(((struct watch *)context)->job, record, error))
        return false;
    print_heading(stdout, record);
    return true;
}

static void on_estimate(void *context, double seconds) {
    struct watch *w = context;
    progress_bar_clear(&w->progress);
    fprintf(stderr, "expected to take about %s%s\n", DURATION_TEXT(seconds),
            w->job->out || seconds < 60 ? "" : "; with --out it could be stopped and resumed");
}

static void on_progress(void *context, uint64_t done, uint64_t total, const char *doing) {
    progress_bar_draw(&((struct watch *)context)->progress, done, total, doing);
}

static void on_checkpoint(void *context, struct record *record) {
    job_save(((struct watch *)context)->job, record);
}

bool watch_run(struct job *job, const struct plan *plan, const struct local_subject *local,
               struct record *record, GError **error) {
    struct watch w = {job, .progress.out = stderr};
    // With nothing to save, a signal may as well end a local run at once, even while it waits for a pipe.
    bool saves = job->out && (!local || local->revision);
    if (saves || !local) {
        signal(SIGINT, note_signal);
        signal(SIGTERM, note_signal);
    }
    bool ran =
        local ? in_process_run(plan, *local,
                               (struct observer){job_start, NULL, NULL, job_save, &stop_signal, job, saves},
                               record, error)
              : supervisor_run(plan,
                               (struct observer){on_start, on_estimate, on_progress, on_checkpoint,
                                                 &stop_signal, &w, saves},
                               record, error);
    progress_bar_clear(&w.progress);
    if (ran && record->unfinished) {
        job_save(job, record);
        if (saves && !job->save_failed)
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

// The files come first: a reader that has closed standard output ends this process.
int watch_conclude(struct job *job, struct record *record, GError **error) {
    enum job_status status = job_conclude(job, record, error);
    print_summary(stdout, record);
    if (job->options.baseline) {
        printf("\nSince the baseline:\n");
        print_diff(stdout, &job->diff);
    }
    return (int)status;
}
