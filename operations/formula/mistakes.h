// The formulas that faulty code computes in place of an operation.
#pragma once
#include "operations/formula/formula.h"
#include "operations/operation.h"

// The same function in another form, or another function.
enum rewriting {
    REWRITING_NONE,
    REWRITING_FORM,
    REWRITING_SECOND_FORM,
    REWRITING_OTHER,
    REWRITING_SECOND_OTHER,
    REWRITINGS
};

struct mistake {
    enum rewriting rewriting;
    bool overflows;                   // a step that is beyond f32 becomes infinite
    bool cancels;                     // the terms of sums and differences are rounded to f32
    const struct format *steps_round; // every step is rounded to it; or NULL
    bool by_calls; // a built-in is then one step, and constants are kept; nothing else is mistaken
};

// The text lasts for good. NULL if the operation has no such rewriting.
const char *rewriting_text(const struct operation *op, enum rewriting rewriting);

// NULL if the mistake would change nothing, or make too long a formula.
const struct operation *operation_mistaken(const struct operation *op, const struct format *format,
                                           struct mistake mistake);
