// Decides what is to be done next, and enters what comes back in the record. At every moment the record holds
// all that a later run needs to go on from it.
#pragma once
#include "schedule/work_item.h"

// The record has its rows from the plan, or from an earlier run of it.
struct scheduler *scheduler_new(const struct plan *plan, struct record *record);
void scheduler_free(struct scheduler *scheduler);

// False if there is nothing to do until a reply comes. A subject that is given to a worker with a number
// other than 0 stays with that worker.
bool scheduler_next(struct scheduler *scheduler, int worker, struct work_item *item);

// Replies may come in any order.
void scheduler_take_reply(struct scheduler *scheduler, const struct work_item *item,
                          const struct reply *reply);

// Every subject that is not finished gets status error, and this message.
void scheduler_abandon(struct scheduler *scheduler, const char *message);

struct workload {
    uint64_t done, total;    // results, in this process
    size_t unloaded, open;   // subjects
    double expected_seconds; // for one worker, with --full; whole once none is unloaded
};
struct workload scheduler_workload(const struct scheduler *scheduler);
