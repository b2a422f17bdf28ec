// The enclosures of a step that depends on one narrow operand, for each of that operand's codes.
#pragma once
#include "checks/interval/ends.h"
#include "checks/interval/instruction.h"
#include "enumerators/block.h"

// A narrower format's table is as long, and repeats itself, so that no bits in a lane can miss it.
enum { MOST_TABLED_BITS = 16, TABLE_ENTRIES = 1 << MOST_TABLED_BITS };

// One enclosure for all the entries of a counted block.
struct hull {
    struct ends ends;
    bool even; // they are all even integers
};

struct interval_table {
    uint32_t step, variable;
    struct strip_ends ends; // one array, if every entry is exact
    struct hull hulls[TABLE_ENTRIES / BLOCK];
};

// The operand's own values.
struct interval_table table_of_operand(uint32_t variable, struct encoding e);

// The kernels give most entries, and the reference, if Arb is there, those that they leave in doubt.
struct interval_table table_of_step(const struct formula *formula, uint32_t step, bool rounds_down,
                                    const struct interval_table *operand, struct encoding e);

void interval_table_clear(struct interval_table *table);
