// A model of a matrix unit. It takes a block of exact products and the sum so far, aligns them to the largest
// exponent, truncates each to so many fraction bits, adds them, and rounds. A longer row is a chain of
// blocks. Arm's units round a block's products first, and then add the sum so far.
#pragma once
#include "support/fields.h"

struct unit_model {
    uint64_t block; // 0 is no model
    uint64_t bits;  // 0 keeps them all. Fewer than 23 also limit the result
    uint64_t floor; // the alignment exponent is at least minus this; 0 for no limit
    bool nearest;   // the result is rounded to nearest even, and not truncated
    bool flush_inputs, flush_results;
    bool high_first; // the elements of each pair come in reverse order
    bool odd;        // the result is rounded to odd, but overflows to infinity
    bool adds_last;  // the products' sum is rounded before the sum so far is added to it
    bool unfused;    // each product is rounded
};

enum { LARGEST_BLOCK = 64, MOST_KEPT_BITS = 40 };
extern const struct field unit_fields[];
