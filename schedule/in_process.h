// Runs a plan on the caller's thread, for a source that cannot leave this process.
#pragma once
#include "schedule/observer.h"
#include "schedule/plan.h"

struct local_subject {
    struct source *source;
    uint64_t revision; // changes whenever its results may
    struct device_info device;
    const char *screens;
    struct source *other;  // for a comparison
    struct hosted *hosted; // if set, it has the sources, and the plan may have many subjects
};

// Fails if the run could not begin, or met bad input. Any other mishap is a row with status error. The caller
// clears the record.
bool in_process_run(const struct plan *plan, struct local_subject subject, struct observer observer,
                    struct record *record, GError **error);
