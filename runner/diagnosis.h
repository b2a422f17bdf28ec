#pragma once
#include "reports/record.h"
#include "runner/engine.h"

// Looks for a rival model that explains a failing outcome. Fails only if the device does.
bool diagnose(struct engine *engine, struct sweep sweep, struct outcome *outcome, GError **error);
