// The known faults of row kernels.
#pragma once
#include "checks/bounds/faults.h"
#include "checks/rows/call.h"

extern const struct array_fault row_faults[];

// Changes the call's operands and flaws to those that a kernel with the faults works on. The first is for a
// new call, and the second for each row that is read into it.
void imitate_call_faults(struct row_call *call, uint32_t faults);
void imitate_row_faults(struct row_call *call, uint32_t faults);

// Whether a kernel with the faults could have given the row's results. `passes` is what their enclosures say.
bool faults_explain(struct row_call *call, uint32_t faults, struct enclosures *e, const void *results,
                    bool passes);
