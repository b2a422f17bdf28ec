// Which operands and results a call has. An operation's row gives their names and extents, as a prototype,
// and a check adds their formats.
#pragma once
#include "formats/format.h"

// An operation on single values has at most MOST_VALUES operands: a, b and c.
enum { MOST_VALUES = 3, MOST_OPERANDS = 5, MOST_RESULTS = 2, MOST_SCALARS = 20 };

// How many elements an argument has.
enum extent {
    EXTENT_VALUE, // not an array: one value, or one in each lane
    EXTENT_N,     // in each of a call's m rows, as are the next two
    EXTENT_K,
    EXTENT_ONE,
    EXTENT_SHARED_N, // n, which all rows share
    EXTENT_OWN,      // its family gives its shape, and a case is then one call
};

struct parameter {
    const char *name; // as a subject's code knows it
    enum extent extent;
    uint32_t skew;      // multiplies a case's misalignment, so that its arrays are off by different amounts
    bool holds_indices; // places in the first operand, and not values
};

// A number that a subject's code sees beside m, n and k.
struct scalar {
    const char *name;
    enum {
        SCALAR_DIMENSION, // a size_t that the arrays' shapes imply, so a binding leaves it out
        SCALAR_COUNT,     // a size_t
        SCALAR_REAL,      // a float
        SCALAR_CONSTANT,  // a float that the check fixes, so a binding leaves it out
    } kind;
    const char *keyword; // if set, a binding passes it by this name; two with the same one make a pair
};

static inline bool scalar_is_float(struct scalar scalar) {
    return scalar.kind == SCALAR_REAL || scalar.kind == SCALAR_CONSTANT;
}

struct prototype {
    uint32_t operand_count, result_count;
    struct parameter operands[MOST_OPERANDS], results[MOST_RESULTS]; // `out` comes first
    const char *arguments; // what a subject that is a function's name is called with, such as "(x, n, out)"
    bool keyed;            // it takes key, offset, low and high
    bool scaled;           // it takes scale
    bool shaped;           // a caller's function gets a whole case at once, with the arrays' shapes
    struct scalar scalars[MOST_SCALARS]; // up to a null name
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
    uint32_t scalar_count;
    struct scalar scalars[MOST_SCALARS];
    const char *arguments; // as in a prototype
    bool reads_out;        // what `out` holds before the call is an input
};

// It does nothing where there is none of that name.
void signature_drop_scalar(struct signature *signature, const char *name);

// -1 if there is none of that name.
int signature_operand(const struct signature *signature, const char *name);
int signature_scalar(const struct signature *signature, const char *name);

// Whether a case cannot be taken apart into rows.
bool prototype_is_whole(const struct prototype *prototype);

// The number of the result `out`, or of the other one, such as `indices`; -1 if there is none.
int prototype_result(const struct prototype *prototype, bool other);

static inline uint64_t extent_length(enum extent extent, uint64_t n, uint64_t k) {
    switch (extent) {
    case EXTENT_N:
    case EXTENT_SHARED_N: return n;
    case EXTENT_K: return k;
    case EXTENT_VALUE:
    case EXTENT_OWN:
    case EXTENT_ONE: break;
    }
    return 1;
}
