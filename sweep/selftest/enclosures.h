// Holds the screen that judges by enclosures against the reference, on whole tiles.
#pragma once
#include "sweep/selftest/tools.h"

// One tile, of which some results are right and others wrong in many ways. All evidence must be the
// reference's.
bool selftest_enclosed_tile(struct selftest *test, struct screen *screen, const struct check *check,
                            const struct space *space, uint64_t start, GError **error);

// The same check with another of the contracts that selftest tries, which repeat.
struct check selftest_contract(const struct check *check, uint64_t number);
