// Engines for results that conform's own wrapper does not make. They screen on the CPU.
#pragma once
#include "sweep/engine.h"

struct feed {
    // Gives the results of the sweep's range: in `room`, or elsewhere until the next call.
    const void *(*results)(struct feed *, const struct sweep *, void *room, GError **);
    bool any_order; // it may be asked for any range, from several threads at once
};

struct engine *fed_engine_open(struct feed *feed, int jobs, GError **error);

// In external.c: calls each sweep's `external` function.
struct engine *external_engine_open(int jobs, GError **error);
