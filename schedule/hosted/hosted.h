// Subjects in Python run in the interpreter that called conform, or in a fork of it. Their results come back
// to the host's memory to be judged, whichever device made them.
#pragma once
#include "schedule/work_item.h"

// Imports the framework, and names it in `device`.
struct hosted *hosted_open(const struct plan *plan, struct device_info *device, struct crew crew,
                           GError **error);
void hosted_free(struct hosted *hosted);
typedef struct hosted Hosted;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hosted, hosted_free)

// What the screens are compiled for.
const char *hosted_screens(const struct hosted *hosted);

// If either fails, the reply says why. The second returns false only if conform itself is found to be wrong.
bool hosted_load(struct hosted *hosted, size_t subject, struct reply *reply);
bool hosted_do(struct hosted *hosted, const struct work_item *item, struct reply *reply);
