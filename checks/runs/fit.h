// Proves an enclosure of a formula over a run of evenly spaced inputs.
#pragma once
#include "checks/runs/polynomial.h"
#include "operations/formula/formula.h"

// Its inputs are middle + k * step, for k from -half_count up to half_count - 1. `middle` may be NaN.
struct run_of_inputs {
    double middle, step, half_count;
    bool last_try; // it will not be split
};

struct run_fit {
    enum { FIT_NONE, FIT_CONSTANT, FIT_POLYNOMIAL } kind;
    double low, high; // of a constant one, as in struct enclosures
    struct run_polynomial polynomial;
};

// Arb must be open in this thread.
struct run_fit fit_run(const struct formula *formula, bool rounds_down, struct run_of_inputs run);
