// What the tests of all kinds of screen share.
#pragma once
#include "sweep/screen.h"
#include "sweep/sources/factory.h"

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

// A result in a floating-point format that is wrong in one of the ways that a cause or a contract tells
// apart, or now and then is right.
uint64_t selftest_spoil(const struct check *check, struct operands x, uint64_t right, uint32_t random);

// What two tallies disagree on, or NULL.
const char *selftest_difference(const struct tally *screened, const struct tally *judged);
