#include "schedule/task.h"
#include "sweep/diagnosis.h"

static void aim(struct sweep *sweep, struct span span) {
    sweep->start = span.start * TILE;
    sweep->count = MIN(span.end * TILE, sweep->space->count) - sweep->start;
}

static enum sweep_end judge_span(struct engine *engine, struct sweep sweep, const struct partition *partition,
                                 struct span span, const struct outcome *so_far, struct outcome *outcome,
                                 GArray **failures, GError **error) {
    if (partition->cases.count)
        return array_subject_judge(engine, sweep,
                                   &(struct case_range){&partition->cases, span.start, span.end, so_far},
                                   outcome, error);
    aim(&sweep, span);
    g_autofree struct failure_sink *sink = sweep.failures = failure_sink_new();
    enum sweep_end end = subject_judge_part(engine, sweep, outcome, error);
    if (end == SWEEP_JUDGED)
        failures_append(failures, sink->entries, sink->count);
    return end;
}

// The least takes seconds for the slowest subjects. The most takes seconds even if every result starts to
// fail.
static void set_budgets(const struct engine *engine, const struct sweep *sweep, struct reply *reply) {
    int bits = sweep->check->op->array ? 26 : !is_screened(sweep) ? 20 : engine->device->info.gpu ? 32 : 24;
    reply->least_budget = UINT64_C(1) << bits;
}

// Windows are spread over the space, and each grows until its time is more than start-up. An array subject's
// longest cases take seconds, so it gets one window of middling ones. All lie in what this shard has left,
// so that the wrong results of one can be counted.
static enum sweep_end estimate(struct engine *engine, struct sweep sweep, const struct partition *partition,
                               uint64_t from, struct reply *reply, GError **error) {
    struct span whole = {0, partition->steps};
    uint64_t cost = partition_left(partition, 0, partition_cost), windows = partition->cases.count ? 1
                                                                            : cost >> 35           ? 32
                                                                                                   : 3;
    double enough = cost >> 35 ? 0.02 : 0.003;
    g_autofree struct outcome *probe = g_new(struct outcome, 1);
    sweep.checked = sweep.rechecked;
    for (uint64_t i = 0; i < windows; i++) {
        uint64_t start = partition->cases.count
                             ? partition_within(partition, whole, 1 << 22).end - 1
                             : (partition->steps * i + seeded_word(0, i) % partition->steps) / windows;
        struct span rest = partition_next(partition, MAX(start, from)), window = {0};
        rest = rest.start < rest.end ? rest : partition_next(partition, from);
        probe->seconds = 0;
        for (uint64_t budget = MIN(reply->least_budget, cost) >> 6;
             probe->seconds < enough && window.end < rest.end; budget *= 4) {
            window = partition_within(partition, rest, budget);
            g_autoptr(GArray) failures = NULL;
            enum sweep_end end = judge_span(engine, sweep, partition, window, NULL, probe, &failures, error);
            if (end != SWEEP_JUDGED)
                return end;
            if (probe->status == STATUS_FAIL && !reply->failed_sample.end) {
                reply->failed_sample = window;
                reply->outcome = *probe;
                reply->failures = g_steal_pointer(&failures);
            }
        }
        reply->expected_seconds +=
            probe->seconds / (double)partition_cost(partition, window) * (double)cost / (double)windows;
    }
    return SWEEP_JUDGED;
}

enum sweep_end task_do(struct engine *engine, struct sweep sweep, const struct partition *partition,
                       const struct work_item *item, struct reply *reply, GError **error) {
    struct outcome *o = &reply->outcome;
    if (item->task == TASK_JUDGE)
        return judge_span(engine, sweep, partition, item->span, &item->so_far, o, &reply->failures, error);
    if (item->task == TASK_LOAD) {
        set_budgets(engine, &sweep, reply);
        enum sweep_end end =
            item->estimate ? estimate(engine, sweep, partition, item->after, reply, error) : SWEEP_JUDGED;
        o->status = end == SWEEP_JUDGED ? STATUS_PASS : STATUS_ERROR;
        return end;
    }
    int64_t began = g_get_monotonic_time();
    o->diagnosis.model = item->so_far.diagnosis.model;
    aim(&sweep, item->span);
    if (!(item->task == TASK_CHOOSE ? diagnosis_choose(engine, sweep, &item->so_far, &o->diagnosis, error)
                                    : diagnosis_count(engine, sweep, &o->diagnosis, error)))
        return SWEEP_DEVICE_FAILED;
    o->seconds = (double)(g_get_monotonic_time() - began) / 1e6;
    o->status = STATUS_FAIL;
    return SWEEP_JUDGED;
}
