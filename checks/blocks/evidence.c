#include "checks/blocks/evidence.h"

static void add_scales(struct scale_evidence *total, const struct scale_evidence *part,
                       const uint64_t *step) {
    if (!part->rules)
        return;
    total->rules = part->rules;
    total->required = part->required;
    total->blocks += part->blocks;
    for (enum scale_rule rule = 0; rule < SCALE_RULES; rule++) {
        struct rule_evidence *into = &total->of[rule];
        const struct rule_evidence *from = &part->of[rule];
        uint64_t first = step ? *step : from->first.step;
        if (from->missed && (!into->missed || first < into->first.step)) {
            into->first = from->first;
            into->first.step = first;
        }
        into->missed += from->missed;
        into->near += from->near;
        for (int cell = 0; cell < SCALE_CELLS && from->missed; cell++)
            into->missed_by_cell[cell] += from->missed_by_cell[cell];
    }
}

void scale_evidence_add(struct scale_evidence *total, const struct scale_evidence *part) {
    add_scales(total, part, NULL);
}

void block_evidence_add(struct block_evidence *total, const struct block_evidence *part,
                        const uint64_t *step) {
    add_scales(&total->scales, &part->scales, step);
    total->has_failures |= part->has_failures;
    for (int row = 0; row < SCALE_CELLS && part->has_failures; row++)
        for (int column = 0; column < CODE_CELLS; column++)
            total->map[row][column] += part->map[row][column];
}

enum scale_rule best_rule(const struct scale_evidence *e) {
    enum scale_rule best = SCALE_ANY;
    for (enum scale_rule rule = SCALE_ANY + 1; rule < SCALE_RULES; rule++)
        if (e->rules >> rule & 1 &&
            (!best || e->of[rule].missed < e->of[best].missed ||
             (e->of[rule].missed == e->of[best].missed && e->of[rule].near < e->of[best].near)))
            best = rule;
    return best;
}

uint32_t scale_cell(const struct block_format *b, uint32_t scale) {
    uint64_t sizes = all_bits(b->scale) & ~sign_bit(b->scale);
    return (uint32_t)((scale & sizes) * SCALE_CELLS >> __builtin_ctzll(sizes + 1));
}

uint32_t code_cells(const struct block_format *b) {
    return MIN(1u << b->element.width, CODE_CELLS);
}

uint32_t code_cell(const struct block_format *b, uint32_t code) {
    uint32_t all = (uint32_t)all_bits(b->element), half = all / 2 + 1;
    uint32_t rank = b->element.kind == KIND_UNSIGNED               ? code
                    : b->element.kind == KIND_FLOAT && code & half ? ~code
                                                                   : code ^ half;
    return (rank & all) * code_cells(b) >> b->element.width;
}
