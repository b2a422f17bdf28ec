// The cases of the row operations. They depend on the formats, but on no term that widens a bound, so a
// weaker contract is judged on the very same inputs.
#pragma once
#include "enumerators/array_case.h"

// Judging a row takes about a hundred bytes for each element.
enum { LONGEST_JUDGED_ROW = 1 << 20 };

// An element that counts for nothing is -inf for the operations that take a maximum, and 0 for the others.
extern const struct case_maker maximum_row_cases, summing_row_cases;

static inline bool takes_maximum(const struct array_domain *domain) {
    return domain->maker == &maximum_row_cases;
}

// The rows of a pattern go through so many kinds.
enum {
    LEVEL_KINDS = 20,
    SPECIAL_KINDS = 5,
    MASK_KINDS = 9,
    OFFSET_KINDS = 16,
    ABSORBING_KINDS = 36,
    SCALE_KINDS = 32
};

// Marks lie so far apart. That many rows put one in every place.
uint64_t mark_stride(const struct array_domain *domain, enum pattern pattern, uint64_t n);

// Writes a row of x and, with the first row, the weights and biases.
void row_elements(const struct array_domain *domain, const struct array_case *array_case, uint64_t row,
                  void *const operands[]);
