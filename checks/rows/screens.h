// Each of these fills in the enclosures of a row's results.
#pragma once
#include "checks/rows/call.h"

void enclose_exponential(const struct row_call *call, struct enclosures *e); // and log_softmax and logsumexp
void enclose_amax(const struct row_call *call, struct enclosures *e);
void enclose_cumsum(const struct row_call *call, struct enclosures *e);
void enclose_mean(const struct row_call *call, struct enclosures *e);
void enclose_variance(const struct row_call *call, struct enclosures *e);
void enclose_norm(const struct row_call *call, struct enclosures *e);

// With the one that suits the operation.
void enclose_row(const struct row_call *call, struct enclosures *e);
