// One long call of a whole-array subject, between guard zones.
#pragma once
#include "sweep/array/arena.h"
#include "sweep/source.h"

// The call's operands are these `count` inputs from `first` on, starting over as often as its length takes.
struct long_call {
    const char *operands[3];
    uint64_t count, first, length;
};

// Returns the results, which lie in the arena, or NULL. A result that was not written is poison, and so is
// the first or last one of a call that wrote beyond that end.
const char *long_call_make(const struct sweep *sweep, const struct long_call *call, struct arena *arena,
                           GError **error);
