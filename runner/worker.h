// The process that compiles and runs subjects, and what it tells its supervisor.
#pragma once
#include "runner/order.h"
#include <stdatomic.h>

enum news {
    NEWS_READY,    // the device is open
    NEWS_COMPILED, // it takes orders from here on, and whatever happens is their subjects' doing
    NEWS_REPLY,
    NEWS_FATAL, // the run cannot go on; the outcome's message says why
};

struct message {
    enum news news;
    enum fault fault;
    bool leaving; // the worker's state may be damaged, so another should take the rest
    struct device_info device;
    char screens[32];
    struct reply reply;
};

// In memory shared with the supervisor.
struct heartbeat {
    atomic_uint_fast64_t checked, other_work; // the second counts what is compiled, and samples
    atomic_bool compiling;
};

struct assignment {
    const struct plan *plan;
    char device[32];
    int jobs;
    bool compiles_ahead; // other workers find the units in the cache, or compile them as they go
    bool singly;         // each subject is compiled by itself, to find the one that kills the compiler
    struct heartbeat *heartbeat;
};

void worker_run(void *assignment, int pipe);

// Sends NEWS_READY with the device that `name` stands for, or NEWS_FATAL.
void worker_find_device(void *name, int pipe);
