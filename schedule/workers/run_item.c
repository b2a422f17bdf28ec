#include "schedule/workers/run_item.h"
#include "kernels/wrapper.h"
#include "schedule/against/exchange.h"
#include "schedule/task.h"

static void refuse(const struct worker *w, GError *error, struct message *message) {
    bool is_expression = w->job->plan->suite->is_expression;
    if (error_fault(error) == FAULT_COMPILE)
        g_prefix_error(
            &error,
            is_expression
                ? "%s does not compile (a, b and c are the operands' bits, and its value is the result's):\n"
                : "%.0sdoes not compile:\n",
            plan_subject(w->job->plan, 0)->file);
    message->kind = is_expression ? MESSAGE_FATAL : MESSAGE_REPLY;
    message_blame(message, error);
    g_error_free(error);
}

bool worker_compile(struct worker *w, size_t subject, struct message *message) {
    GError *error = NULL;
    *message = (struct message){.kind = MESSAGE_REPLY, .reply.outcome.status = STATUS_ERROR};
    // Turning to another subject may unload this one.
    if (w->subject != subject)
        worker_forget_subject(w);
    w->job->heartbeat->compiling = true;
    bool compiled = builder_compile(w->builder, subject, &message->reply.code_digest, &error);
    w->job->heartbeat->compiling = false;
    if (!compiled)
        refuse(w, error, message);
    return compiled;
}

void worker_forget_subject(struct worker *w) {
    partition_clear(&w->runner.partition);
    g_clear_pointer(&w->runner.sweep.source, source_free);
    g_clear_pointer(&w->runner.sweep.other, source_free);
    w->subject = SIZE_MAX;
}

bool worker_load(struct worker *w, size_t index, struct message *message) {
    const struct subject *subject = plan_subject(w->job->plan, index);
    struct heartbeat *heartbeat = w->job->heartbeat;
    struct loaded code = {.subject = subject,
                          .convention = subject->convention,
                          .takes_rows = takes_rows(subject->check.op, subject->code)};
    GError *error = NULL;
    heartbeat->compiling = true;
    bool loaded = builder_load(w->builder, index, &code, &error);
    heartbeat->compiling = false;
    if (!loaded) {
        refuse(w, error, message);
    } else if (w->subject != index) {
        w->subject = index;
        w->code = code;
        w->runner = (struct task_runner){{&subject->check,
                                          w->factory->of_subject(w->factory, code),
                                          {w->job->jobs, &heartbeat->checked, &heartbeat->other_work}},
                                         partition_of(w->job->plan, index)};
        if (subject->check.against && !w->job->exchange)
            w->runner.sweep.other = exchange_source_new(w->job->plan->exchange);
    }
    return loaded;
}

static void describe_absence(const struct subject *subject, const char *given, struct outcome *outcome) {
    const char *reason = given ? given
                         : subject->lacks || !subject->optional
                             ? subject->lacks
                             : "the headers lack it, or have it for another kind of device";
    outcome->status = STATUS_SKIPPED;
    g_autofree char *conditions = g_strjoin(" and ", subject->needs ? subject->needs : subject->runs_if,
                                            subject->needs ? subject->runs_if : NULL, NULL);
    g_snprintf(outcome->message, sizeof outcome->message, reason ? "%s" : "needs %s",
               reason ? reason : conditions);
}

static bool load_second(struct worker *w, size_t subject, struct message *message) {
    struct exchange *x = w->job->plan->exchange;
    w->job->heartbeat->compiling = true;
    bool loaded = exchange_load(x, subject, false);
    w->job->heartbeat->compiling = false;
    if (loaded)
        return true;
    message->kind = x->fatal ? MESSAGE_FATAL : MESSAGE_REPLY;
    message->fault = x->fault;
    message->reply.outcome.status = x->status;
    g_strlcpy(message->reply.outcome.message, x->message, sizeof message->reply.outcome.message);
    return false;
}

static void serve_as_second(struct worker *w, size_t subject, struct message *message) {
    g_autoptr(GError) error = NULL;
    bool served =
        exchange_serve(w->job->exchange, w->runner.sweep, plan_space(w->job->plan, subject), &error);
    message->reply.outcome.status = served ? STATUS_PASS : STATUS_ERROR;
    message->leaving = !served;
    message_blame(message, error);
}

void worker_run_item(struct worker *w, const struct work_item *item, struct message *message) {
    if (!w->code.entry) {
        describe_absence(plan_subject(w->job->plan, item->subject), w->code.absence, &message->reply.outcome);
        return;
    }
    if (w->job->exchange) {
        serve_as_second(w, item->subject, message);
        return;
    }
    if (w->runner.sweep.other && !load_second(w, item->subject, message))
        return;
    g_autoptr(GError) error = NULL;
    enum sweep_end end = task_do(&w->runner, item, &message->reply, &error);
    message->kind = end == SWEEP_UNSOUND ? MESSAGE_FATAL : MESSAGE_REPLY;
    message->leaving = end != SWEEP_JUDGED;
    message_blame(message, error);
    // After timing, the second implementation too must still meet its first call.
    if (w->runner.sweep.other && item->estimate && !error)
        exchange_load(w->job->plan->exchange, item->subject, true);
}
