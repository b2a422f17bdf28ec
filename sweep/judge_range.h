// From a range of a space to its outcome: every pass is screened and audited, and the witnesses are
// described.
#pragma once
#include "record/record.h"
#include "sweep/screen.h"

// The outcome is set, and the failures are appended, only when it was judged. Otherwise the error is.
enum sweep_end judge_range(struct screen *screen, struct sweep sweep, bool detailed, struct outcome *outcome,
                           GArray **failures, GError **error);

// Sets the counts, the status and the time since `began`.
void outcome_conclude(struct outcome *outcome, uint64_t exact, const uint64_t counts[BIN_COUNT],
                      int64_t began);
