// Samples for operands in any formats. The kinds in input_kinds.h are faster, but each is for one format.
#pragma once
#include "enumerators/input_kinds.h"

static inline bool kind_is_drawn(enum input_kind kind) {
    return kind >= INPUTS_DRAWN_SPECIALS;
}

// They may lie outside a limited domain.
struct operands drawn_operands(const struct domain *domain, enum input_kind kind, uint64_t i);

// Random bits that end in a run, as a tie or its neighbour does. Half have an exponent at an end of the
// range, or that of 1.
uint64_t edge_code(struct encoding e, uint64_t bits, uint64_t choices);
