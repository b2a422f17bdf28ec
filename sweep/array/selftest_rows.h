// Holds the row operations' screen against MPFR. It runs on the host, whatever the device.
#pragma once
#include "sweep/selftest_tools.h"

void selftest_add_row_checks(GArray *checks);

// The inputs that selftest_rows will report as progress.
uint64_t selftest_row_inputs(const struct selftest *test, const struct check *check);

bool selftest_rows(struct selftest *test, const struct check *check, GError **error);
