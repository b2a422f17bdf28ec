#include "schedule/in_process.h"
#include "schedule/hosted/hosted.h"
#include "schedule/scheduler.h"
#include "schedule/task.h"

static bool run_next(struct scheduler *scheduler, struct task_runner *runner,
                     const struct local_subject *subject, GError **error) {
    g_autofree struct work_item *item = g_new(struct work_item, 1);
    g_autofree struct reply *reply = g_new0(struct reply, 1);
    g_autoptr(GError) problem = NULL;
    reply->code_digest = subject->revision;
    scheduler_next(scheduler, 0, item);
    if (subject->hosted) {
        if (hosted_load(subject->hosted, item->subject, reply))
            hosted_do(subject->hosted, item, reply);
    } else if (task_do(runner, item, reply, &problem) != SWEEP_JUDGED) {
        reply->outcome.status = STATUS_ERROR;
        g_strlcpy(reply->outcome.message, problem->message, sizeof reply->outcome.message);
    }
    scheduler_take_reply(scheduler, item, reply);
    g_clear_pointer(&reply->failures, g_array_unref);
    if (!problem || error_fault(problem) != FAULT_INPUT)
        return true;
    g_propagate_error(error, g_steal_pointer(&problem));
    return false;
}

bool in_process_run(const struct plan *plan, struct local_subject subject, struct observer observer,
                    struct record *record, GError **error) {
    plan_begin_record(plan, record);
    record->device = subject.device;
    g_strlcpy(record->screens, subject.screens, sizeof record->screens);
    record->unfinished = true;
    if (!observer.on_start(observer.context, record, error))
        return false;
    struct scheduler *scheduler = scheduler_new(plan, record);
    struct task_runner runner = {
        {&plan_subject(plan, 0)->check, subject.source, {plan->settings.jobs}, .other = subject.other},
        partition_of(plan, 0)};
    int64_t clock = g_get_monotonic_time(), checkpoint_due = clock + FIRST_CHECKPOINT_US;
    bool usable = true;
    while (usable && scheduler_workload(scheduler).open && !(observer.stop && *observer.stop)) {
        if (observer.keeps_record && clock >= checkpoint_due) {
            observer.on_checkpoint(observer.context, record);
            checkpoint_due = clock + CHECKPOINT_US;
        }
        usable = run_next(scheduler, &runner, &subject, error);
        int64_t now = g_get_monotonic_time();
        record->seconds += (double)(now - clock) / 1e6;
        clock = now;
    }
    record->unfinished = scheduler_workload(scheduler).open;
    partition_clear(&runner.partition);
    scheduler_free(scheduler);
    return usable;
}
