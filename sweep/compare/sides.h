// Judges both sides of a comparison on the inputs where they differ, with the operation's own screens.
#pragma once
#include "checks/comparison.h"
#include "sweep/sweep.h"

// NULL if the check has no operation to judge by.
struct side_judge *side_judge_new(const struct sweep *sweep, struct sides *sides);
void side_judge_free(struct side_judge *judge);
typedef struct side_judge SideJudge;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SideJudge, side_judge_free)

struct difference {
    uint64_t index;
    struct operands x;
    uint64_t got, other;
};

// Differences wait until there are enough for a screen, so the last call must be side_judge_finish.
enum sweep_end side_judge_add(struct side_judge *judge, const GArray *differences, GError **error);
enum sweep_end side_judge_finish(struct side_judge *judge, GError **error);
