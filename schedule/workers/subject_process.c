#include "schedule/workers/subject_process.h"
#include "checks/enclosure/choice.h"
#include "checks/oracle.h"
#include "operations/formula/arb.h"
#include "record/readings.h"
#include "schedule/workers/keeper.h"
#include "sweep/sources/subject_state.h"
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <xxhash.h>

struct start {
    struct worker *worker;
    size_t subject;
};

// The built-in suites open no files.
static bool is_watched(const struct assignment *job) {
    return job->keeps_record && !job->plan->suite->built_in;
}

// Arb is conform's own, so it is loaded before the watch begins. A sweep reports it if it is missing.
static void load_reference(const struct check *check) {
    if (check->op->kind == OPERATION_FUNCTION || check_is_enclosed(check))
        arb_open(NULL);
    oracle_open(check, NULL);
}

// A copy of this process that the subject forked must not answer for it.
static void answer(int pipe, pid_t self, const struct message *message) {
    if (getpid() != self)
        _exit(0);
    fflush(stdout);
    message_send(pipe, message);
}

static void serve(void *context, int pipe) {
    const struct start *start = context;
    struct worker *w = start->worker;
    const struct message blank = {.kind = MESSAGE_REPLY, .reply.outcome.status = STATUS_ERROR};
    struct message message = blank;
    pid_t self = getpid();
    pthread_atfork(NULL, NULL, subject_note_fork);
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
    if (w->job->tmpdir)
        g_setenv("TMPDIR", w->job->tmpdir, true);
    else
        g_unsetenv("TMPDIR");
    if (is_watched(w->job)) {
        load_reference(&plan_subject(w->job->plan, start->subject)->check);
        file_watch_submit(pipe);
    }
    if (worker_load(w, start->subject, &message))
        message = (struct message){.kind = MESSAGE_READY, .reply.files = w->code.module->libraries};
    restore_mpfr_range();
    answer(pipe, self, &message);
    for (struct work_item item; child_await(pipe, &item, sizeof item);) {
        message = blank;
        worker_run_item(w, &item, &message);
        // A process that took over from here would not have that mode.
        message.reply.files = subject_changed_mode_late() ? reading_of_the_unseen() : NULL;
        answer(pipe, self, &message);
        message_clear(&message);
    }
    // The subject has closed the pipe, and the worker may be killing this process already.
    raise(SIGKILL);
}

static char *finish(struct subject_process *p) {
    char *ending = p->child.pid > 0 ? child_finish(&p->child) : NULL;
    end_descendants();
    g_clear_pointer(&p->watch, file_watch_free);
    *p = (struct subject_process){0};
    return ending;
}

void subject_process_end(struct subject_process *p) {
    g_free(finish(p));
}

// If the process is lost, the message says so.
static void receive(struct subject_process *p, const char *when, struct message *message) {
    enum receipt receipt = NOTHING_YET;
    while ((receipt = message_receive(&p->child, message, 0)) == NOTHING_YET) {
        struct pollfd sources[] = {{p->child.pipe, POLLIN, 0}, {file_watch_descriptor(p->watch), POLLIN, 0}};
        if (poll(sources, G_N_ELEMENTS(sources), 100) > 0 && sources[1].revents & POLLIN)
            file_watch_answer(p->watch);
    }
    if (receipt == RECEIVED)
        return;
    g_autofree char *ending = finish(p);
    *message = (struct message){.kind = MESSAGE_REPLY, .reply.outcome.status = STATUS_ERROR};
    g_snprintf(message->reply.outcome.message, sizeof message->reply.outcome.message, "%sits process %s%s",
               when, ending,
               strstr(ending, g_strsignal(SIGKILL)) ? ", or closed a descriptor of conform's" : "");
}

static bool begin(struct subject_process *p, struct worker *w, size_t subject, struct message *message) {
    g_autoptr(GError) error = NULL;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (!child_start(&p->child, false, serve, &(struct start){w, subject}, &error)) {
        message_blame(message, error);
        return false;
    }
    p->subject = subject;
    p->watch = file_watch_new(is_watched(w->job) ? p->child.pipe : -1);
    receive(p, "while loading it, ", message);
    w->job->heartbeat->compiling = false;
    if (message->kind != MESSAGE_READY)
        return false;
    const char *libraries = w->job->keeps_record ? message->reply.files : NULL;
    g_auto(GStrv) paths = g_strsplit(libraries ? libraries : "", "\n", -1);
    for (char **path = paths; *path; path++) {
        uint64_t digest = file_watch_take_library(p->watch, *path);
        p->libraries = XXH3_64bits_withSeed(&digest, sizeof digest, p->libraries);
    }
    return true;
}

void subject_process_run_item(struct subject_process *p, struct worker *w, const struct work_item *item,
                              struct message *message) {
    if (p->subject != item->subject)
        subject_process_end(p);
    if (!worker_compile(w, item->subject, message))
        return;
    uint64_t unit = message->reply.code_digest;
    if (p->child.pid || begin(p, w, item->subject, message)) {
        child_send(p->child.pipe, item, sizeof *item);
        receive(p, "", message);
    }
    message->reply.code_digest = unit ^ p->libraries;
    if (p->watch)
        readings_add(&message->reply.files, file_watch_readings(p->watch));
    // After timing, the sweep must still meet the subject's first call.
    if (message->leaving || item->estimate || !has_run(&message->reply.outcome))
        subject_process_end(p);
    message->leaving = false;
}
