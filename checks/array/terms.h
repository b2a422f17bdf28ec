// What an array subject promises, and how it is called. All zero is the default.
#pragma once
#include "checks/array/unit.h"
#include "checks/bounds/terms.h"
#include "enumerators/array_case.h"
#include "enumerators/blocks/blocks.h"
#include "enumerators/matrix/terms.h"
#include "enumerators/rows/terms.h"
#include "formats/format.h"

// The height of a sum's tree: n / ways + log2(n) + constant, with the parts that are set. None means any
// order.
struct height {
    uint64_t ways, constant;
    bool logarithm;
};

struct interval {
    float low, high;
};

enum direction { DIRECTION_USUAL, DIRECTION_ASCENDING, DIRECTION_DESCENDING };
enum ties { TIES_FIRST, TIES_LAST, TIES_ANY };
enum nans { NANS_ABOVE, NANS_BELOW, NANS_FIRST, NANS_LAST, NANS_BY_BITS };
enum range_ends { ENDS_UNSAID, ENDS_CLOSED, ENDS_OPEN_LOW, ENDS_OPEN_HIGH, ENDS_OPEN };
enum zeros { ZEROS_EQUAL, ZEROS_ORDERED };

struct array_terms {
    const struct format *accumulator, *index;
    struct height depth;
    bool scales, adds, identify;
    uint64_t kept_bits; // a matrix unit truncates its aligned terms to so many fraction bits, at the least
    struct unit_model model;
    struct interval interval;
    bool half_open;
    uint32_t only_range; // if set, a fill promises its interval, with these ends, and no particular values
    uint32_t order, ties, nans, zeros;
    struct block_terms block;
    struct stage_terms stage;
    struct row_terms row;
    struct matrix_terms matrix;

    struct array_limits limits;
    uint64_t workspace, shared_bytes, stages;
};

static inline struct interval interval_of(const struct array_terms *terms) {
    return terms->interval.low < terms->interval.high ? terms->interval : (struct interval){-1, 1.5f};
}

static inline const struct format *index_format(const struct array_terms *terms) {
    return terms->index ? terms->index : format_find("i32");
}
