// An operand, a result or its flags, as a file gave it.
#pragma once
#include <stdint.h>

enum value_kind {
    VALUE_READ,
    VALUE_UNKNOWN, // it has x or z digits
    VALUE_MALFORMED,
    VALUE_TOO_WIDE,
    VALUE_INEXACT,      // a number that the format lacks
    VALUE_NAN_IS_VAGUE, // the check is about a NaN's bits, and the word nan has none
};

struct value {
    enum value_kind kind;
    uint64_t bits;
};
