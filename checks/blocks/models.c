// The known faults of quantisers and dequantisers.
#include "checks/blocks/blocks.h"

const char *const block_trait_names[] = {"any",
                                         "floor",
                                         "ceil",
                                         "even",
                                         "rceil",
                                         "tosa",
                                         "nearest",
                                         "clamped",
                                         "clamped_rceil",
                                         "ties_to_even",
                                         "ties_away",
                                         "ties_toward_zero",
                                         "ties_up",
                                         "low_first",
                                         "high_first",
                                         "halves",
                                         "rz",
                                         "loses_nan",
                                         "loses_zero_sign",
                                         "flushes_inputs",
                                         "flushes_results",
                                         "does_not_saturate",
                                         "signed_maximum",
                                         "ignores_last_element",
                                         "one_scale_for_the_call",
                                         "first_scale_for_all",
                                         NULL};

static const char *const phrases[BLOCK_TRAITS] = {
    [BLOCK_TIES + TIE_EVEN] = "rounding ties to even",
    [BLOCK_TIES + TIE_AWAY] = "rounding ties away from zero",
    [BLOCK_TIES + TIE_ZERO] = "rounding ties toward zero",
    [BLOCK_TIES + TIE_UP] = "rounding ties upward",
    [BLOCK_PACKED + PACKING_LOW_FIRST] = "packing low_first",
    [BLOCK_PACKED + PACKING_HIGH_FIRST] = "packing high_first",
    [BLOCK_PACKED + PACKING_HALVES] = "packing in halves",
    [BLOCK_TRUNCATING] = "rounding toward zero",
    [BLOCK_LOSING_NAN] = "having no case for NaN",
    [BLOCK_LOSING_ZERO_SIGN] = "losing the sign of zero",
    [BLOCK_FLUSHING_INPUTS] = "flushing subnormal inputs",
    [BLOCK_FLUSHING_RESULTS] = "flushing subnormal results",
    [BLOCK_NOT_SATURATING] = "not saturating the elements that are too large",
    [BLOCK_SIGNED_MAXIMUM] = "taking the signed maximum for the largest magnitude",
    [BLOCK_SKIPPING_LAST] = "ignoring the last element of a block in its maximum",
    [BLOCK_SCALE_OF_CALL] = "using one scale for all blocks, from the largest magnitude of the call",
    [BLOCK_SCALE_OF_FIRST] = "using one scale for all blocks, that of the first",
};

static bool is_tie_rule(enum block_trait trait) {
    return trait >= BLOCK_TIES + TIE_EVEN && trait < BLOCK_TIES + TIE_RULES;
}

static bool is_packing(enum block_trait trait) {
    return trait >= BLOCK_PACKED + PACKING_LOW_FIRST && trait < BLOCK_PACKED + PACKINGS;
}

bool block_trait_applies(const struct check *check, uint32_t model, enum block_trait trait) {
    struct check c = block_model_check(check, model);
    const struct block_terms *t = &c.array.block, *own = &check->array.block;
    bool quantizes = check->op->kind == OPERATION_QUANTIZE;
    if (is_tie_rule(trait))
        return quantizes && c.contract.round == ROUND_EVEN && t->tie_rule == own->tie_rule &&
               trait != BLOCK_TIES + (t->tie_rule ? t->tie_rule : check_block(check)->ties);
    if (is_packing(trait))
        return t->packing && t->packing == own->packing && trait != BLOCK_PACKED + t->packing;
    switch (trait) {
    case BLOCK_TRUNCATING: return c.contract.round != ROUND_ZERO && t->tie_rule == own->tie_rule;
    case BLOCK_LOSING_NAN: return t->nan_blocks != NAN_BLOCKS_ANY;
    case BLOCK_LOSING_ZERO_SIGN: return !c.contract.any_zero;
    case BLOCK_FLUSHING_INPUTS: return !c.contract.flush_inputs;
    case BLOCK_FLUSHING_RESULTS: return !quantizes && !c.contract.flush_results;
    case BLOCK_NOT_SATURATING: return quantizes && !(model >> trait & 1);
    default: return !(model & WRONG_MAXIMA) && (quantizes || trait == BLOCK_SCALE_OF_FIRST);
    }
}

struct check block_model_check(const struct check *check, uint32_t model) {
    struct check c = *check;
    struct block_terms *t = &c.array.block;
    for (uint32_t trait = 0; trait < BLOCK_TRUNCATING; trait++) {
        if (!(model >> trait & 1))
            continue;
        if (is_packing(trait))
            t->packing = trait - BLOCK_PACKED;
        else if (is_tie_rule(trait))
            t->tie_rule = trait - BLOCK_TIES;
        else
            t->scale_rule = trait;
    }
    c.contract.round = model >> BLOCK_TRUNCATING & 1 ? ROUND_ZERO : c.contract.round;
    c.contract.any_zero |= model >> BLOCK_LOSING_ZERO_SIGN & 1;
    c.contract.flush_inputs |= model >> BLOCK_FLUSHING_INPUTS & 1;
    c.contract.flush_results |= model >> BLOCK_FLUSHING_RESULTS & 1;
    t->nan_blocks = model >> BLOCK_LOSING_NAN & 1 ? NAN_BLOCKS_ANY : t->nan_blocks;
    t->faults = model;
    return c;
}

static char *phrase_of(const struct check *check, enum block_trait trait) {
    const struct block_terms *own = &check->array.block;
    if (trait < (int)SCALE_RULES)
        return own->scale_rule && own->scale_rule != trait
                   ? g_strconcat("following the scale rule ", scale_rule_names[trait], NULL)
                   : NULL;
    bool swaps =
        is_packing(trait) && own->packing != PACKING_HALVES && trait != BLOCK_PACKED + PACKING_HALVES;
    return swaps ? g_strdup_printf("having swapped nibbles (%s)", phrases[trait]) : g_strdup(phrases[trait]);
}

char *block_model_text(const struct check *check, uint32_t model) {
    GString *text = g_string_new(NULL);
    for (enum block_trait trait = 0; trait < BLOCK_TRAITS; trait++) {
        g_autofree char *phrase = model >> trait & 1 ? phrase_of(check, trait) : NULL;
        if (phrase)
            g_string_append_printf(text, "%s%s", text->len ? " and " : "", phrase);
    }
    return g_string_free(text, false);
}
