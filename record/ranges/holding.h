// The ranges of input in which a function of one operand has no failing result.
#pragma once
#include "record/record.h"

// Both ends are codes of the operand, and are included. `low` has the smaller value.
struct input_range {
    uint32_t low, high;
    uint64_t count;
};

enum { MOST_RANGES = 8 };

// The widest few, in order of value. There are none unless every input of the domain has been judged, some
// have failed, and the record says where.
struct holding_ranges {
    uint32_t count;
    struct input_range ranges[MOST_RANGES];
};

struct holding_ranges row_holding_ranges(const struct row *row);

// Whether the row's record keeps where its failures lie.
bool row_locates_failures(const struct row *row);
