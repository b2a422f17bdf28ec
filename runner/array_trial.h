// One trial of an array subject, from its inputs to its tally.
#pragma once
#include "enumerators/trials.h"
#include "runner/engine.h"
#include "runner/isa.h"

// Threads make and judge trials side by side, but a subject is called by one at a time.
struct array_sweep {
    struct engine *engine;
    struct sweep sweep;
    const struct trials *trials;
    struct instruction_set isa;
    GMutex lock;
    GError *error; // the first; no trial runs after it
    bool unsound;  // the error is a disagreement with MPFR
};

// Leaves the subject's outputs in the arena, unless it is a fill that a GPU found exact.
bool trial_judge(struct array_sweep *s, const struct trial *trial, struct arena *arena,
                 struct array_tally *tally);

// Makes the trial as small as it can while it still has a result in that bin.
void trial_shrink(struct array_sweep *s, int bin, struct trial *trial, struct finding *finding,
                  struct arena *arena);
