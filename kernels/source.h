// The source text that a device compiles.
#pragma once
#include "kernels/suite.h"

// Subject k of a unit is entered at conform_subject_k. Where its `needs` is false, conform_absent_k is
// defined instead, so that a symbol which is simply missing is an error and not a skip.
#define SUBJECT_SYMBOL "conform_subject_%d"
#define ABSENT_SYMBOL "conform_absent_%d"

// On a CPU the entry point fills a block.
typedef void block_subject(const void *a, const void *b, const void *c, void *results);

char *source_for_subjects(const char *preamble, const struct subject *const *subjects, int count, bool gpu);

// The GPU kernels that are conform's own: conform_screen and conform_operands.
char *source_for_screen(struct rules rules);
char *source_for_operands(void);
extern const char *const own_kernel_flags[];

// Makes compilers' messages about the following text point at a user's file.
void append_line_mark(GString *text, const char *file, int line);
