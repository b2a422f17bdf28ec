// The table of operations. Each is defined by the MPFR function in its row.
#pragma once
#include "checks/screen/rules.h"
#include <mpfr.h>

enum operation_kind {
    OPERATION_ARITHMETIC,
    OPERATION_EXTREME, // min and max
    OPERATION_COMPARE,
    OPERATION_CONVERT,
    OPERATION_BITCAST,
};

struct operation {
    const char *name;
    enum operation_kind kind;
    enum screen screen; // for convert, the source format decides
    uint16_t true_for;  // a compare's relations
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    int (*ternary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
};

extern const struct operation operations[]; // ends with a null name

// In any letter case; NULL when there is none.
const struct operation *operation_find(const char *name);

static inline uint32_t operation_arity(const struct operation *op) {
    return op->ternary ? 3 : op->binary || op->kind == OPERATION_COMPARE ? 2 : 1;
}

static inline bool operation_has_source(const struct operation *op) {
    return op->kind == OPERATION_CONVERT || op->kind == OPERATION_BITCAST;
}
