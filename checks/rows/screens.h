// Each of these fills in the enclosures of a row's results.
#pragma once
#include "checks/rows/call.h"

void enclose_exponential(const struct row_call *call, struct enclosures *e); // and log_softmax and logsumexp
void enclose_amax(const struct row_call *call, struct enclosures *e);
void enclose_cumsum(const struct row_call *call, struct enclosures *e);
void enclose_mean(const struct row_call *call, struct enclosures *e);
void enclose_variance(const struct row_call *call, struct enclosures *e);
void enclose_norm(const struct row_call *call, struct enclosures *e);

static inline void enclose_row(const struct row_call *call, struct enclosures *e) {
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
}
