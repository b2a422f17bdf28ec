// A domain as its user writes it: an interval for some of the operands.
#pragma once
#include "enumerators/codes.h"
#include "support/fields.h"

// Its member is interned text such as "a=[-8,8] b=finite", or NULL for every input.
extern const struct field_type domain_field;

// "[-8,8]", or NULL if that text leaves the operand free. The caller frees it.
char *interval_text(const char *domain, uint32_t operand);

// Both ends are included, and no NaN is.
struct codes codes_within(const char *interval, struct encoding e);
