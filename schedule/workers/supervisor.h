// Runs a plan in worker processes, one for each device, and starts another whenever one is lost.
#pragma once
#include "schedule/plan.h"
#include <signal.h>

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

// As device_find, but leaves this process free of any GPU driver.
bool supervisor_find_device(const char *name, int timeout, struct device_info *info, GError **error);

// Fails if the run could not begin. After that every mishap is a row with status error. The caller clears the
// record.
bool supervisor_run(const struct plan *plan, struct observer observer, struct record *record, GError **error);
