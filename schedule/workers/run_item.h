// The steps from a work item to its reply.
#pragma once
#include "schedule/task.h"
#include "schedule/workers/assignment.h"
#include "schedule/workers/builder.h"
#include "schedule/workers/message.h"

struct worker {
    const struct assignment *job;
    struct source_factory *factory;
    struct builder *builder;
    size_t subject; // whose code and runner these are
    struct loaded code;
    struct task_runner runner;
};

void worker_forget_subject(struct worker *worker);

// The first step starts the message. If one fails, the message is complete and says why.
bool worker_compile(struct worker *worker, size_t subject, struct message *message);
bool worker_load(struct worker *worker, size_t subject, struct message *message);
void worker_run_item(struct worker *worker, const struct work_item *item, struct message *message);
