// A sweep holds the results that a source gives for a range of inputs against a check.
#pragma once
#include "checks/check.h"
#include "kernels/call.h"
#include <stdatomic.h>

// The threads that do the work, and the counters by which others can see that it goes on. Either counter may
// be NULL.
struct crew {
    int jobs;
    atomic_uint_fast64_t *checked;   // grows as results are checked
    atomic_uint_fast64_t *rechecked; // the same, for work that is no progress
};

struct sweep {
    const struct check *check;
    struct source *source;
    struct crew crew;

    // An array subject meets cases, and has no range.
    const struct space *space;
    uint64_t start, count;    // whole tiles, except where the space ends
    struct conform_view view; // which pass over the space this is

    struct source *other; // a comparison's second implementation
    uint64_t whole_end;   // of the range that this is a part of, up to which a source may work ahead
};

enum sweep_end {
    SWEEP_JUDGED,
    SWEEP_SOURCE_FAILED,
    SWEEP_UNSOUND, // the screen and MPFR disagree, so no verdict of this run can be trusted further
};

static inline struct sweep sweep_part(const struct sweep *whole, uint64_t start, uint64_t count) {
    struct sweep part = *whole;
    part.whole_end = MAX(whole->whole_end, whole->start + whole->count);
    part.start = start;
    part.count = count;
    return part;
}

static inline void count_up(atomic_uint_fast64_t *counter, uint64_t count) {
    if (counter)
        atomic_fetch_add_explicit(counter, count, memory_order_relaxed);
}

static inline void sweep_advance(const struct sweep *sweep, uint64_t count) {
    count_up(sweep->crew.checked, count);
}
