// A family is the operations that share their cases, their judge and their causes.
#pragma once
#include "checks/array/judge.h"

struct family {
    const char *name;
    const char *counts;              // what its results are called: "inputs" or "rows"
    const char *causes[CAUSE_COUNT]; // in order of precedence; NULL past the last
    bool has_proven_bound;           // an error is told as a share of that bound, and not in ulps
    bool (*validate)(const struct check *check, GError **error);
};

extern const struct family elementwise_family, fill_family, sum_family, order_family;
extern const struct family *const families[]; // ends with NULL

const struct family *operation_family(const struct operation *op);

static inline const struct family *check_family(const struct check *check) {
    return operation_family(check->op);
}

// Whether its inputs are a list of array cases. Otherwise they are the operands of a space.
static inline bool check_has_cases(const struct check *check) {
    return check_family(check) != &elementwise_family;
}
