// The patterns of a quantiser's inputs, and how many blocks each has before it repeats.
#pragma once
#include "enumerators/blocks/blocks.h"

void quantize_make_inputs(const struct array_domain *domain, const struct array_case *array_case,
                          void *const operands[], void *const results[]);

// Of any pattern but `mixed`, which has no end.
uint64_t quantize_pattern_blocks(const struct array_domain *domain, const struct array_case *array_case);

// What the elements of a case of `ties` are placed around.
double ties_divisor(const struct array_domain *domain, const struct array_case *array_case);
