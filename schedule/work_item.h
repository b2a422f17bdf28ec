// The work that the scheduler hands out, about a second at a time, and what comes back.
#pragma once
#include "schedule/partition.h"

// In the order that a subject meets them. The last two are a failing subject's diagnosis.
enum task { TASK_LOAD, TASK_JUDGE, TASK_CHOOSE, TASK_CONFIRM, TASK_NONE };

struct work_item {
    enum task task;
    bool estimate; // loading also times a few samples
    size_t subject;
    uint64_t after; // where the subject's previous item ended, in this run or the one that it resumes
    struct span span;
    struct outcome so_far;
};

// Its status is error or skipped if the subject cannot go on.
struct reply {
    struct outcome outcome;
    GArray *failures; // of the outcome, as failures_append leaves them; may be NULL
    uint64_t code_digest;
    const char *files; // that the subject has newly opened: record/readings.h
    char note[512];    // if it is not empty, what the row should say when it is finished

    // From loading. If a timed sample had wrong results, the outcome is of that span.
    uint64_t least_budget;
    double expected_seconds;
    struct span failed_sample;
};
