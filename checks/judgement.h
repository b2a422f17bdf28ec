#pragma once
#include <stdbool.h>
#include <stdint.h>

struct judgement {
    uint16_t verdict;
    uint64_t want;
    double error; // in ulps; 0 if the result is exact, or it or the true result is outside the finite range
    // The error as a share of what the most generous bound allows: at most 1 where a bound excuses the
    // result, and more where the result fails for being past them all. Otherwise 0.
    double bound_used;
    bool capped; // a formula's precision ran out, so the cause and the error are only the kindest possible
};
