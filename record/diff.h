// What changed between two runs.
#pragma once
#include "record/record.h"

// Those up to UNPROVEN are regressions.
enum change {
    NEWLY_FAILING,
    NO_LONGER_RUN,
    WORSE,
    UNPROVEN,
    CHANGED,
    NEWLY_FIXED,
    ADDED,
    ENVIRONMENT,
    CHANGE_KINDS
};

// A row is NULL where its run lacks the subject, and both are for a change of the environment.
struct difference {
    const struct row *old, *new;
    char *reason;    // may be NULL
    bool in_outcome; // the two outcomes are part of the story
};

// It points into both records.
struct diff {
    const struct record *old, *new;
    GArray *differences[CHANGE_KINDS];
    bool regressed; // or lost coverage
};

struct diff diff_records(const struct record *old, const struct record *new);
void diff_clear(struct diff *diff);
typedef struct diff Diff;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Diff, diff_clear)
