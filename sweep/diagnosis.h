// Looks for a fault model that explains a failing outcome. These fail only if the source does.
#pragma once
#include "record/record.h"
#include "sweep/screen.h"

// Chooses on a sample.
bool diagnosis_choose(struct sweep sweep, const struct outcome *outcome, struct diagnosis *diagnosis,
                      GError **error);

// Adds the matches in the sweep's range. The screen is the one that judged it.
bool diagnosis_count(struct screen *screen, struct sweep sweep, struct diagnosis *diagnosis, GError **error);
