// From a tally's indexed results to witnesses that show whole calls, as a user would make them.
#pragma once
#include "record/record.h"
#include "sweep/engine.h"

// Fills in the outcome's witnesses and its largest error. May run the subject again on a few tiles, and if
// it first fails there, the tally gets that result.
bool witnesses_describe(struct engine *engine, const struct sweep *sweep, struct tally *tally,
                        struct outcome *outcome, GError **error);
