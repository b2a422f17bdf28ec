// The verdicts on whole inputs, which join an outcome once its single results have been judged.
#pragma once
#include "checks/stochastic/bias.h"
#include "record/outcome.h"

struct counted_input {
    struct operands x; // with no word
    struct leaning leaning;
    uint64_t index, line;   // of one of its results
    uint32_t lane;          // of a packed call, or the pass
    uint64_t judged_before; // of its results, if this is not its first verdict
};

struct biases *biases_new(const struct check *check, uint64_t seed);

// In the order of their indices. Returns whether the input is biased.
bool biases_judge(struct biases *biases, struct counted_input input);

// Counts a biased input once, in the place of one of its exact results. Frees the biases.
void biases_add_to(struct biases *biases, struct outcome *outcome, GArray **failures);
void biases_free(struct biases *biases);
