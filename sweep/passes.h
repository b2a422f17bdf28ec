// Most subjects walk their space once. A compare that joins two lanes walks it in each lane, with the other
// lane true and again with it false, and its inputs are numbered through all four passes.
#pragma once
#include "checks/check.h"
#include "kernels/call.h"

struct pass {
    struct check check; // what this pass's results are held against
    struct conform_view view;
};

struct pass pass_of(const struct check *check, uint32_t number);
