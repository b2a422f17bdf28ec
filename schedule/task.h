// Carries out a work item on a loaded subject.
#pragma once
#include "schedule/work_item.h"
#include "sweep/subject.h"

// The reply is set only when judged, and the error otherwise.
enum sweep_end task_do(struct engine *engine, struct sweep sweep, const struct partition *partition,
                       const struct work_item *item, struct reply *reply, GError **error);
