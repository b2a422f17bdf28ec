// One subject, from its loaded code to its outcome.
#pragma once
#include "reports/record.h"
#include "runner/engine.h"

enum sweep_end {
    SWEEP_JUDGED,
    SWEEP_DEVICE_FAILED,
    SWEEP_UNSOUND, // the screen and MPFR disagree, so no verdict of this run can be trusted further
};

// Walks the sweep's whole space. The outcome is set only when judged, and the error otherwise.
enum sweep_end subject_judge(struct engine *engine, struct sweep sweep, struct outcome *outcome,
                             GError **error);
