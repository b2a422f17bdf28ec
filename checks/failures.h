// A subject's failing results, one by one, while they are few. They let two runs be compared input by input,
// and say how many of a sample's failures are distinct.
#pragma once
#include "checks/check.h"
#include "checks/screen/error_map.h"
#include <stdatomic.h>

struct failure {
    uint64_t input, got; // the first is key_of_input's
    uint32_t cause;
    uint32_t lane; // of a packed call; or the pass, where a space is walked more than once
};

// Filled by all threads of a sweep, in any order. It counts on past its room, but not exactly.
struct failure_sink {
    atomic_uint_fast64_t count;
    struct failure entries[MOST_LISTED];
};

struct failure_sink *failure_sink_new(void);

static inline bool failure_sink_is_open(const struct failure_sink *sink) {
    return sink && atomic_load_explicit(&sink->count, memory_order_relaxed) <= MOST_LISTED;
}

// An entry holds an index of the space, until failure_sink_locate has been told which space and pass that
// was.
void failure_sink_add(struct failure_sink *sink, uint64_t index, uint64_t got, enum cause cause);
void failure_sink_locate(struct failure_sink *sink, uint64_t first, const struct space *space, uint32_t pass);

// Appends to a list, which is made if it is NULL and kept in order. A list is of use only if it has every
// failure, so one that would pass MOST_LISTED is dropped.
void failures_append(GArray **list, const struct failure *entries, uint64_t count);

// By input, then lane.
int failure_order(const struct failure *a, const struct failure *b);

// An input's operands as one number, the first of them highest. Where they have over 64 bits in all, it is a
// hash of them, and operands_of_key fails.
uint64_t key_of_input(const struct domain *domain, struct operands x);
bool operands_of_key(const struct check *check, uint64_t key, struct operands *x);

// An estimate of how many distinct inputs an error map's sketch has met, with a standard error of 3%.
double sketch_estimate(const uint8_t sketch[SKETCH_SLOTS]);
