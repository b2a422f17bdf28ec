// Which steps of a subject's walk are a shard's.
//
// A subject's cost per input is unknown and varies along the way, so every walk is cut into stripes, and the
// shards take those in turn.
#pragma once
#include "schedule/plan.h"

struct partition {
    struct walk *walk;
    uint64_t stripe;
    struct shard turn;
};

struct partition partition_of(const struct plan *plan, size_t subject);
void partition_clear(struct partition *partition);
typedef struct partition Partition;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Partition, partition_clear)

// The shard's first run of steps at or after `from`. It is empty if none is left.
struct span partition_next(const struct partition *partition, uint64_t from);

// As much of the span as costs at most `budget`, and at least a step.
struct span partition_within(const struct partition *partition, struct span span, uint64_t budget);

uint64_t partition_cost(const struct partition *partition, struct span span);
uint64_t partition_results(const struct partition *partition, struct span span);

// The sum of one of those two over what the shard has left. Of an open-ended walk, only the next step is
// known.
uint64_t partition_left(const struct partition *partition, uint64_t from,
                        uint64_t (*measure)(const struct partition *, struct span));
