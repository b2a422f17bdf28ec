// The table of operations. Each is defined by the MPFR function in its row.
#pragma once
#include "operations/relation.h"
#include "operations/row.h"
#include "operations/signature.h"
#include <stdbool.h>
#include <stdint.h>
// After stdint.h, so that MPFR declares its intmax_t functions.
#include <mpfr.h>

enum operation_kind {
    OPERATION_ARITHMETIC,
    OPERATION_FUNCTION, // its true result may need unboundedly many bits
    OPERATION_COMPLEX,  // two nested fmas across the lanes of a packed call
    OPERATION_EXTREME,  // min and max
    OPERATION_COMPARE,
    OPERATION_CLASSIFY,      // true or false of one operand
    OPERATION_INFINITY_SIGN, // -1, 0 or 1
    OPERATION_CONVERT,
    OPERATION_BITCAST,
    // These take arrays, and their families in checks/array/ define them.
    OPERATION_FILL,
    OPERATION_SUM,
    OPERATION_ORDER,
    OPERATION_QUANTIZE, // these two in checks/blocks/
    OPERATION_DEQUANTIZE,
    OPERATION_ROW,
    OPERATION_MATMUL,
    OPERATION_ATTENTION,
    OPERATION_CONV2D,
};

struct operation {
    const char *name;
    enum operation_kind kind;
    uint32_t arity;                    // a formula's
    const struct prototype *prototype; // NULL where the MPFR function implies it: see operation_prototype
    enum row_function row;
    bool greatest_first; // an order's usual direction
    uint16_t true_for;   // a compare's relations, or a bit for each enum real_class
    bool keeps_nan;      // min and max: any NaN operand gives NaN
    bool may_signal;     // C lets a signalling NaN give NaN where a quiet one gives a number
    bool sign_only;      // it changes the sign bit and no other, even of a NaN
    bool unstated;       // it only says how many operands two implementations of something take
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    int (*ternary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

    // Where a formula defines it, and no MPFR function: operations/formula/defined.h.
    const struct formula *formula;
    const char *text, *params;
};

extern const struct operation operations[]; // ends with a null name

extern const struct operation unstated_operations[3]; // by their number of operands

// In any letter case; NULL when there is none.
const struct operation *operation_find(const char *name);

const struct prototype *operation_prototype(const struct operation *op);
const struct prototype *prototype_of_arity(uint32_t arity); // of a call on single values

// Of an element-wise operation.
static inline uint32_t operation_arity(const struct operation *op) {
    return op->formula ? op->arity : op->ternary ? 3 : op->binary || op->kind == OPERATION_COMPARE ? 2 : 1;
}

static inline bool operation_has_source(const struct operation *op) {
    return op->kind == OPERATION_CONVERT || op->kind == OPERATION_BITCAST;
}

static inline bool operation_is_predicate(const struct operation *op) {
    return op->kind == OPERATION_COMPARE || op->kind == OPERATION_CLASSIFY;
}

// A compare that no pair satisfies. It is in no table: it judges one lane of a call whose other lane is
// false.
extern const struct operation operation_never;
