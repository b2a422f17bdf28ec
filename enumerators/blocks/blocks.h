// What the cases of quantize and dequantize have in common. A case is a run of blocks from one of the
// patterns: `offset` is the first block's number and `key` seeds what is random, so any block can be made by
// itself.
// A case that names no pattern is `mixed`.
#pragma once
#include "enumerators/array_case.h"
#include "formats/block_scale.h"

// What must become of a block that holds a NaN: its scale is NaN, or else that element is, or anything.
enum nan_blocks { NAN_BLOCKS_SCALE, NAN_BLOCKS_ELEMENT, NAN_BLOCKS_ANY };

// All zero is the default.
struct block_terms {
    uint32_t scale_rule, tie_rule, packing, nan_blocks;
    double least_amax;
    double tensor_scale; // the only one that the subject takes
    uint32_t faults;     // not a term: the traits of a fault model that no term expresses
};

// Which part of a space that is too large to walk a list of cases holds whole.
enum factoring {
    FACTORING_NONE,
    FACTORING_BY_SCALE,
    FACTORING_BY_MAXIMUM,
    FACTORING_THRESHOLDS,
    FACTORING_CODES,
    FACTORINGS
};

enum { TENSOR_SCALES = 9 }; // that a format with one is tried under

extern const struct case_maker quantize_cases, dequantize_cases;

// The codes' argument has the block format, and the encoding of a byte.
static inline const struct block_format *domain_block(const struct array_domain *d) {
    return (d->maker == &quantize_cases ? d->signature.results : d->signature.operands)->format->block;
}

static inline const struct block_terms *domain_block_terms(const struct array_domain *d) {
    return d->terms;
}

static inline struct scaling case_scaling(const struct array_domain *d, const struct array_case *t) {
    return (struct scaling){domain_block(d), t->tensor_scale > 0 ? t->tensor_scale : 1,
                            domain_block_terms(d)->least_amax};
}

// Within these, an element times both scales is a normal binary32 number, and so is its reciprocal.
static inline bool is_tensor_scale(double scale) {
    return scale >= 0x1p-100 && scale <= 0x1p100;
}

// The pattern `given` has one block, whose bits are in the case: a quantiser's inputs, or a scale and then
// codes. Those that are left out are zero. Returns how many there are.
uint32_t given_values(const struct array_case *array_case, uint32_t values[LONGEST_BLOCK + 1]);
uint32_t given_values_of(const uint32_t *values, uint32_t count); // as a case holds them
