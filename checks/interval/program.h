// Encloses a formula over many inputs at once, in binary64: docs/interval-screen.md. It needs no Arb.
#pragma once
#include "checks/interval/emit.h"

struct interval_program;

// The program's inputs are the formula's variables, FORMULA_MOST_VARIABLES of them, and then the values of
// the `given` steps. `signing` is 0, or has flags from emit.h. It does not keep the formula. NULL if
// CONFORM_ISA names no instruction set of this CPU.
struct interval_program *interval_program_new(const struct formula *formula, uint32_t signing,
                                              const uint32_t *given, uint32_t given_count);
void interval_program_free(struct interval_program *program);
typedef struct interval_program IntervalProgram;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IntervalProgram, interval_program_free)

bool interval_program_reads(const struct interval_program *program, uint32_t input);

// Each thread that runs the program needs one, and frees it with g_aligned_free.
void *interval_scratch_new(const struct interval_program *program);

// `count` is a multiple of INTERVAL_LANES. Inputs that the program does not read need not be filled in.
void interval_run(const struct interval_program *program, void *scratch, const struct strip *inputs,
                  struct strip_ends result, size_t count);
