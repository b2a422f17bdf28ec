// Carries out a work item on a subject's source.
#pragma once
#include "schedule/work_item.h"

// Start with the sweep and the partition, and the rest zero.
struct task_runner {
    struct sweep sweep;
    struct partition partition;
    uint64_t least_budget; // 0 until the walk has begun
};

// The reply is set only when judged, and the error otherwise.
enum sweep_end task_do(struct task_runner *runner, const struct work_item *item, struct reply *reply,
                       GError **error);
