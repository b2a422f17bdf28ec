// Single enclosures in binary64, from exact numbers and from the reference.
#pragma once
#include "formats/encoding.h"
#include "operations/formula/formula.h"

// They mean what they do in struct enclosures.
struct ends {
    double low, high;
};

// Whether it is wide, or holds a number of 26 bits or fewer, such as 0 or 1. Such a number, or a product with
// it, may be a result or a tie, and then the side that the value lies on matters.
bool ends_leave_doubt(struct ends ends);

struct ends ends_of_code(struct encoding e, uint64_t bits);
struct ends ends_of_rational(mpq_srcptr number);

// What the reference says of a formula after a few tries, where each variable is any number from one code's
// value to another's. The calling thread must have opened Arb.
struct ends ends_of_formula(const struct formula *formula, struct encoding operand, uint64_t first,
                            uint64_t last, bool rounds_down);
