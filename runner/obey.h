// The steps from an order to its reply.
#pragma once
#include "runner/builder.h"
#include "runner/worker.h"

struct worker {
    const struct assignment *job;
    struct engine *engine;
    struct builder *builder;
    size_t subject; // whose sweep, course and table these are
    struct sweep sweep;
    struct course course;
    struct table *table;
};

// The first step starts the message. If one fails, the message is complete and says why.
bool worker_compile(struct worker *worker, size_t subject, struct message *message);
bool worker_load(struct worker *worker, size_t subject, struct message *message);
void worker_obey(struct worker *worker, const struct order *order, struct message *message);
