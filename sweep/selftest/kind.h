// Each kind of screen has a test of its own. Those of arrays and of stochastic rounding run on the host,
// whatever the device.
#pragma once
#include "sweep/selftest/tools.h"

struct selftest_kind {
    void (*add_checks)(GArray *checks); // appends each struct check on which the screen is tried
    bool (*takes)(const struct check *);
    uint64_t (*inputs)(const struct selftest *, const struct check *); // that `run` reports as progress
    bool (*run)(struct selftest *, const struct check *, GError **);
};

extern const struct selftest_kind row_selftest, stochastic_selftest, matrix_selftest, enclosure_selftest,
    block_selftest, vector_selftest;
