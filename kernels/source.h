// The source text that a device compiles.
#pragma once
#include "kernels/call.h"
#include "kernels/suite.h"

// Subject k of a unit is entered at conform_subject_k. Where its `needs` is false, conform_absent_k is
// defined instead, so that a symbol which is simply missing is an error and not a skip.
#define SUBJECT_SYMBOL "conform_subject_%d"
#define ABSENT_SYMBOL "conform_absent_%d"

// On a CPU, a subject with `runs_if` has a function that evaluates it: int (void).
#define RUNS_SYMBOL "conform_runs_%d"

// A whole-array subject's second entry, an array_subject.
#define LONG_CALL_SYMBOL "conform_long_call_%d"

// With this macro, which is for NVRTC, an fma that rounds to nearest gets a second kernel that screens too.
#define TRIPLES_MACRO "CONFORM_TRIPLES"
#define TRIPLES_SYMBOL "conform_triples_%d"

// An optional subject's unit also has conform_has<k, found>, under this name.
#define FOUND_SYMBOL "_Z11conform_hasILi%dELb%dEEvi"

// On a CPU the entry point fills a block.
typedef void block_subject(const void *a, const void *b, const void *c, void *results,
                           struct conform_view view);

typedef void array_subject(struct conform_arrays call);

char *source_for_subjects(const char *preamble, const struct subject *const *subjects, int count, bool gpu);

// The GPU kernels that are conform's own.
char *source_for_screen(const struct check *check, uint32_t fault_model);
char *source_for_operands(void);
char *source_for_fill_screen(void);
char *source_for_table_screen(void);
