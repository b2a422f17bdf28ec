// Single enclosures in binary64, from exact numbers and from the reference.
#pragma once
#include "formats/encoding.h"
#include "operations/formula/formula.h"

// They mean what they do in struct enclosures.
struct ends {
    double low, high;
};

struct ends ends_of_code(struct encoding e, uint64_t bits);
struct ends ends_of_rational(mpq_srcptr number);
