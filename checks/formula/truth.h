// The true result of an operation that a formula defines, for the oracle and the judge.
#pragma once
#include "checks/check.h"
#include "enumerators/block.h"
#include "operations/formula/enclosure.h"

// One of the values that an enclosure allows. While a check points to it, the oracle takes it for the truth.
struct assumption {
    struct operands x;
    mpfr_srcptr value;
};

// `bits` is as for formula_enclose. Recent enclosures are remembered.
void truth_enclose(const struct check *check, struct operands x, uint32_t bits, struct enclosure *enclosure);

// The same, where min and max take +0 to be below -0.
void truth_enclose_with_zeros_reversed(const struct check *check, struct operands x, uint32_t bits,
                                       struct enclosure *enclosure);

// Narrows the enclosure until it is tight, or as far as the cap allows.
void truth_enclose_tightly(const struct check *check, struct operands x, struct enclosure *enclosure);

// A value that rounds as the true result does, in the check's format and mode, and to the nearest f32. If the
// cap leaves that open, it is the simplest value that the enclosure allows.
struct real truth_for_rounding(const struct check *check, struct operands x);

// The true result to ENCLOSURE_BITS, or else that simplest value.
void truth_in_full(const struct check *check, struct operands x, mpfr_ptr value);

// Whether the right result is known.
bool truth_decides_answer(const struct check *check, struct operands x);
