// One result judged by MPFR alone. This is the definition that the screens are held against.
#pragma once
#include "checks/check.h"

struct judgement {
    uint16_t verdict;
    uint64_t want;
    double error; // in ulps; 0 if the result is exact, or it or the true result is outside the finite range
    // The error as a share of what the most generous bound allows: at most 1 where a bound excuses the
    // result, and more where the result fails for being past them all. Otherwise 0.
    double bound_used;
};

struct judgement judge(const struct check *check, struct operands x, uint64_t got);

// The same for an input of a space. cmadd can be judged only so, since it reads the other lane too.
struct judgement judge_input(const struct check *check, const struct space *space, uint64_t index,
                             uint64_t got);
