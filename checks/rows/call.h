// One row of a call, as doubles, and the screens that enclose its results. docs/row-bounds.md derives each.
#pragma once
#include "checks/bounds/arithmetic.h"
#include "checks/bounds/enclosure.h"

struct row_operand {
    double *values, *drifts; // see operand_drifts
    double most_drift;
};

// How a fault model departs from the operation. All zero is no departure.
struct row_flaws {
    uint64_t not_in_mean, not_in_squares, not_counted; // so many elements at the end of the row
    bool one_pass, eps_outside;
    bool exact_rescaling; // a function's error beyond the usual does not compound along the row
};

struct row_call {
    enum row_function function;
    struct arithmetic arithmetic;
    const struct array_loops *loops;
    uint64_t n;
    struct row_operand x, weight, bias; // a bias that the operation lacks is all zeros
    double eps, weight_offset, correction;
    struct row_flaws flaws;
    double *scratch[3];
};

static inline bool row_is_one_of(enum row_function function, uint32_t set) {
    return set >> function & 1;
}

static inline uint64_t row_results(const struct row_call *call) {
    return call->arithmetic.check->op->prototype->results[0].extent == EXTENT_N ? call->n : 1;
}

// With room for a case's rows, and with its weights and biases read. Both stay tied to `answered`.
struct row_call row_call_new(const struct answered_case *answered);
void row_call_read(struct row_call *call, const struct answered_case *answered, uint64_t row);
void row_call_clear(struct row_call *call);
typedef struct row_call RowCall;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowCall, row_call_clear)

// What a scan of some elements finds.
struct row_extremes {
    double max, min; // of the numbers; the second is of the finite ones
    uint64_t top;    // the place of the maximum
    uint64_t nans, plus_infinities, minus_infinities;
};
struct row_extremes row_extremes_of(const double *x, uint64_t n);
