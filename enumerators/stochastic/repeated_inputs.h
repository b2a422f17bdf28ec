#pragma once
#include "enumerators/stochastic/words.h"

// The inputs that meet every word, where not all can. The domain has no word among its operands.
struct operands repeated_input(const struct domain *values, struct random_words words, uint64_t number);
