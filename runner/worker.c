#include "runner/worker.h"
#include "kernels/wrapper.h"
#include "runner/builder.h"
#include "runner/child.h"
#include "runner/task.h"

static void send_message(int pipe, struct message *message, const GError *error) {
    if (error) {
        message->fault = error_fault(error);
        g_strlcpy(message->reply.outcome.message, error->message, sizeof message->reply.outcome.message);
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

struct worker {
    const struct assignment *job;
    struct engine *engine;
    struct builder *builder;
    size_t subject; // whose course and table these are
    struct course course;
    struct table *table;
};

static void turn_to(struct worker *w, size_t subject) {
    if (w->subject == subject)
        return;
    course_clear(&w->course);
    g_clear_pointer(&w->table, g_free);
    w->subject = subject;
    w->course = course_of(w->job->plan, subject);
}

static void describe_absence(const struct subject *subject, struct outcome *outcome) {
    const char *reason = subject->lacks || !subject->optional
                             ? subject->lacks
                             : "the headers lack it, or have it for another kind of device";
    outcome->status = STATUS_SKIPPED;
    g_snprintf(outcome->message, sizeof outcome->message, reason ? "%s" : "needs %s",
               reason ? reason : subject->needs);
}

// Returns whether this process can take another.
static bool obey(struct worker *w, const struct order *order, int pipe) {
    const struct plan *plan = w->job->plan;
    const struct subject *subject = plan_subject(plan, order->subject);
    struct heartbeat *heartbeat = w->job->heartbeat;
    struct sweep sweep = {.check = &subject->check,
                          .space = &w->course.space,
                          .takes_rows = takes_rows(subject->code),
                          .checked = &heartbeat->checked,
                          .rechecked = &heartbeat->other_work,
                          .detailed = plan->settings.detailed};
    struct message message = {.news = NEWS_REPLY, .reply.outcome.status = STATUS_ERROR};
    g_autoptr(GError) error = NULL;
    turn_to(w, order->subject);
    heartbeat->compiling = true;
    bool loaded = builder_load(w->builder, order->subject, &sweep, &message.reply.code_digest, &error);
    heartbeat->compiling = false;
    if (!loaded) {
        if (error_fault(error) == FAULT_COMPILE)
            g_prefix_error(
                &error,
                plan->suite->is_expression
                    ? "--expr does not compile (a, b and c are the operands' bits, and its value is the result's):\n"
                    : "does not compile:\n");
        message.news = plan->suite->is_expression ? NEWS_FATAL : NEWS_REPLY;
    } else if (!sweep.subject) {
        describe_absence(subject, &message.reply.outcome);
    } else {
        if (!w->table && is_screened(&sweep) && check_is_tabled(sweep.check))
            w->table = table_new(sweep.check);
        sweep.table = w->table;
        enum sweep_end end = task_do(w->engine, sweep, &w->course, order, &message.reply, &error);
        message.news = end == SWEEP_UNSOUND ? NEWS_FATAL : NEWS_REPLY;
        message.leaving = end != SWEEP_JUDGED;
    }
    send_message(pipe, &message, error);
    return message.news == NEWS_REPLY && !message.leaving;
}

static bool take_orders(const struct assignment *job, struct engine *engine, int pipe, GError **error) {
    struct message ready = {.news = NEWS_READY, .device = engine->device->info};
    g_strlcpy(ready.screens, engine->screens, sizeof ready.screens);
    send_message(pipe, &ready, NULL);

    struct worker w = {job, engine, builder_new(job->plan, engine, job->singly), .subject = SIZE_MAX};
    if (job->compiles_ahead)
        builder_compile_all(w.builder, &job->heartbeat->other_work);
    bool usable = builder_check_settings(w.builder, error);
    if (usable)
        send_message(pipe, &(struct message){.news = NEWS_COMPILED}, NULL);
    for (struct order order; usable && child_await(pipe, &order, sizeof order) && obey(&w, &order, pipe);) {
    }
    builder_free(w.builder);
    course_clear(&w.course);
    g_free(w.table);
    return usable;
}

// The device and engine are left for the process's end to clear away, which a faulted GPU cannot refuse.
void worker_run(void *assignment, int pipe) {
    const struct assignment *job = assignment;
    g_autoptr(GError) error = NULL;
    struct device *device = device_open(job->device, job->plan->settings.compiler, &error);
    struct engine *engine = device && device->find_compiler(device, job->plan->suite->language, &error)
                                ? engine_open(device, job->jobs, &error)
                                : NULL;
    if (!engine || !take_orders(job, engine, pipe, &error))
        send_fatal(pipe, error);
}
