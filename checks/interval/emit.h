// A list of instructions that is being written. A value is the place of the instruction that makes it.
#pragma once
#include "checks/interval/ends.h"
#include "checks/interval/instruction.h"

// How a formula's zeros are signed, where that is not as usual.
enum {
    SUMS_ROUND_DOWN = 1, // an exact sum of zero is -0
    ZEROS_REVERSED = 2,  // min and max take +0 to be below -0
};

struct emitter {
    const struct formula *formula;
    uint32_t signing;
    GArray *instructions;
};

// An instruction that is there already is not added again.
int emit(struct emitter *e, struct instruction instruction);
int emit_constant(struct emitter *e, struct ends ends);
int emit_number(struct emitter *e, double x);

// These sign their zeros as usual.
int emit_unary(struct emitter *e, uint32_t kind, int x);
int emit_binary(struct emitter *e, uint32_t kind, int x, int y);
int emit_ternary(struct emitter *e, uint32_t kind, int x, int y, int z);

// A sum or difference of the formula's own.
int emit_sum(struct emitter *e, uint32_t kind, int x, int y);
int emit_log_of_size(struct emitter *e, int x);

// One step, but for a variable, from the values of the steps before it.
int emit_step(struct emitter *e, const struct formula_step *step, const int *values);

// The exponent of a power that emit_step writes as a product, and otherwise 0.
int small_exponent(const struct formula *formula, const struct formula_step *step);
