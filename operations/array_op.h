#pragma once

enum array_op {
    ARRAY_NONE,
    ARRAY_FILL,
    ARRAY_IOTA,
    ARRAY_SUM,
    ARRAY_DOT,
    ARRAY_ARGMAX,
    ARRAY_ARGMIN,
    ARRAY_TOPK,
    ARRAY_SORT,
    ARRAY_ARGSORT,
};

enum array_family { FAMILY_OF_FILLS, FAMILY_OF_SUMS, FAMILY_OF_ORDERS };

static inline enum array_family family_of(enum array_op op) {
    return op < ARRAY_SUM ? FAMILY_OF_FILLS : op < ARRAY_ARGMAX ? FAMILY_OF_SUMS : FAMILY_OF_ORDERS;
}
