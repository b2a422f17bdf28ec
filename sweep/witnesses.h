// From a tally's indexed results to witnesses that show whole calls, as a user would make them.
#pragma once
#include "checks/tally.h"
#include "record/record.h"
#include "sweep/source.h"

// Fills in the outcome's witnesses and its largest error. May run the subject again on a few tiles, and if
// it first fails there, the tally gets that result.
bool witnesses_describe(const struct sweep *sweep, struct tally *tally, struct outcome *outcome,
                        GError **error);
