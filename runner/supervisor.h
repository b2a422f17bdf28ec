// Runs a plan in worker processes, starting another whenever one is lost.
#pragma once
#include "reports/record.h"
#include "runner/plan.h"

struct observer {
    void (*on_start)(void *context, const struct record *record);
    void (*on_progress)(void *context, uint64_t done, uint64_t total, const char *doing);
    void *context;
};

// As device_find, but leaves this process free of any GPU driver.
bool supervisor_find_device(const char *name, int timeout, struct device_info *info, GError **error);

// Fails, leaving no rows, if the run could not begin. After that every mishap is a row with status error.
// The caller frees the rows.
bool supervisor_run(const struct plan *plan, struct observer observer, struct record *record, GError **error);
