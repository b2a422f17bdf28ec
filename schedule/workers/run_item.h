// The steps from a work item to its reply.
#pragma once
#include "schedule/workers/builder.h"
#include "schedule/workers/worker.h"

struct worker {
    const struct assignment *job;
    struct engine *engine;
    struct builder *builder;
    size_t subject; // whose sweep, partition and table these are
    struct sweep sweep;
    struct partition partition;
    struct table *table;
};

// The first step starts the message. If one fails, the message is complete and says why.
bool worker_compile(struct worker *worker, size_t subject, struct message *message);
bool worker_load(struct worker *worker, size_t subject, struct message *message);
void worker_run_item(struct worker *worker, const struct work_item *item, struct message *message);
