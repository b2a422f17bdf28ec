// Encloses the values of a contract's bounds for each result of a batch, and applies the rules for their
// edges. checks/accuracy/bounds.c defines both.
#pragma once
#include "checks/check.h"
#include "checks/enclosure/batch.h"

// NULL where a constant ulp is the only bound. A thread needs its own.
struct bound_enclosures *bound_enclosures_new(const struct check *check);
void bound_enclosures_free(struct bound_enclosures *bounds);

// Sets the batch's bounds, and adds to its given evidence.
void enclose_bounds(struct bound_enclosures *bounds, const struct enclosure_rules *rules,
                    const struct block *operands, struct batch *batch);
