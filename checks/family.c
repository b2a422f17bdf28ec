#include "checks/family.h"

#define SHARED_CAUSES "wrote_outside_output", "changed_input", "not_written"
const struct family elementwise_family = {
    "element-wise",
    "inputs",
    {"subnormal_input_flushed", "nan_lost", "nan_invented", "nan_payload", "nan_compare", "sign_of_zero",
     "subnormal_result_flushed", "overflow", "tie", "wrong_neighbour", "gross_error"},
    false,
    check_validate};
const struct family fill_family = {"fill",
                                   "inputs",
                                   {SHARED_CAUSES, "upper_bound_reached", "wrong_neighbour", "gross_error"},
                                   false,
                                   array_validate};
const struct family sum_family = {"sum",
                                  "rows",
                                  {SHARED_CAUSES, "nan_lost", "nan_invented", "sign_of_zero", "overflow",
                                   "exact_sum_missed", "rounding_error", "unlike_the_model"},
                                  true,
                                  array_validate};
const struct family order_family = {
    "order",
    "rows",
    {SHARED_CAUSES, "bad_index", "value_not_in_input", "nan_order", "wrong_order", "tie_order"},
    false,
    array_validate};

const struct family *const families[] = {&elementwise_family, &fill_family, &sum_family, &order_family, NULL};

// With no default, the compiler refuses a kind that has no family.
const struct family *operation_family(const struct operation *op) {
    switch (op->kind) {
    case OPERATION_FILL: return &fill_family;
    case OPERATION_SUM: return &sum_family;
    case OPERATION_ORDER: return &order_family;
    case OPERATION_ARITHMETIC:
    case OPERATION_FUNCTION:
    case OPERATION_COMPLEX:
    case OPERATION_EXTREME:
    case OPERATION_COMPARE:
    case OPERATION_CLASSIFY:
    case OPERATION_INFINITY_SIGN:
    case OPERATION_CONVERT:
    case OPERATION_BITCAST: break;
    }
    return &elementwise_family;
}
