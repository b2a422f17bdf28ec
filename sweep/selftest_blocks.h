// Holds the screen of quantisers, and the definition's quotients, against MPFR.
#pragma once
#include "sweep/selftest_tools.h"

// A check for each block format from each source format, and for each rounding mode.
void selftest_add_block_checks(GArray *checks);

// The same as selftest_inputs and selftest_screen, for one of those.
uint64_t selftest_block_inputs(const struct selftest *test, const struct check *check);
bool selftest_blocks(struct selftest *test, const struct check *check, GError **error);
