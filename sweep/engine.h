// An engine drives enumerate -> apply -> screen over a range of inputs, on one kind of device.
#pragma once
#include "checks/audit.h"
#include "checks/screen/table.h"
#include "devices/device.h"
#include "record/convention.h"
#include "sweep/array/arena.h"
#include "sweep/external.h"
#include <stdatomic.h>

struct sweep {
    const struct check *check;
    const struct space *space;
    uint64_t start, count; // whole tiles

    enum convention convention;
    void *subject;   // its entry point, in `module`
    void *triples;   // an fma's kernel with the screen in it; may be NULL
    void *long_call; // a whole-array subject's entry point for one call of any length; NULL for others
    const struct module *module;
    struct conform_view view;
    bool takes_rows;                 // an array subject is given all rows at once
    const struct external *external; // if set, this is the subject
    bool once;                       // its results cannot be had again, so there is no diagnosis
    const struct table *table;       // of the check or its fault model, where check_is_tabled
    const void *replay;              // if set, these are the results and there is no subject
    const uint32_t *call_lengths;    // for each of them, of the long call that gave it, or 0; may be NULL

    bool thorough;                   // classify even what the quick screen passes
    uint32_t fault_model;            // if set, `screen` only counts this model's matches, as exact
    struct error_map *error_map;     // may be NULL
    bool detailed;                   // the error map is wanted whole
    struct failure_sink *failures;   // may be NULL
    struct audit *audit;             // may be NULL
    atomic_uint_fast64_t *checked;   // grows as results are checked; may be NULL
    atomic_uint_fast64_t *rechecked; // the same, for work that is no progress
};

enum { MOST_COLLECTED = 1 << 18 };

struct engine {
    struct device *device;
    int jobs;
    const char *screens; // what the screens are compiled for

    // Compiles ahead what `screen` will need. Optional, and safe on any thread.
    void (*prepare)(struct engine *, const struct check *, const struct space *);
    // Runs the subject on at most MOST_COLLECTED inputs, and stores the results.
    bool (*collect)(struct engine *, const struct sweep *, void *results, GError **);
    bool (*screen)(struct engine *, const struct sweep *, struct tally *, GError **);
    // Runs an array subject on a filled arena, and leaves its outputs there. From any thread, one at a time.
    bool (*call_array)(struct engine *, const struct sweep *, const struct array_case *, struct arena *,
                       GError **);
    // Optional: runs a fill where it is, and says if it is sure that all of it is exact.
    bool (*screen_fill)(struct engine *, const struct sweep *, const struct array_case *, bool *exact,
                        GError **);
    void (*close)(struct engine *);
};

struct engine *host_engine_open(struct device *device, int jobs, GError **error);
struct engine *gpu_engine_open(struct device *device, int jobs, GError **error);

static inline struct engine *engine_open(struct device *device, int jobs, GError **error) {
    return (device->info.gpu ? gpu_engine_open : host_engine_open)(device, jobs, error);
}

static inline bool is_screened(const struct sweep *sweep) {
    return (check_rules(sweep->check).screen != SCREEN_NONE || check_is_tabled(sweep->check)) &&
           sweep->space->count >= TILE;
}

static inline void sweep_advance(const struct sweep *sweep, uint64_t count) {
    if (sweep->checked)
        atomic_fetch_add_explicit(sweep->checked, count, memory_order_relaxed);
}
