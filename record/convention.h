// How a subject is called. That decides where its results come from and how a witness is shown, and never how
// a result is judged.
#pragma once
#include "checks/check.h"

enum convention {
    CONVENTION_PLAIN,       // as its signature says
    CONVENTION_WIDENED,     // a conversion gives its result back as the f32 of the same value
    CONVENTION_WHOLE_ARRAY, // a call takes any number of inputs
    CONVENTION_COUNT
};

enum { MOST_CALLS = 3 };

extern const struct convention_facts {
    const char *key;                    // in suites and records; the plain one has none
    uint32_t calls;                     // kinds of call, in each of which the subject meets every input
    const char *call_names[MOST_CALLS]; // for a witness, where there are several
    bool widens;                        // a call's result has the operand's format
    bool takes_arrays;                  // of operands and results, and their length
    const char *causes[CAUSE_COUNT];    // where one is set, it takes the place of the family's name
} conventions[CONVENTION_COUNT];

// `chosen` says which keys were true.
bool convention_choose(const bool chosen[CONVENTION_COUNT], enum convention *convention, GError **error);
bool convention_validate(enum convention convention, const struct check *check, GError **error);

// How often a subject walks its space.
static inline uint32_t passes_of(const struct check *check, enum convention convention) {
    return check_passes(check) * conventions[convention].calls;
}
