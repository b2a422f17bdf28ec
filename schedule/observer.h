// How an executor tells its caller of a run. Only worker processes give an estimate and show progress.
#pragma once
#include "record/record.h"
#include <signal.h>

// The first marks the folder as in use, and a run that ends sooner has nothing worth saving.
enum { FIRST_CHECKPOINT_US = 1000000, CHECKPOINT_US = 5000000 };

struct observer {
    // The device is known. It may give the rows what an earlier run did, or refuse to go on.
    bool (*on_start)(void *context, struct record *record, GError **error);
    void (*on_estimate)(void *context, double seconds);
    void (*on_progress)(void *context, uint64_t done, uint64_t total, const char *doing);
    void (*on_checkpoint)(void *context, struct record *record);
    const volatile sig_atomic_t *stop; // once it is set, the run ends unfinished
    void *context;
    bool keeps_record; // for resuming or merging
};
