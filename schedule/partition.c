#include "schedule/partition.h"

enum { MOST_STRIPES = 16 };

static uint64_t parts_of(uint64_t whole, uint64_t part) {
    return (whole + part - 1) / part;
}

struct partition partition_of(const struct plan *plan, size_t subject) {
    struct partition c = {.walk = plan_walk(plan, subject)};
    uint64_t shards = MAX(plan->settings.shard.count, 1), unit = c.walk->stripe_unit;
    c.stripe = c.walk->open_ended ? 1 : parts_of(c.walk->steps, shards);
    if (shards > 1 && c.stripe >= MOST_STRIPES * unit)
        c.stripe = c.stripe / (MOST_STRIPES * unit) * unit;
    // The turn moves on with each subject, which spreads the small ones and the last stripes.
    c.turn = (struct shard){(uint32_t)((plan->settings.shard.index + subject) % shards), (uint32_t)shards};
    return c;
}

void partition_clear(struct partition *partition) {
    g_clear_pointer(&partition->walk, walk_unref);
}

struct span partition_next(const struct partition *c, uint64_t from) {
    uint64_t stripe = MIN(from, c->walk->steps) / c->stripe;
    stripe += (c->turn.index + c->turn.count - stripe % c->turn.count) % c->turn.count;
    return (struct span){MIN(MAX(from, stripe * c->stripe), c->walk->steps),
                         MIN((stripe + 1) * c->stripe, c->walk->steps)};
}

struct span partition_within(const struct partition *c, struct span span, uint64_t budget) {
    uint64_t fits = span.start + 1;
    for (uint64_t limit = span.end; fits < limit;) {
        uint64_t middle = limit - (limit - fits) / 2;
        if (partition_cost(c, (struct span){span.start, middle}) <= budget)
            fits = middle;
        else
            limit = middle - 1;
    }
    return (struct span){span.start, fits};
}

uint64_t partition_cost(const struct partition *c, struct span span) {
    return c->walk->kind->cost(c->walk, span);
}

uint64_t partition_results(const struct partition *c, struct span span) {
    return c->walk->kind->results(c->walk, span);
}

uint64_t partition_left(const struct partition *c, uint64_t from,
                        uint64_t (*measure)(const struct partition *, struct span)) {
    uint64_t sum = 0;
    for (struct span span = partition_next(c, from); span.start < span.end && !(sum && c->walk->open_ended);
         span = partition_next(c, span.end))
        sum += measure(c, span);
    return sum;
}
