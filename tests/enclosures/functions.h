// Checks on one binary32 operand, for the tests of the screen that encloses runs of inputs.
#pragma once
#include "checks/check.h"
#include "operations/formula/arb.h"
#include "operations/formula/defined.h"
#include "tests/program.h"

// An operation's name, or else a formula.
static inline struct check function_check(const char *name, const char *result, const char *operand) {
    g_autoptr(GError) error = NULL;
    const struct operation *op = operation_find(name);
    op = op ? op : operation_find_builtin(name);
    op = op ? op : operation_from_formula(name, NULL, &error);
    cr_assert(op && arb_open(&error), "%s: %s", name, error->message);
    return (struct check){op, format_find(result), format_find(operand)};
}

// The first code of a seeded stretch in a binade, where binades 256 and up are negative.
static inline uint32_t stretch_in_binade(uint32_t binade, uint32_t length, uint64_t seed) {
    return binade << 23 | seeded_word(seed, binade) % (1 << 23) / length * length;
}
