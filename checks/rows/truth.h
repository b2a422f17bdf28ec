// The definition of each row operation, by MPFR. It shares no arithmetic with the screens.
#pragma once
#include "checks/rows/call.h"

// What the results of one row have in common. It is worked out when the first is asked for.
struct row_truth {
    const struct row_call *call;
    uint64_t summed; // how many elements the rest takes in
    mpfr_t sum, squares;
    double max;
};

// The enclosures then ask it for the true values of the call's row.
void row_truth_init(struct row_truth *truth, const struct row_call *call, struct enclosures *e);
void row_truth_clear(struct row_truth *truth);
typedef struct row_truth RowTruth;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowTruth, row_truth_clear)

// For when the call has another row.
static inline void row_truth_forget(struct row_truth *truth) {
    truth->summed = 0;
}
