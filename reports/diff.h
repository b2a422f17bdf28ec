// What changed between two runs.
#pragma once
#include "reports/record.h"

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
extern const char *const change_names[CHANGE_KINDS];

struct diff {
    GPtrArray *lines[CHANGE_KINDS];
    bool regressed; // or lost coverage
};

struct diff diff_records(const struct record *old, const struct record *new);
void diff_clear(struct diff *diff);
typedef struct diff Diff;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Diff, diff_clear)
