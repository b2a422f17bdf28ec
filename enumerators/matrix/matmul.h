// How a case of matmul lies in memory.
#pragma once
#include "enumerators/matrix/shapes.h"

#define MATMUL_SIZES " batch "

// Side 0 is x, whose lines are its rows. Side 1 is y, whose lines are its columns.
struct matmul_side {
    uint64_t lines;  // in each product of the batch
    bool runs_along; // a line's elements are next to each other
    const struct block_format *block;
    uint32_t packing;
    int scales; // that operand's number, or -1
};

struct matmul_side matmul_side_of(const struct array_domain *domain, const struct array_case *array_case,
                                  uint32_t side);

// In elements, or in bytes of packed codes.
uint64_t matmul_line_start(const struct matmul_side *side, uint64_t k, uint64_t product, uint64_t line);

// What `out` holds before the call. With a beta of 0 that is NaN, which must not be read.
void matmul_old_values(const struct array_domain *domain, const struct array_case *array_case, void *out);

static inline double matmul_scale(const struct array_case *array_case) {
    return array_case->scale != 0 ? array_case->scale : 1;
}

static inline double matmul_beta(const struct array_domain *domain, const struct array_case *array_case) {
    return domain->adds ? 1 : array_case->beta;
}
