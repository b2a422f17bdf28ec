// The elements of a case's rows. Row r of a case is row 0 of the same case with its position r further on.
#pragma once
#include "enumerators/array_case.h"
#include <string.h>

// From the screens' arrays, which give an element at least 16 bits.
static inline void pack_elements(void *to, uint32_t bytes, const void *from, uint64_t count) {
    if (bytes > 1)
        memcpy(to, from, count * bytes);
    for (uint64_t i = 0; bytes == 1 && i < count; i++)
        ((uint8_t *)to)[i] = (uint8_t)((const uint16_t *)from)[i];
}

static inline uint32_t parts_of(struct encoding e) {
    return e.kind == KIND_COMPLEX ? 2 : 1;
}

static inline struct encoding part_of(struct encoding e) {
    return e.kind == KIND_COMPLEX ? (struct encoding){KIND_FLOAT, e.width / 2, e.fraction_bits} : e;
}

// Bytes from a 256-byte boundary. `which` counts from 1, so that a case's arrays are off by different
// amounts.
static inline uint32_t array_skew(uint64_t element_size, uint64_t misalign, uint32_t which) {
    return (uint32_t)(element_size * misalign * which % 256);
}

// What a sum is scaled by, and what its output holds beforehand.
float sum_scale(const struct array_domain *domain, const struct array_case *array_case);
uint64_t sum_old_value(const struct array_domain *domain, const struct array_case *array_case, uint64_t row);

// `y` is NULL for a sum.
void sum_row(const struct array_domain *domain, const struct array_case *array_case, uint64_t row, void *x,
             void *y);
void order_row(const struct array_domain *domain, const struct array_case *array_case, uint64_t row, void *x);

static inline bool sums_products(const struct array_domain *domain) {
    return domain->prototype->operand_count == 2;
}

// One that would come before every finite element of a row.
uint64_t winning_part(const struct array_domain *domain);

// For a pattern that has kinds. Counting from the end keeps a term in a loop's tail while its row is shrunk.
static inline uint64_t place_from_end(uint64_t position, uint64_t kinds, uint64_t n) {
    return n - 1 - position / kinds % n;
}

enum { END_KINDS = 3 };
uint64_t lone_kinds(const struct array_domain *domain);

// The sums' patterns that have kinds, in sum_extremes.c.
uint64_t extreme_kinds(const struct array_domain *domain, enum pattern pattern);
void extreme_row(const struct array_domain *domain, const struct array_case *array_case, uint64_t row,
                 void *x, void *y);
uint64_t extreme_old_value(const struct array_domain *domain, const struct array_case *array_case,
                           uint64_t row);

// PATTERN_probe, in unit_probes.c. These count rows from position 0.
void probe_row(const struct array_domain *domain, const struct array_case *array_case, uint64_t row, void *x,
               void *y);
uint64_t probe_old_value(const struct array_domain *domain, uint64_t row);
