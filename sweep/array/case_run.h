// One case of an array subject, from its inputs to its tally.
#pragma once
#include "checks/screen/isa.h"
#include "enumerators/array_cases.h"
#include "sweep/array/arena.h"
#include "sweep/source.h"

// Threads make and judge cases side by side, but a subject is called by one at a time.
struct array_sweep {
    struct sweep sweep;
    const struct array_cases *cases;
    struct instruction_set isa;
    GMutex lock;
    GError *error; // the first; no case runs after it
    bool unsound;  // the error is a disagreement with MPFR
};

// Fills the arena, and has the subject answer.
bool case_call(struct array_sweep *s, const struct array_case *array_case, struct arena *arena);

// Leaves the subject's outputs in the arena, unless it is a fill that a GPU found exact.
bool case_judge(struct array_sweep *s, const struct array_case *array_case, struct arena *arena,
                struct array_tally *tally);

// Makes the case as small as it can while it still has a result in that bin.
void case_shrink(struct array_sweep *s, int bin, struct array_case *array_case, struct finding *finding,
                 struct arena *arena);
