// From a tally's indexed results to witnesses that show whole calls, as a user would make them.
#pragma once
#include "checks/tally.h"
#include "record/record.h"
#include "sweep/source.h"

// Fills in the outcome's witnesses and its largest error. May run the subject again on a few tiles, and if
// it first fails there, the tally gets that result.
bool witnesses_describe(const struct sweep *sweep, struct tally *tally, struct outcome *outcome,
                        GError **error);

// For a witness of one lane, in the pass that the sweep's view is of: adds what the rest of its call was
// given.
void witness_place_in_call(struct witness *w, const struct sweep *sweep);

// Adds the other lane of a packed call, with what that got and should have got.
void witness_join_lanes(struct witness *w, const struct sweep *sweep, uint64_t got, uint64_t want);
