// What a supervisor tells a worker at its start.
#pragma once
#include "schedule/plan.h"
#include <stdatomic.h>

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
    bool keeps_record;   // which may be resumed or merged, so it must say what code each subject ran
    const char *tmpdir;  // the user's TMPDIR, or NULL
    struct heartbeat *heartbeat;
    struct exchange *exchange; // if set, it runs a second implementation, and only answers the requests there
};
