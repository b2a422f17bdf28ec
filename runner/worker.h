// The process that compiles and runs subjects, and what it tells its supervisor.
#pragma once
#include "reports/record.h"
#include "runner/plan.h"
#include <stdatomic.h>

enum news {
    NEWS_READY,    // the device is open
    NEWS_COMPILED, // from here on, whatever happens is the next subject's doing
    NEWS_OUTCOME,  // the next subject's
    NEWS_FATAL,    // the run cannot go on; the outcome's message says why
};

struct message {
    enum news news;
    enum fault fault;
    bool leaving; // the worker's state may be damaged, so another should take the rest
    struct device_info device;
    char screens[32];
    struct outcome outcome;
};

// In memory shared with the supervisor.
struct heartbeat {
    atomic_uint_fast64_t checked, other_work; // the second counts what is compiled, and checked again
    atomic_bool compiling;
};

struct assignment {
    const struct plan *plan;
    size_t first;
    bool
        singly; // compile each subject by itself when its turn comes, to find the one that kills the compiler
    struct heartbeat *heartbeat;
};

void worker_run(void *assignment, int pipe);

// Sends NEWS_READY with the device that `name` stands for, or NEWS_FATAL.
void worker_find_device(void *name, int pipe);
