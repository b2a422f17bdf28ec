// The function from bits to bits that goes around a subject's code.
#pragma once
#include "kernels/suite.h"

// Defines conform_code_K(struct conform_call). For an optional subject, the type conform_found_K says whether
// the headers have what the code names.
void append_wrapper(GString *text, const struct subject *subject, int k);

// Of one call, as arrays hold them.
uint32_t wrapper_operand_bits(const struct check *check);
uint32_t wrapper_result_bits(const struct check *check);

// Makes compilers' messages about the following text point at a user's file.
void append_line_mark(GString *text, const char *file, int line);

void append_size_check(GString *text, const char *variable, uint32_t bits);

// In array_wrapper.c.
void append_array_wrapper(GString *text, const struct subject *s, int k);

// What a subject with a name and no code is called with.
const char *array_arguments(enum array_op op);

// Code that does not mention m is called once for each row.
bool takes_rows(const char *code);

// With no type of its own, a 16-bit float is its bits, and a complex number two parts. The caller frees it.
char *element_type(const char *named, struct encoding e);

// In whole_wrapper.c: the code and its entry point.
void append_whole_array(GString *text, const struct subject *s, int k, bool gpu);
