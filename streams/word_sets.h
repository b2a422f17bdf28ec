// Gathers the lines of a text file by their input, to judge a stochastic rounder's bias. An input is judged
// on the line that brings its last word or, where the generator is hidden, each time that its lines have
// doubled.
#pragma once
#include "streams/cases.h"
#include "sweep/stochastic/biases.h"

struct word_sets *word_sets_new(const struct check *check);
void word_sets_free(struct word_sets *sets);

// `before` counts the cases of earlier batches.
void word_sets_add(struct word_sets *sets, const struct cases *cases, uint64_t before, struct biases *biases);
