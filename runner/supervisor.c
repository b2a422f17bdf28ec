#include "runner/supervisor.h"
#include "runner/child.h"
#include "runner/worker.h"
#include <errno.h>
#include <sys/mman.h>

// Compilers and drivers get this many times a subject's time.
enum { TICK_MS = 100, SETUP_PATIENCE = 10 };

struct supervisor {
    struct assignment job; // `first` is the subject that is next or running
    struct observer observer;
    struct record *record;
    uint64_t done, total; // inputs
    bool started;
};

static double seconds_since(int64_t then) {
    return (double)(g_get_monotonic_time() - then) / 1e6;
}

bool supervisor_find_device(const char *name, int timeout, struct device_info *info, GError **error) {
    struct child child;
    struct message message;
    if (!child_start(&child, worker_find_device, (char *)name, error))
        return false;
    enum receipt receipt = NOTHING_YET;
    for (int64_t began = g_get_monotonic_time();
         receipt == NOTHING_YET && seconds_since(began) < (double)timeout * SETUP_PATIENCE;)
        receipt = child_receive(&child, &message, sizeof message, TICK_MS);
    g_autofree char *ending = child_finish(&child);
    if (receipt != RECEIVED)
        return fail(error, FAULT_SYSTEM, "the GPU driver %s while looking for device %s",
                    receipt == CHILD_GONE ? ending : "hung", name);
    *info = message.device;
    return message.news == NEWS_READY || fail(error, message.fault, "%s", message.outcome.message);
}

static void conclude(struct supervisor *s, const struct outcome *outcome) {
    s->record->rows[s->job.first].outcome = *outcome;
    s->done += outcome_inputs(outcome);
    s->total -= plan_inputs(s->job.plan, s->job.first) - outcome_inputs(outcome);
    s->job.first++;
}

static void conclude_in_error(struct supervisor *s, const char *prefix, const char *reason) {
    struct outcome outcome = {.status = STATUS_ERROR};
    g_snprintf(outcome.message, sizeof outcome.message, "%s%s", prefix, reason);
    conclude(s, &outcome);
}

// Waits for a message, for as long as the worker shows signs of life. NOTHING_YET means that it hung.
static enum receipt await(struct supervisor *s, const struct child *child, bool running,
                          struct message *message) {
    struct heartbeat *beat = s->job.heartbeat;
    uint64_t last_beat = 0;
    for (double silence = 0;;) {
        bool compiling = !running || beat->compiling;
        if (s->started)
            s->observer.on_progress(s->observer.context, MIN(beat->checked, s->total), s->total,
                                    compiling ? "compiling" : plan_subject(s->job.plan, s->job.first)->name);
        enum receipt receipt = child_receive(child, message, sizeof *message, TICK_MS);
        // Counted in ticks and not by the clock, so that time spent suspended is not held against a subject.
        uint64_t this_beat = beat->checked + beat->other_work + compiling;
        silence = this_beat == last_beat ? silence + TICK_MS / 1e3 : 0;
        last_beat = this_beat;
        if (receipt != NOTHING_YET ||
            silence >= (double)s->job.plan->settings.timeout * (compiling ? SETUP_PATIENCE : 1))
            return receipt;
    }
}

static void note_ready(struct supervisor *s, const struct message *message) {
    if (s->started)
        return;
    s->started = true;
    s->record->device = message->device;
    memcpy(s->record->screens, message->screens, sizeof s->record->screens);
    s->observer.on_start(s->observer.context, s->record);
}

// One worker's life. Fails if no further worker should be started.
static bool supervise(struct supervisor *s, GError **error) {
    struct child child;
    struct message message = {0};
    bool ready = false, running = false;
    enum receipt receipt = RECEIVED;
    s->job.heartbeat->checked = s->done;
    if (!child_start(&child, worker_run, &s->job, error))
        return false;
    while (s->job.first < s->record->row_count && message.news != NEWS_FATAL && !message.leaving &&
           (receipt = await(s, &child, running, &message)) == RECEIVED) {
        ready = ready || message.news == NEWS_READY;
        running = running || message.news == NEWS_COMPILED;
        if (message.news == NEWS_READY)
            note_ready(s, &message);
        if (message.news == NEWS_OUTCOME)
            conclude(s, &message.outcome);
    }
    g_autofree char *ending = child_finish(&child);
    if (receipt == RECEIVED)
        return message.news != NEWS_FATAL || fail(error, message.fault, "%s", message.outcome.message);

    const char *mishap = receipt == CHILD_GONE ? ending : "made no progress and was stopped (see --timeout)";
    if (!ready)
        return fail(error, FAULT_SYSTEM, "while opening the device, the worker process %s", mishap);
    bool compiling = !running || s->job.heartbeat->compiling;
    if (compiling && !s->job.singly)
        s->job.singly = true;
    else
        conclude_in_error(s, compiling ? "while compiling or loading it, its process " : "its process ",
                          mishap);
    return true;
}

bool supervisor_run(const struct plan *plan, struct observer observer, struct record *record,
                    GError **error) {
    struct heartbeat *beat =
        mmap(NULL, sizeof *beat, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (beat == MAP_FAILED)
        return fail(error, FAULT_SYSTEM, "cannot share memory with a worker: %s", g_strerror(errno));
    struct supervisor s = {.job = {.plan = plan, .heartbeat = beat}, .observer = observer, .record = record};
    int64_t began = g_get_monotonic_time();
    plan_begin_record(plan, record);
    for (size_t i = 0; i < record->row_count; i++)
        s.total += plan_inputs(plan, i);

    g_autoptr(GError) fatal = NULL;
    while (s.job.first < record->row_count && supervise(&s, &fatal)) {
    }
    munmap(beat, sizeof *beat);
    record->seconds = seconds_since(began);
    if (fatal && (!s.started || fatal->code != FAULT_SYSTEM)) {
        g_clear_pointer(&record->rows, g_free);
        g_propagate_error(error, g_steal_pointer(&fatal));
        return false;
    }
    for (const char *prefix = ""; fatal && s.job.first < record->row_count; prefix = "not run, after this: ")
        conclude_in_error(&s, prefix, fatal->message);
    return true;
}
