// Right answers from MPFR.
#pragma once
#include "checks/check.h"
#include "enumerators/block.h"
#include "formats/real.h"

// The true result, rounded to odd in 64 bits. Not for compares or bit casts.
struct real oracle_value(const struct check *check, struct operands x);

// The bits of the correctly rounded result.
uint64_t oracle_answer(const struct check *check, struct operands x);

// oracle_answer for a block, where the result has 16 bits. For a compare it gives each pair's enum relation.
void oracle_answer_block(const struct check *check, const struct block *block, uint16_t *answers);

// The bits of a true result rounded to nearest binary32, and then as the contract says.
uint64_t oracle_via_f32(const struct check *check, struct real truth);

// The distance of a finite `got` from a finite true result, in units of that result's last place. It is
// rounded up, so it is at most a bound exactly when the true distance is.
double oracle_error(const struct check *check, struct operands x, uint64_t got);
