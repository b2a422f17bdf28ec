// The function from bits to bits that goes around a subject's code.
#pragma once
#include "kernels/rows.h"
#include "kernels/suite.h"
#include "kernels/variables.h"

// Defines conform_code_K(struct conform_call). For an optional subject, the type conform_found_K says whether
// the headers have what the code names.
void append_wrapper(GString *text, const struct subject *subject, int k);

// Of one call, as arrays hold them.
uint32_t wrapper_operand_bits(const struct check *check, uint32_t i);
uint32_t wrapper_result_bits(const struct check *check);

// Makes compilers' messages about the following text point at a user's file.
void append_line_mark(GString *text, const char *file, int line);

// Stops the compiler unless a variable, or with "*" as the prefix its element, is so wide.
void append_size_check(GString *text, const char *prefix, const char *variable, uint32_t bits);

// The subject's code, as a block.
void append_statements(GString *text, const struct subject *s);

// In array_wrapper.c.
void append_array_wrapper(GString *text, const struct subject *s, int k);

// In whole_wrapper.c: the code and its entry point.
void append_whole_wrapper(GString *text, const struct subject *s, int k, bool gpu);
