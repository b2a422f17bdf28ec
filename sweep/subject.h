// One subject, from its loaded code to its outcome.
#pragma once
#include "enumerators/array_cases.h"
#include "record/record.h"
#include "sweep/engine.h"

enum sweep_end {
    SWEEP_JUDGED,
    SWEEP_DEVICE_FAILED,
    SWEEP_UNSOUND, // the screen and MPFR disagree, so no verdict of this run can be trusted further
};

// The audit of a larger part would not fit its table.
static const uint64_t LARGEST_PART = UINT64_C(1) << 38;

// Walks the sweep's range. The outcome is set only when judged, and the error otherwise.
enum sweep_end subject_judge_part(struct engine *engine, struct sweep sweep, struct outcome *outcome,
                                  GError **error);

// Walks the whole space, and diagnoses a failure.
enum sweep_end subject_judge(struct engine *engine, struct sweep sweep, struct outcome *outcome,
                             GError **error);

struct case_range {
    const struct array_cases *cases;
    uint64_t start, end;
    const struct outcome *before; // of earlier cases; if NULL, no witness is shrunk
};

// An array subject meets cases, and has no space.
enum sweep_end array_subject_judge(struct engine *engine, struct sweep sweep, const struct case_range *range,
                                   struct outcome *outcome, GError **error);

// Sets the counts, the status and the time since `began`.
void outcome_conclude(struct outcome *outcome, uint64_t exact, const uint64_t counts[BIN_COUNT],
                      int64_t began);

// Runs the subject over the sweep's range, and hands its results to all threads. `first` and `end` count from
// the start of the sweep that the task is given.
typedef void results_task(void *context, int thread, const struct sweep *sweep, uint64_t first, uint64_t end,
                          const void *results);
bool for_each_result(struct engine *engine, const struct sweep *sweep, results_task *task, void *context,
                     GError **error);
