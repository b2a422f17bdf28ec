// Looks for a fault model that explains an array subject's failures. These fail only if the source does.
#pragma once
#include "enumerators/array_cases.h"
#include "sweep/walk.h"

bool case_diagnosis_choose(const struct array_cases *cases, struct sweep sweep, const struct outcome *outcome,
                           struct diagnosis *diagnosis, GError **error);

// Adds the matches among a span's cases.
bool case_diagnosis_count(const struct array_cases *cases, struct sweep sweep, struct span span,
                          struct diagnosis *diagnosis, GError **error);
