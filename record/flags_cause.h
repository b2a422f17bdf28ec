// A file of results may have exception flags too. Wrong ones are counted in the place of a cause that the
// operation cannot have.
#pragma once
#include "checks/check.h"

#define WRONG_FLAGS "wrong_flags"

static inline enum cause flags_cause(const struct check *check) {
    return operation_is_predicate(check->op) ? CAUSE_NAN_PAYLOAD : CAUSE_NAN_COMPARE;
}

// What a witness gave, where a file has x or z digits.
static const uint64_t UNKNOWN_RESULT = UINT64_MAX;
