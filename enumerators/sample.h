// A few inputs of a space, for work that cannot afford them all.
#pragma once
#include "enumerators/space.h"

// All of a space of up to `wanted` inputs. Of a larger one, so many and every pair of special values.
uint64_t sample_size(const struct space *space, uint64_t wanted);

// The index of the k-th, in no order. A sample favours zeros, subnormals, infinities, NaNs and ties, and may
// repeat an input.
uint64_t sample_index(const struct space *space, uint64_t wanted, uint64_t k);
