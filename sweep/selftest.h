// Holds the screens, as compiled for a device, against MPFR.
#pragma once
#include "sweep/selftest_tools.h"

// A struct check for every vector screen in every rounding mode that it knows. One stands for all twelve
// compares.
GArray *selftest_checks(void);

// The same for the table of each small format.
GArray *selftest_table_checks(void);

// All of those, the quantisers, and the functions on which the screen that judges by enclosures is tried.
GArray *selftest_all_checks(void);

// The inputs that selftest_screen will report as progress.
uint64_t selftest_inputs(const struct selftest *test, const struct check *check);

bool selftest_screen(struct selftest *test, const struct check *check, GError **error);
