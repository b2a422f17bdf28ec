#include "runner/worker.h"
#include "kernels/wrapper.h"
#include "runner/builder.h"
#include "runner/child.h"
#include "runner/subject.h"

static void send_message(int pipe, struct message *message, const GError *error) {
    if (error) {
        message->fault = error_fault(error);
        g_strlcpy(message->outcome.message, error->message, sizeof message->outcome.message);
    }
    child_send(pipe, message, sizeof *message);
}

static void send_fatal(int pipe, const GError *error) {
    send_message(pipe, &(struct message){.news = NEWS_FATAL}, error);
}

void worker_find_device(void *name, int pipe) {
    g_autoptr(GError) error = NULL;
    struct message message = {0};
    message.news = device_find(name, &message.device, &error) ? NEWS_READY : NEWS_FATAL;
    send_message(pipe, &message, error);
}

// Returns whether this process can take another.
static bool run_subject(const struct assignment *job, struct engine *engine, struct builder *builder,
                        size_t index, int pipe) {
    const struct subject *subject = plan_subject(job->plan, index);
    struct space space = plan_space(job->plan, index);
    struct sweep sweep = {.check = &subject->check,
                          .space = &space,
                          .checked = &job->heartbeat->checked,
                          .rechecked = &job->heartbeat->other_work,
                          .detailed = job->plan->settings.detailed};
    struct message message = {.news = NEWS_OUTCOME, .outcome.status = STATUS_ERROR};
    g_autoptr(GError) error = NULL;
    job->heartbeat->compiling = true;
    bool loaded = builder_load(builder, index, &sweep, &error);
    job->heartbeat->compiling = false;
    if (!loaded) {
        if (error_fault(error) == FAULT_COMPILE)
            g_prefix_error(
                &error,
                job->plan->suite->is_expression
                    ? "--expr does not compile (a, b and c are the operands' bits, and its value is the result's):\n"
                    : "does not compile:\n");
        message.news = job->plan->suite->is_expression ? NEWS_FATAL : NEWS_OUTCOME;
    } else if (!sweep.subject) {
        message.outcome.status = STATUS_SKIPPED;
        const char *reason = subject->lacks || !subject->optional
                                 ? subject->lacks
                                 : "the headers lack it, or have it for another kind of device";
        g_snprintf(message.outcome.message, sizeof message.outcome.message, reason ? "%s" : "needs %s",
                   reason ? reason : subject->needs);
    } else {
        g_auto(Trials) trials = plan_trials(job->plan, index);
        sweep.takes_rows = takes_rows(subject->code);
        enum sweep_end end = trials.count
                                 ? array_subject_judge(engine, sweep, &trials, &message.outcome, &error)
                                 : subject_judge(engine, sweep, &message.outcome, &error);
        message.news = end == SWEEP_UNSOUND ? NEWS_FATAL : NEWS_OUTCOME;
        message.leaving = end != SWEEP_JUDGED;
    }
    send_message(pipe, &message, error);
    return message.news == NEWS_OUTCOME && !message.leaving;
}

static bool run_subjects(const struct assignment *job, struct engine *engine, int pipe, GError **error) {
    struct message ready = {.news = NEWS_READY, .device = engine->device->info};
    g_strlcpy(ready.screens, engine->screens, sizeof ready.screens);
    send_message(pipe, &ready, NULL);

    struct builder *builder = builder_new(job->plan, engine, job->first, job->singly);
    // A later worker finds the units in the cache, or compiles them as it goes.
    if (!job->first && !job->singly)
        builder_compile_all(builder, &job->heartbeat->other_work);
    bool usable = builder_check_settings(builder, error);
    if (usable) {
        send_message(pipe, &(struct message){.news = NEWS_COMPILED}, NULL);
        for (size_t i = job->first;
             i < job->plan->subjects->len && run_subject(job, engine, builder, i, pipe); i++) {
        }
    }
    builder_free(builder);
    return usable;
}

// The device and engine are left for the process's end to clear away, which a faulted GPU cannot refuse.
void worker_run(void *assignment, int pipe) {
    const struct assignment *job = assignment;
    const struct settings *settings = &job->plan->settings;
    g_autoptr(GError) error = NULL;
    struct device *device = device_open(settings->device, settings->compiler, &error);
    struct engine *engine = device && device->find_compiler(device, job->plan->suite->language, &error)
                                ? engine_open(device, settings->jobs, &error)
                                : NULL;
    if (!engine || !run_subjects(job, engine, pipe, &error))
        send_fatal(pipe, error);
}
