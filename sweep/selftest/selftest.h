// Holds the screens, as compiled for a device, against MPFR.
#pragma once
#include "sweep/selftest/tools.h"

// A struct check for each thing that is tried, of every kind of screen.
GArray *selftest_all_checks(void);

// The inputs that selftest_screen will report as progress.
uint64_t selftest_inputs(const struct selftest *test, const struct check *check);

bool selftest_screen(struct selftest *test, const struct check *check, GError **error);
