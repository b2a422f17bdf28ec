// Judges what no screen sees of a file's cases: their exception flags, and results with x or z digits.
#pragma once
#include "record/outcome.h"
#include "streams/marks/flags.h"
#include "streams/verify.h"

struct marks {
    struct stream stream;
    struct habits habits;
    bool any_flags; // so far
    uint64_t total; // of the last batch's cases, with the unknown ones
};

struct marks marks_for(struct stream stream);

// For every batch that is read, whichever shard it is in. The unknown results move past the batch's count.
bool marks_take(struct marks *marks, struct cases *cases, GError **error);

// Adds to the outcome of the last batch's known results. `before` counts the cases of earlier batches.
void marks_judge(const struct marks *marks, const struct cases *cases, uint64_t before, struct part part);
