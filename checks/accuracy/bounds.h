// What a contract's error bounds allow for one input.
#pragma once
#include "checks/check.h"
#include "formats/real.h"

// A result that is neither exact nor NaN.
struct trial {
    struct operands x;
    struct real truth;
    uint64_t got, want;
    double error; // in ulps, rounded up; 0 where there is no distance
};

struct bound_finding {
    // The error as a share of what the most generous bound allows, or infinity if none applies. It is at most
    // 1 unless the result is proven to be past them all.
    double share;
    bool undecided; // the error is too close to a formula's value to tell which is larger
    bool excused;   // a zero or an overflow, by flush_in_bound or by overflow
};

struct bound_finding bounds_weigh(const struct check *check, struct trial trial);

// The right results with each operand in turn at +inf and at -inf. Returns how many there are.
uint32_t bounds_limits(const struct check *check, struct operands x, uint64_t limits[2 * MOST_VALUES]);

// Whether reaches_limits takes the bounds away from this input.
bool bounds_reach_limit(const struct check *check, struct operands x, uint64_t want);

bool bounds_validate(const struct check *check, GError **error);
