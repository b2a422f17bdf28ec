// A subject's inputs as numbered steps, tiles of its space or its trials, and which of them are a shard's.
//
// A subject's cost per input is unknown and varies along the way, so every subject is cut into stripes, and
// the shards take those in turn.
#pragma once
#include "runner/plan.h"

struct span {
    uint64_t start, end;
};

struct course {
    struct space space;
    struct trials trials;
    uint32_t passes;
    uint64_t steps, stripe;
    struct shard turn;
};

struct course course_of(const struct plan *plan, size_t subject);
void course_clear(struct course *course);
typedef struct course Course;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Course, course_clear)

// The shard's first run of steps at or after `from`. It is empty if none is left.
struct span course_next(const struct course *course, uint64_t from);

// As much of the span as costs at most `budget`, and at least a step.
struct span course_within(const struct course *course, struct span span, uint64_t budget);

// A cost is a number of inputs, or of array elements.
uint64_t course_cost(const struct course *course, struct span span);
uint64_t course_results(const struct course *course, struct span span);

// The sum of one of those two over what the shard has left.
uint64_t course_left(const struct course *course, uint64_t from,
                     uint64_t (*measure)(const struct course *, struct span));
