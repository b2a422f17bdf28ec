#include "schedule/hosted/worker.h"
#include "schedule/hosted/hosted.h"
#include "schedule/workers/assignment.h"
#include "schedule/workers/message.h"

// Importing a framework takes seconds, so one process takes subject after subject until one of them kills it.
static void run_items(const struct assignment *job, struct hosted *hosted, int pipe) {
    struct message message = {.kind = MESSAGE_COMPILED};
    message_send(pipe, &message);
    for (struct work_item item; message.kind != MESSAGE_FATAL && child_await(pipe, &item, sizeof item);) {
        message = (struct message){.kind = MESSAGE_REPLY, .fault = FAULT_SYSTEM};
        job->heartbeat->compiling = true;
        bool loaded = hosted_load(hosted, item.subject, &message.reply);
        job->heartbeat->compiling = false;
        if (loaded && !hosted_do(hosted, &item, &message.reply))
            message.kind = MESSAGE_FATAL;
        message_send(pipe, &message);
        message_clear(&message);
    }
}

void hosted_worker_run(void *assignment, int pipe) {
    const struct assignment *job = assignment;
    g_autoptr(GError) error = NULL;
    struct message message = {.kind = MESSAGE_READY, .device = job->plan->device};
    // The worker's own temporary folder is soon gone, and compilers keep their caches in the user's.
    if (job->tmpdir)
        g_setenv("TMPDIR", job->tmpdir, true);
    else
        g_unsetenv("TMPDIR");
    struct crew crew = {job->jobs, &job->heartbeat->checked, &job->heartbeat->other_work};
    struct hosted *hosted = hosted_open(job->plan, &message.device, crew, &error);
    g_strlcpy(message.screens, hosted ? hosted_screens(hosted) : "", sizeof message.screens);
    message.kind = hosted ? MESSAGE_READY : MESSAGE_FATAL;
    message_blame(&message, error);
    message_send(pipe, &message);
    if (hosted)
        run_items(job, hosted, pipe);
}
