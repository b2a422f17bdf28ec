// Encloses the values of a contract's bounds for each result of a batch.
#pragma once
#include "checks/check.h"
#include "checks/enclosure/batch.h"

// NULL where a constant ulp is the only bound. A thread needs its own.
struct bound_enclosures *bound_enclosures_new(const struct check *check);
void bound_enclosures_free(struct bound_enclosures *bounds);

// Whether they depend on the operands.
bool bound_enclosures_vary(const struct bound_enclosures *bounds);

void enclose_bounds(struct bound_enclosures *bounds, const struct block *operands, struct batch *batch);
