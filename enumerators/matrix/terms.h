// The terms of matrix products, attention and convolutions. All zero is the default.
#pragma once
#include "enumerators/array_case.h"

enum transposed { TRANSPOSED_NONE, TRANSPOSED_X, TRANSPOSED_Y, TRANSPOSED_BOTH };
enum mask_kind { MASK_NONE, MASK_BOOLEAN, MASK_ADDITIVE };

// A case's sizes, in the order of size_members.
enum { CASE_SIZES = 17 };

// Each is one more than the size that it fixes, so that a padding of 0 can be fixed too.
struct fixed_sizes {
    uint64_t plus_one[CASE_SIZES];
};
extern const struct field_type fixed_sizes_field;

struct matrix_terms {
    uint32_t transposed;
    bool batched, beta, bias;
    const struct format *bias_format;
    uint64_t split_k; // so many partial sums may each be narrowed

    uint32_t mask;
    bool head_masks, causal, bottom_right, grouped, any_value_dim, self_attention;
    const struct format *scores_via;

    bool finite_only; // nothing is promised for an input that holds an infinity or NaN
    uint64_t multiple_of;
    struct fixed_sizes fixed_sizes;
};

static inline const struct matrix_terms *matrix_terms_of(const struct array_domain *domain) {
    return domain->terms;
}
