#pragma once
#include "reports/record.h"
#include "runner/engine.h"

// Looks for a rival model that explains a failing outcome. Fails only if the device does.
bool diagnose(struct engine *engine, struct sweep sweep, struct outcome *outcome, GError **error);

// Its steps: choose on a sample, add the sweep's matches, and drop a model that explains too little.
bool diagnosis_choose(struct engine *engine, struct sweep sweep, struct outcome *outcome, GError **error);
bool diagnosis_count(struct engine *engine, struct sweep sweep, struct diagnosis *diagnosis, GError **error);
void diagnosis_weigh(struct outcome *outcome);
