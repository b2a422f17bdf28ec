// What the families of quantize and dequantize have in common.
#pragma once
#include "checks/family.h"

// NULL unless the operation is one of those two.
static inline const struct block_format *check_block(const struct check *check) {
    return check->op->kind == OPERATION_QUANTIZE     ? check->format->block
           : check->op->kind == OPERATION_DEQUANTIZE ? operand_format(check, 0)->block
                                                     : NULL;
}

// The verdict on one result.
struct ruling {
    int cause; // 0 if it is exact
    bool within;
    uint64_t want;
    double error;
};

// A fault model is a set of these. It begins with the scale rules, and a quantiser's has one of them.
enum block_trait {
    BLOCK_TIES = SCALE_RULES - TIE_EVEN,                       // plus an enum tie_rule
    BLOCK_PACKED = BLOCK_TIES + TIE_RULES - PACKING_LOW_FIRST, // plus an enum packing
    BLOCK_TRUNCATING = BLOCK_PACKED + PACKINGS,
    BLOCK_LOSING_NAN,
    BLOCK_LOSING_ZERO_SIGN,
    BLOCK_FLUSHING_INPUTS,
    BLOCK_FLUSHING_RESULTS,
    BLOCK_NOT_SATURATING,
    BLOCK_SIGNED_MAXIMUM,
    BLOCK_SKIPPING_LAST,
    BLOCK_SCALE_OF_CALL,
    BLOCK_SCALE_OF_FIRST,
    BLOCK_TRAITS,

    WRONG_MAXIMA = 1 << BLOCK_SIGNED_MAXIMUM | 1 << BLOCK_SKIPPING_LAST | 1 << BLOCK_SCALE_OF_CALL |
                   1 << BLOCK_SCALE_OF_FIRST,
};

extern const char *const block_trait_names[BLOCK_TRAITS + 1];

// Whether adding the trait, which is no scale rule, to the model has a meaning and changes something.
bool block_trait_applies(const struct check *check, uint32_t model, enum block_trait trait);

// The check that a subject with just these faults would pass.
struct check block_model_check(const struct check *check, uint32_t model);
char *block_model_text(const struct check *check, uint32_t model);

// Members of both families.
bool block_validate(const struct check *check, GError **error);
void block_sign(const struct check *check, struct signature *signature);
struct isolated isolate_block(const struct array_domain *domain, struct array_case array_case,
                              struct finding finding);
void block_describe(const struct check *check, struct array_domain *domain);

// Counts a result that is not exact, and puts it on the map if it fails.
void count_in_block(struct array_tally *tally, const struct block_format *block, struct ruling ruling,
                    struct finding finding, uint32_t scale, uint32_t code);

// The block that a place in one of the results belongs to.
uint64_t block_of_place(const struct array_domain *domain, uint64_t place, bool of_scales);
