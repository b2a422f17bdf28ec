// A fault model is a subject's check with some of its terms exchanged for those of a known kind of fault.
#pragma once
#include "checks/check.h"

// The first six are the rounding modes. A model is a set of these, one bit each.
enum trait {
    TRAIT_FLUSHES_INPUTS = ROUNDING_COUNT,
    TRAIT_FLUSHES_RESULTS,
    TRAIT_SATURATES,
    TRAIT_THROUGH_F32,
    TRAIT_THROUGH_F64,
    TRAIT_UNFUSED,
    TRAIT_TWIN, // takes NaN the other way
    TRAIT_SWAPS_LANES,
    // These make it another formula: operations/formula/mistakes.h. The first four are its rewritings.
    TRAIT_FORM,
    TRAIT_SECOND_FORM,
    TRAIT_OTHER_FUNCTION,
    TRAIT_SECOND_OTHER_FUNCTION,
    TRAIT_OVERFLOWS_EARLY,
    TRAIT_CANCELS,
    TRAIT_ROUNDS_EVERY_STEP,
    TRAIT_ROUNDS_EVERY_CALL,
    TRAIT_COUNT
};

extern const char *const trait_names[TRAIT_COUNT + 1];

// A family may have models of its own. For any model, these give the names that a record holds, and take one
// back.
GStrv fault_model_names(const struct check *check, uint32_t model);
bool fault_model_add(const struct check *check, const char *name, uint32_t *model);

// The terms under which a subject that behaves as the model passes, or NULL. The caller frees it.
char *fault_model_terms(const struct check *check, uint32_t model);

// Whether adding the trait to the model has a meaning for this check, and changes something.
bool trait_applies(const struct check *check, uint32_t model, enum trait trait);

// For the result at `index`, by MPFR. One that the contract leaves unspecified matches every model.
uint64_t fault_model_answer(const struct check *check, uint32_t model, const struct space *space,
                            uint64_t index);
bool fault_model_matches(const struct check *check, uint32_t model, const struct space *space, uint64_t index,
                         uint64_t got);

struct check fault_model_check(const struct check *check, uint32_t model);
struct rules fault_model_rules(const struct check *check, uint32_t model);

// Such as "rounding toward zero and flushing subnormal inputs". The caller frees it.
char *fault_model_text(const struct check *check, uint32_t model);
