// The selftest of the screen for stochastic rounding, which is on the host for every device.
#pragma once
#include "sweep/selftest_tools.h"

void selftest_add_stochastic_checks(GArray *checks);
uint64_t selftest_stochastic_inputs(const struct selftest *test);
bool selftest_stochastic(struct selftest *test, const struct check *check, GError **error);
