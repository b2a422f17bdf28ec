// A subject whose types are OpenCL's vectors, such as half4, takes one input in each lane. Its kernel and its
// reproducer both get their text from here.
#pragma once
#include "kernels/variables.h"

// That of the first vector among the types, or 1. A packed call is one value with two lanes, and gives 1.
uint32_t vector_width(const struct check *check, const struct variables *all);

// The type in which an array holds a vector's lanes, such as "ushort".
const char *vector_storage(struct encoding e);

// Declares each operand, a_address and scratch. The operands' lanes lie in the arrays conform_a, conform_b
// and conform_c, from `conform_i` times the width on. `scratch` is an address.
void append_vector_operands(GString *text, const struct variables *all, uint32_t width, const char *scratch);

// What comes before and after the code, to put its lanes at the same place in conform_results.
void append_vector_opening(GString *text, const struct variables *all, uint32_t width);
void append_vector_closing(GString *text, const struct variables *all, uint32_t width);
