// A family is the operations that share their cases, their judge and their causes.
#pragma once
#include "checks/array/judge.h"
#include <stdio.h>

#define ROUNDING_CAUSES                                                                                      \
    [CAUSE_INPUT_FLUSHED] = "subnormal_input_flushed", [CAUSE_NAN_LOST] = "nan_lost",                        \
    [CAUSE_NAN_INVENTED] = "nan_invented", [CAUSE_NAN_PAYLOAD] = "nan_payload",                              \
    [CAUSE_NAN_COMPARE] = "nan_compare", [CAUSE_ZERO_SIGN] = "sign_of_zero",                                 \
    [CAUSE_RESULT_FLUSHED] = "subnormal_result_flushed", [CAUSE_OVERFLOW] = "overflow",                      \
    [CAUSE_NEIGHBOUR] = "wrong_neighbour", [CAUSE_GROSS] = "gross_error"

struct family {
    const char *name;
    const char *counts;              // what its results are called: "inputs" or "rows"
    const char *causes[CAUSE_COUNT]; // in order of precedence; NULL past the last
    bool has_proven_bound;           // an error is told as a share of that bound, and not in ulps
    bool (*validate)(const struct check *check, GError **error);
    struct space (*space)(const struct check *check, enum depth depth,
                          uint64_t seed); // NULL for the usual one

    // The rest is NULL for element-wise operations. Their inputs are a space (check_space), and a screen or
    // checks/judge.h judges each result, which is already as small as a failure can be.
    const struct case_maker *cases;
    // Adds what the cases need to know of the family's own terms. NULL where they need none.
    void (*describe)(const struct check *check, struct array_domain *domain);
    // Counts each of the case's results. It fails only if conform itself is found to be wrong.
    bool (*judge)(const struct answered_case *answered, struct array_tally *tally, GError **error);
    // Whether a witness's `want` is the only result that the check allows.
    bool (*has_one_answer)(const struct check *check, int cause);
    // The first step in shrinking. After it, each of the case's sizes is lowered in turn.
    struct isolated (*isolate)(const struct array_domain *domain, struct array_case array_case,
                               struct finding finding);
    // Optional: gives arguments other formats, or drops those that the check's terms leave out.
    void (*sign)(const struct check *check, struct signature *signature);
    // Optional: says what is allowed at one place of `out`, and why.
    void (*explain)(FILE *out, const struct answered_case *answered, uint64_t place);

    bool takes_block_formats;
    // Set where its fault models have traits of their own. The names end with NULL, and the caller frees the
    // text.
    const char *const *trait_names;
    char *(*model_text)(const struct check *check, uint32_t model);
    // Set instead where its models are those of checks/bounds/faults.h. It ends with a null name.
    const struct array_fault *faults;
};

extern const struct family quantize_family, dequantize_family, comparison_family, elementwise_family,
    fill_family, sum_family, order_family, row_family, matmul_family, attention_family, conv2d_family,
    stochastic_family;
extern const struct family *const families[]; // ends with NULL

const struct family *operation_family(const struct operation *op);

static inline const struct family *check_family(const struct check *check) {
    return check->against                                        ? &comparison_family
           : check_is_stochastic(check) && !check->op->prototype ? &stochastic_family
                                                                 : operation_family(check->op);
}

// Whether its inputs are a list of array cases. Otherwise they are the operands of a space.
static inline bool check_has_cases(const struct check *check) {
    return check_family(check)->cases;
}

// Refuses combinations that have no meaning, or that conform cannot judge.
bool check_validate(const struct check *check, GError **error);

const char *check_cause_name(const struct check *check, enum cause cause);

struct array_domain array_domain_of(const struct check *check, uint64_t seed);
