// The geometry of a case of attention. It has m queries and n keys, each of k elements.
#pragma once
#include "enumerators/matrix/shapes.h"

#define ATTENTION_SIZES " batch heads kv_heads value_dim "

struct attention {
    uint64_t batch, heads, kv_heads, mask_heads, value_dim;
    double scale;     // a binary32 number
    int64_t diagonal; // under a causal mask, query i sees the keys up to i + diagonal
};

struct attention attention_of(const struct array_domain *domain, const struct array_case *array_case);

extern const enum pattern attention_patterns[]; // ends with PATTERN_none

// In attention_elements.c.
void attention_arrays(const struct array_domain *domain, const struct array_case *array_case,
                      void *const operands[], void *const results[]);
