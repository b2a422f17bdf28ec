// The patterns of sums of products. Each result sums over a line of the first side and a line of the second:
// a row of x and a column of y, or a filter and the channels of a pixel.
#pragma once
#include "enumerators/matrix/values.h"

extern const enum pattern product_patterns[]; // ends with PATTERN_none

bool has_product_pattern(const struct array_domain *domain, enum pattern pattern);

// Whether its numbers have many bits, so that sums round.
bool is_drawn_pattern(enum pattern pattern);

struct factor_recipe {
    const struct array_case *array_case;
    uint64_t seed;
    struct value_range sides[2], result;
    uint64_t lines[2];
    bool finite_first; // the first side may meet padding, which some kernels multiply and others skip
};

// Writes a line's codes `step` elements apart.
void write_factors(const struct factor_recipe *recipe, uint32_t side, uint64_t line, uint64_t length,
                   void *codes, uint64_t step);

// The scale of a line's block.
uint64_t block_scale_code(const struct factor_recipe *recipe, const struct block_format *block, uint32_t side,
                          uint64_t line, uint64_t number);

// Writes what is added to the sums: a bias, or the old output. Each `stream` has its own numbers.
void write_addends(const struct factor_recipe *recipe, uint64_t stream, struct encoding e, uint64_t count,
                   void *codes);
