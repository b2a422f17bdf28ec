#include "checks/rows/screens.h"

static bool is_promised(const struct row_call *call) {
    if (!call->arithmetic.check->array.matrix.finite_only)
        return true;
    struct row_extremes row = row_extremes_of(call->x.values, call->n);
    return !row.nans && !row.plus_infinities && !row.minus_infinities;
}

void enclose_row(const struct row_call *call, struct enclosures *e) {
    memset(e->also, 0, row_results(call));
    switch (call->function) {
    case ROW_SOFTMAX:
    case ROW_LOG_SOFTMAX:
    case ROW_LOGSUMEXP: enclose_exponential(call, e); break;
    case ROW_AMAX: enclose_amax(call, e); break;
    case ROW_CUMSUM: enclose_cumsum(call, e); break;
    case ROW_MEAN: enclose_mean(call, e); break;
    case ROW_VAR: enclose_variance(call, e); break;
    case ROW_RMS_NORM:
    case ROW_LAYER_NORM: enclose_norm(call, e); break;
    }
    for (uint64_t i = 0, count = is_promised(call) ? 0 : row_results(call); i < count; i++)
        allow_anything(e, i);
}
