// A source of results that are in memory already.
#pragma once
#include "sweep/source.h"

struct replay {
    struct source source;
    const void *results; // in their storage width
    uint64_t first;      // the index of the first
};

struct replay replay_of(const void *results, uint64_t first);
