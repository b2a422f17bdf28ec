// The second implementation of a comparison runs in workers of its own, with its own device, compiler and
// flags. So neither side can change the other's modes, symbols or state.
#pragma once
#include "schedule/plan.h"

struct second;

// Each is NULL where the second implementation shares the subject's.
struct second_settings {
    const char *device, *compiler;
    char **cflags;
};

static inline bool second_differs(struct second_settings s) {
    return s.device || s.compiler || s.cflags;
}

// Holds each subject that names no second implementation against its own code.
void suite_compare_all(struct suite *suite);

// Does nothing for a plan with no comparison. Otherwise it sets plan->exchange, which lasts until
// second_stop. The plan must be complete, since the workers get a copy. `*second` may be set even if this
// fails.
bool second_start(struct second **second, struct plan *plan, struct filters filters,
                  struct second_settings settings, bool keeps_record, GError **error);
void second_stop(struct second *second);
typedef struct second Second;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Second, second_stop)
