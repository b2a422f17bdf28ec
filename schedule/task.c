#include "schedule/task.h"

// Windows are spread over the space, and each grows until its time is more than start-up. A walk whose
// last steps take seconds gets one window of middling ones. All lie in what this shard has left,
// so that the wrong results of one can be counted.
static enum sweep_end estimate(struct sweep sweep, const struct partition *partition, uint64_t from,
                               struct reply *reply, GError **error) {
    struct walk *walk = partition->walk;
    struct span whole = {0, walk->steps};
    uint64_t cost = partition_left(partition, 0, partition_cost), windows = walk->rising ? 1
                                                                            : cost >> 35 ? 32
                                                                                         : 3;
    double enough = cost >> 35 ? 0.02 : 0.003;
    g_autofree struct outcome *probe = g_new(struct outcome, 1);
    sweep.crew.checked = sweep.crew.rechecked;
    for (uint64_t i = 0; i < windows; i++) {
        uint64_t start = walk->rising ? partition_within(partition, whole, 1 << 22).end - 1
                                      : (walk->steps * i + seeded_word(0, i) % walk->steps) / windows;
        struct span rest = partition_next(partition, MAX(start, from)), window = {0};
        rest = rest.start < rest.end ? rest : partition_next(partition, from);
        probe->seconds = 0;
        for (uint64_t budget = MIN(reply->least_budget, cost) >> 6;
             probe->seconds < enough && window.end < rest.end; budget *= 4) {
            window = partition_within(partition, rest, budget);
            g_autoptr(GArray) failures = NULL;
            enum sweep_end end =
                walk->kind->judge(walk, sweep, (struct part){window, NULL, probe, &failures}, error);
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

static bool diagnose(struct walk *walk, struct sweep sweep, const struct work_item *item, struct outcome *o,
                     GError **error) {
    int64_t began = g_get_monotonic_time();
    o->diagnosis.model = item->so_far.diagnosis.model;
    if (!(item->task == TASK_CHOOSE
              ? walk->kind->choose_model(walk, sweep, &item->so_far, &o->diagnosis, error)
              : walk->kind->count_matches(walk, sweep, item->span, &o->diagnosis, error)))
        return false;
    o->seconds = (double)(g_get_monotonic_time() - began) / 1e6;
    o->status = STATUS_FAIL;
    return true;
}

enum sweep_end task_do(struct task_runner *r, const struct work_item *item, struct reply *reply,
                       GError **error) {
    struct walk *walk = r->partition.walk;
    r->least_budget = r->least_budget ? r->least_budget : walk->kind->begin(walk, r->sweep, error);
    if (!r->least_budget)
        return SWEEP_SOURCE_FAILED;
    if (item->task == TASK_JUDGE)
        return walk->kind->judge(walk, r->sweep,
                                 (struct part){item->span, &item->so_far, &reply->outcome, &reply->failures},
                                 error);
    if (item->task != TASK_LOAD)
        return diagnose(walk, r->sweep, item, &reply->outcome, error) ? SWEEP_JUDGED : SWEEP_SOURCE_FAILED;
    reply->least_budget = r->least_budget;
    enum sweep_end end =
        item->estimate ? estimate(r->sweep, &r->partition, item->after, reply, error) : SWEEP_JUDGED;
    reply->outcome.status = end == SWEEP_JUDGED ? STATUS_PASS : STATUS_ERROR;
    return end;
}
