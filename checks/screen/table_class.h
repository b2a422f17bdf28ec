#pragma once
#include "formats/encoding.h"

// The place of a binary32 pattern in a table of checks/screen/table.h.
PORTABLE uint32_t table_class(uint32_t input, uint32_t shift) {
    return input >> shift << 1 | (input << (32 - shift) != 0);
}

// With less, a table would be too large, and a block of inputs would span several classes.
enum { LEAST_TABLE_SHIFT = 12 };

// The lowest bit of a binary32 pattern that a midpoint of the format can set. It is lower where the format's
// least numbers are among binary32's subnormals.
PORTABLE int32_t table_shift(struct encoding to) {
    int32_t lowest = (to.specials != SPECIALS_SCALE) - exponent_bias(to);
    return smaller(smaller(22, lowest + 148) - ((int32_t)to.fraction_bits - to.padding), 20);
}
