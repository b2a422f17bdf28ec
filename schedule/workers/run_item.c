#include "schedule/workers/run_item.h"
#include "kernels/wrapper.h"
#include "schedule/task.h"

static void refuse(const struct worker *w, GError *error, struct message *message) {
    bool is_expression = w->job->plan->suite->is_expression;
    if (error_fault(error) == FAULT_COMPILE)
        g_prefix_error(
            &error,
            is_expression
                ? "--expr does not compile (a, b and c are the operands' bits, and its value is the result's):\n"
                : "does not compile:\n");
    message->kind = is_expression ? MESSAGE_FATAL : MESSAGE_REPLY;
    message_blame(message, error);
    g_error_free(error);
}

bool worker_compile(struct worker *w, size_t subject, struct message *message) {
    GError *error = NULL;
    *message = (struct message){.kind = MESSAGE_REPLY, .reply.outcome.status = STATUS_ERROR};
    w->job->heartbeat->compiling = true;
    bool compiled = builder_compile(w->builder, subject, &message->reply.code_digest, &error);
    w->job->heartbeat->compiling = false;
    if (!compiled)
        refuse(w, error, message);
    return compiled;
}

static void turn_to(struct worker *w, size_t index) {
    if (w->subject == index)
        return;
    const struct subject *subject = plan_subject(w->job->plan, index);
    partition_clear(&w->partition);
    g_clear_pointer(&w->table, g_free);
    w->subject = index;
    w->partition = partition_of(w->job->plan, index);
    w->sweep = (struct sweep){.check = &subject->check,
                              .convention = subject->convention,
                              .space = &w->partition.space,
                              .takes_rows = takes_rows(subject->code),
                              .checked = &w->job->heartbeat->checked,
                              .rechecked = &w->job->heartbeat->other_work,
                              .detailed = w->job->plan->settings.detailed};
}

bool worker_load(struct worker *w, size_t subject, struct message *message) {
    GError *error = NULL;
    turn_to(w, subject);
    w->job->heartbeat->compiling = true;
    bool loaded = builder_load(w->builder, subject, &w->sweep, &error);
    w->job->heartbeat->compiling = false;
    if (!loaded)
        refuse(w, error, message);
    return loaded;
}

static void describe_absence(const struct subject *subject, struct outcome *outcome) {
    const char *reason = subject->lacks || !subject->optional
                             ? subject->lacks
                             : "the headers lack it, or have it for another kind of device";
    outcome->status = STATUS_SKIPPED;
    g_snprintf(outcome->message, sizeof outcome->message, reason ? "%s" : "needs %s",
               reason ? reason : subject->needs);
}

void worker_run_item(struct worker *w, const struct work_item *item, struct message *message) {
    if (!w->sweep.subject) {
        describe_absence(plan_subject(w->job->plan, item->subject), &message->reply.outcome);
        return;
    }
    g_autoptr(GError) error = NULL;
    if (!w->table && is_screened(&w->sweep) && check_is_tabled(w->sweep.check))
        w->table = table_new(w->sweep.check);
    w->sweep.table = w->table;
    enum sweep_end end = task_do(w->engine, w->sweep, &w->partition, item, &message->reply, &error);
    message->kind = end == SWEEP_UNSOUND ? MESSAGE_FATAL : MESSAGE_REPLY;
    message->leaving = end != SWEEP_JUDGED;
    message_blame(message, error);
}
