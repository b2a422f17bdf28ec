// What a block operation's judge gathers beside its counts. Its parts add up in any order, so that the scale
// rule of a subject is chosen from all of its blocks, however they were shared out.
#pragma once
#include "enumerators/blocks/blocks.h"

// The map has a row for each run of scales, a column for each run of codes, and then one for the scale
// itself.
enum { SCALE_CELLS = 64, CODE_CELLS = 32 };

// The earliest scale that a rule does not allow.
struct scale_miss {
    struct array_case array_case;
    uint64_t step, place, got, want;
};

struct rule_evidence {
    uint64_t missed, near; // the second are allowed, but are not the rule's own answer
    uint64_t missed_by_cell[SCALE_CELLS];
    struct scale_miss first;
};

struct scale_evidence {
    uint32_t rules;    // a bit for each that the scales were held against; 0 if there were none
    uint32_t required; // the contract's enum scale_rule
    uint64_t blocks;
    struct rule_evidence of[SCALE_RULES];
};

struct block_evidence {
    struct scale_evidence scales;
    bool has_failures; // in the map
    uint64_t map[SCALE_CELLS][CODE_CELLS];
};

void scale_evidence_add(struct scale_evidence *total, const struct scale_evidence *part);

// A part that is of one case is given with that case's step, and others with NULL.
void block_evidence_add(struct block_evidence *total, const struct block_evidence *part,
                        const uint64_t *step);

// The rule with the fewest misses, and the one that the verdict goes by.
enum scale_rule best_rule(const struct scale_evidence *evidence);
static inline enum scale_rule deciding_rule(const struct scale_evidence *evidence) {
    return evidence->required ? evidence->required : best_rule(evidence);
}

// Rows rise with the scale's magnitude, and columns with the element's value.
uint32_t scale_cell(const struct block_format *block, uint32_t scale);
uint32_t code_cell(const struct block_format *block, uint32_t code);
uint32_t code_cells(const struct block_format *block);
