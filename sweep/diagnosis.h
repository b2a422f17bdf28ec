// Looks for a fault model that explains a failing outcome. These fail only if the device does.
#pragma once
#include "record/record.h"
#include "sweep/engine.h"

// Chooses on a sample.
bool diagnosis_choose(struct engine *engine, struct sweep sweep, const struct outcome *outcome,
                      struct diagnosis *diagnosis, GError **error);

// Adds the matches in the sweep's range.
bool diagnosis_count(struct engine *engine, struct sweep sweep, struct diagnosis *diagnosis, GError **error);
