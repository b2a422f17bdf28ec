// The enclosures of a step that depends on one narrow operand, for each of that operand's codes.
#pragma once
#include "checks/interval/instruction.h"

enum { MOST_TABLED_BITS = 16 };

struct interval_table {
    uint32_t step, variable;
    struct strip_ends ends; // one array, if every entry is exact
};

// The operand's own values.
struct interval_table table_of_operand(uint32_t variable, struct encoding e);

// The kernels give most entries, and the reference, if Arb is there, those that they leave in doubt.
struct interval_table table_of_step(const struct formula *formula, uint32_t step, bool rounds_down,
                                    const struct interval_table *operand, struct encoding e);

void interval_table_clear(struct interval_table *table);
