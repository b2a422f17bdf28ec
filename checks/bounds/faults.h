// Fault models for operations that are judged against proven intervals. A model is one or two faults, each a
// weaker contract or something that a family's judge can imitate.
#pragma once
#include "checks/check.h"

struct array_fault {
    const char *name;  // in records
    const char *words; // they follow "a kernel with"
    const char *term;  // a term and its value, under which such a kernel passes; or NULL
    // Where there is no term, the family's judge finds this fault's bit in answered_case.faults, and counts a
    // result as failing only if a kernel with the fault could not have given it.
    bool (*applies)(const struct check *check); // if NULL, it applies wherever its term does
    bool loosens;                               // its term only widens the intervals
    const char *excused_by; // for one with no term: a term that allows all that it does, and more
};

// A model holds the number of each fault in a byte of its own. Numbers start at 1, and go through the
// family's faults and then the weaker contracts that all share. NULL past the last.
const struct array_fault *array_fault_numbered(const struct check *check, uint32_t number);
enum { FAULT_NUMBER_BITS = 8 };

static inline uint32_t first_fault(uint32_t model) {
    return model & ((1 << FAULT_NUMBER_BITS) - 1);
}

// The models that have a meaning for a check, as uint32_t, with the likeliest and tightest first.
GArray *array_models(const struct check *check);

// The check under a model's terms, and a bit for each of its family's faults in the model.
struct check array_model_check(const struct check *check, uint32_t model, uint32_t *faults);

GStrv array_model_names(const struct check *check, uint32_t model);

// Adds a fault by its name. False if there is none, or no room for it.
bool array_model_add(const struct check *check, const char *name, uint32_t *model);

// "a kernel with a dropped tail". The caller frees it.
char *array_model_text(const struct check *check, uint32_t model);

// "accumulator bf16; flush_inputs", or NULL if no contract allows the model. The caller frees it.
char *array_model_terms(const struct check *check, uint32_t model);
