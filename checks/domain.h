// The inputs that a check is about: its operands' formats, and the intervals that the term `domain` gives
// them.
#pragma once
#include "checks/check.h"
#include "support/fields.h"

// Its member is interned text such as "a=[-8,8] b=finite", or NULL for every input.
extern const struct field_type domain_field;

struct domain check_domain(const struct check *check, uint64_t seed);

// Refuses an operand that the operation lacks, and an interval that holds no value of its format.
bool check_validate_domain(const struct check *check, GError **error);

// Whether `outer` takes every input that `inner` does. Their operands have the same formats.
bool check_domain_covers(const struct check *outer, const struct check *inner);
