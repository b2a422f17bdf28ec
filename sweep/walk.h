// A walk is all that a subject meets, as numbered steps: the tiles of a space, the cases of an array family,
// or the batches of a file. The scheduler hands out spans of steps, and knows nothing else about them.
#pragma once
#include "enumerators/array_cases.h"
#include "record/record.h"
#include "sweep/sweep.h"

struct span {
    uint64_t start, end;
};

// The audit of a larger part would not fit its table.
static const uint64_t LARGEST_PART = UINT64_C(1) << 38;

// The limit of an open-ended walk.
static const uint64_t OPEN_STEPS = UINT64_C(1) << 36;

struct walk;

// What is to be judged, and what came of it. The last two are set only if it was judged.
struct part {
    struct span span;
    const struct outcome *so_far; // of the steps before; if NULL, no witness is shrunk
    struct outcome *outcome;
    GArray **failures; // for failures_append
};

// The sweeps that these are given have a check, a source and a crew.
struct walk_kind {
    uint64_t (*results)(const struct walk *, struct span);
    uint64_t (*cost)(const struct walk *, struct span); // in inputs, or in array elements
    // Readies the walk for a source, and gives a cost that takes seconds at the most. 0 is an error.
    uint64_t (*begin)(struct walk *, struct sweep, GError **);
    enum sweep_end (*judge)(struct walk *, struct sweep, struct part, GError **);
    // Optional: finds a fault model for an outcome, and adds its matches in a span.
    bool (*choose_model)(struct walk *, struct sweep, const struct outcome *, struct diagnosis *, GError **);
    bool (*count_matches)(struct walk *, struct sweep, struct span, struct diagnosis *, GError **);
    void (*clear)(void *walk);
};

// Each kind has this as its first member, in a GRcBox.
struct walk {
    const struct walk_kind *kind;
    uint64_t steps;
    uint64_t stripe_unit; // a shard gets several stripes only where each is a whole number of so many steps
    bool exhaustive;
    bool factored;   // it holds each factor of its space whole
    bool rising;     // its steps get costlier, to seconds each
    bool once;       // its results cannot be had again, so no model is sought afterwards
    bool open_ended; // `steps` is only a limit until a step has found the end, and so are its results
};

static inline void walk_unref(struct walk *walk) {
    g_rc_box_release_full(walk, walk->kind->clear);
}
typedef struct walk Walk;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Walk, walk_unref)

static inline uint64_t walk_results(const struct walk *walk) {
    return walk->kind->results(walk, (struct span){0, walk->steps});
}

// If it is `detailed`, it gathers what a record's plots and digests need.
struct walk *space_walk_new(const struct check *check, enum convention convention, struct space space,
                            bool detailed);

// Takes the cases.
struct walk *case_walk_new(struct array_cases cases);
