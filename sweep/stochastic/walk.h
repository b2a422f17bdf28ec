#pragma once
#include "sweep/walk.h"

// A step has all the results of its repeated inputs, so no shard or work item sees only a part of them.
struct walk *stochastic_walk_new(const struct check *check, enum convention convention, struct space space,
                                 bool detailed);
