// Holds the screens, as compiled for a device, against MPFR.
#pragma once
#include "sweep/screen.h"
#include "sweep/sources/factory.h"

// A struct check for every vector screen in every rounding mode that it knows. One stands for all twelve
// compares.
GArray *selftest_checks(void);

// The same for the table of each small format.
GArray *selftest_table_checks(void);

struct selftest {
    struct source_factory *factory;
    screen_kind *open_screen;
    int jobs;
    uint64_t seed;
    bool full;
    uint64_t right, wrong; // how many right and wrong results the screen and MPFR have agreed on
    void (*on_progress)(void *context, uint64_t inputs);
    void *context;
};

// The inputs that selftest_screen will report as progress.
uint64_t selftest_inputs(const struct selftest *test, const struct check *check);

bool selftest_screen(struct selftest *test, const struct check *check, GError **error);
