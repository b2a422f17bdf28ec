// From a tally's sightings to witnesses that show whole calls, as a user would make them.
#pragma once
#include "reports/record.h"
#include "runner/engine.h"

// Fills in the outcome's witnesses and its largest error. May run the subject again on a few tiles, and if
// it first fails there, the tally gets that result.
bool witnesses_describe(struct engine *engine, const struct sweep *sweep, struct tally *tally,
                        struct outcome *outcome, GError **error);
