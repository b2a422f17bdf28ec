// The order that a contract gives to a row's elements.
#pragma once
#include "checks/check.h"
#include "enumerators/elements.h"

struct ranking {
    struct encoding part;
    uint32_t parts;
    uint64_t nan_key, flip; // a NaN's key, unless it goes by its bits; all ones where the order descends
    bool nans_by_bits, zeros_equal, last_tie_first;
};

bool order_descends(const struct check *check);
struct ranking ranking_of(const struct check *check);

// Parts that come earlier have smaller keys, and those that tie have equal ones.
static inline uint64_t rank_key(const struct ranking *r, uint64_t bits) {
    uint64_t sign = sign_bit(r->part), size = bits & ~sign;
    if (r->part.kind != KIND_FLOAT)
        return (r->part.kind == KIND_SIGNED ? bits ^ sign : bits) ^ r->flip;
    uint64_t negative = bits >> (r->part.width - 1) & (size || !r->zeros_equal);
    uint64_t key = (size | sign) ^ (all_bits(r->part) & -negative);
    return size > infinity_code(r->part) && !r->nans_by_bits ? r->nan_key : key ^ r->flip;
}

static inline uint64_t part_in(const struct ranking *r, const void *array, uint64_t i, uint32_t part) {
    return load_bits(array, element_bytes(r->part), i * r->parts + part);
}

// Negative, zero or positive as a[i] comes before b[j], ties with it, or comes after.
static inline int rank_compare(const struct ranking *r, const void *a, uint64_t i, const void *b,
                               uint64_t j) {
    for (uint32_t part = 0; part < r->parts; part++) {
        uint64_t p = rank_key(r, part_in(r, a, i, part)), q = rank_key(r, part_in(r, b, j, part));
        if (p != q)
            return p < q ? -1 : 1;
    }
    return 0;
}

// The indices of the first k of n elements, in linear time. The caller frees them.
uint32_t *ranked_indices(const struct ranking *r, const void *x, uint64_t n, uint64_t k);
