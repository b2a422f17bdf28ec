// What the walk of a block operation does beyond any other walk of cases.
#pragma once
#include "sweep/array/case_run.h"
#include "sweep/walk.h"

// Puts the evidence into an outcome. If `before` is given, it first shrinks each rule's
// earliest miss, unless the steps before had one.
void gather_blocks(struct array_sweep *s, const struct block_evidence *evidence, const struct outcome *before,
                   struct outcome *outcome);

// These fail only if the source does.
bool choose_block_model(const struct array_cases *cases, struct sweep sweep, const struct outcome *outcome,
                        struct diagnosis *diagnosis, GError **error);
bool count_block_matches(const struct array_cases *cases, struct sweep sweep, struct span span,
                         struct diagnosis *diagnosis, GError **error);
