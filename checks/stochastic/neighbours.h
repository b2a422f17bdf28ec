// The two results that stochastic rounding may give.
#pragma once
#include "checks/check.h"

// The directions, each as a mode that has one right answer. Both are to nearest where there is nothing to
// choose.
struct directions {
    enum rounding toward, away; // from zero
    uint64_t whole;             // the size of the true result in codes, rounded down
    uint64_t fraction;          // the rest, times 2^64 and rounded to odd
};

struct neighbours {
    uint64_t toward, away; // after the contract's clamps, which may make them one
    struct directions directions;
};

struct directions directions_of(const struct check *check, struct operands x);
struct neighbours neighbours_of_input(const struct check *check, struct operands x);

static inline uint64_t word_of(const struct check *check, struct operands x) {
    return !check->contract.random.random_bits ? 0 : operation_arity(check->op) == 1 ? x.b : x.c;
}

static inline struct operands without_word(const struct check *check, struct operands x) {
    uint32_t arity = operation_arity(check->op);
    return operands_of(x.a, arity > 1 ? x.b : 0, arity > 2 ? x.c : 0);
}

// The same check in another mode. Its inputs have no word.
struct check check_in_mode(const struct check *check, enum rounding round);

// The result of a rounder that adds the word to the fraction, and rounds away from zero if that carries.
// Where the generator is hidden, `draw` stands in for it.
uint64_t stochastic_answer(const struct check *check, struct operands x, uint32_t draw);
