// Which operands and results a call has. An operation's row gives their names and extents, as a prototype,
// and a check adds their formats.
#pragma once
#include "formats/format.h"

enum { MOST_OPERANDS = 3, MOST_RESULTS = 2 };

// How many elements an argument has. An array has so many for each of a call's m rows.
enum extent {
    EXTENT_VALUE, // not an array: one value, or one in each lane
    EXTENT_N,
    EXTENT_K,
    EXTENT_ONE,
};

struct parameter {
    const char *name; // as a subject's code knows it
    enum extent extent;
    uint32_t skew;      // multiplies a case's misalignment, so that its arrays are off by different amounts
    bool holds_indices; // places in the first operand, and not values
};

struct prototype {
    uint32_t operand_count, result_count;
    struct parameter operands[MOST_OPERANDS], results[MOST_RESULTS]; // values come before indices
    const char *arguments; // what a subject that is a function's name is called with, such as "(x, n, out)"
    bool keyed;            // it takes key, offset, low and high
    bool scaled;           // it takes scale
};

struct argument {
    struct parameter parameter;
    const struct format *format; // NULL for a result that is in no format, such as a compare's flag
    struct encoding encoding;    // of one element
    uint32_t lanes;              // 2 where a call packs two values into it, and otherwise 1
};

struct signature {
    uint32_t operand_count, result_count;
    struct argument operands[MOST_OPERANDS], results[MOST_RESULTS];
};

static inline uint64_t extent_length(enum extent extent, uint64_t n, uint64_t k) {
    switch (extent) {
    case EXTENT_N: return n;
    case EXTENT_K: return k;
    case EXTENT_VALUE:
    case EXTENT_ONE: break;
    }
    return 1;
}

// The number of the result that holds indices, or of the one that holds values; -1 if there is none.
static inline int prototype_result(const struct prototype *prototype, bool holds_indices) {
    for (uint32_t i = 0; i < prototype->result_count; i++)
        if (prototype->results[i].holds_indices == holds_indices)
            return (int)i;
    return -1;
}
