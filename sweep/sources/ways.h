// A framework reaches other code for strided or broadcast operands, for a scalar, in place, or when it
// compiles. So its function is called in each such way on every input. An input still counts once: it has the
// plain call's result, unless that passes and another way's fails.
#pragma once
#include "sweep/source.h"

enum { MOST_WAYS = 8 };

// Takes the sources, of which the first is the plain call's.
struct source *ways_source_new(struct source *const *ways, uint32_t count);

// A bit for each way that has failed where the plain call passed.
uint32_t ways_at_fault(const struct source *source);
