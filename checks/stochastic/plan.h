// Which stochastic checks have a meaning, and which inputs they meet.
#pragma once
#include "checks/check.h"

// For a check of any kind, since the others must leave these terms alone.
bool validate_stochastic(const struct check *check, GError **error);

struct space stochastic_space(const struct check *check, enum depth depth, uint64_t seed);

// Whether runs of neighbouring operands share their neighbours, so that a screen can take all 2^32.
bool stochastic_has_runs(const struct check *check);
