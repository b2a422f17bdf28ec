// How many distinct mutants each family meets under scripts/test --long. Otherwise it meets a slice of them.
#pragma once
#include "tests/program.h"

enum {
    ELEMENTWISE_MUTANTS = 7800,
    FORMULA_MUTANTS = 1200,
    COMPARISON_MUTANTS = 400,
    STOCHASTIC_MUTANTS = 300,
    FILL_MUTANTS = 800,
    SUM_MUTANTS = 1000,
    ORDER_MUTANTS = 1000,
    BLOCK_MUTANTS = 500,
    ROW_MUTANT_QUOTA = 700,
    MATRIX_MUTANTS = 500,
};
_Static_assert(ELEMENTWISE_MUTANTS + FORMULA_MUTANTS + COMPARISON_MUTANTS + STOCHASTIC_MUTANTS +
                       FILL_MUTANTS + SUM_MUTANTS + ORDER_MUTANTS + BLOCK_MUTANTS + ROW_MUTANT_QUOTA +
                       MATRIX_MUTANTS ==
                   14200,
               "docs/verdicts.md gives this number");

static inline unsigned quota_of(unsigned whole, unsigned slice) {
    return is_long_run() ? whole : slice;
}

// The mutants that have been met, by their descriptions.
static inline GHashTable *mutant_set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static inline bool is_new_mutant(GHashTable *met, const char *description) {
    return !g_hash_table_contains(met, description) && g_hash_table_add(met, g_strdup(description));
}

static inline unsigned below(GRand *random, unsigned limit) {
    return (unsigned)g_rand_int_range(random, 0, (gint32)limit);
}
