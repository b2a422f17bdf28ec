// Right matrix kernels stay inside their intervals, and mutants do not. The kernels are called in this
// process, so that a mutant can stop at its first failure.
#include "tests/cases.h"
#include "tests/matrix_mutants.h"
#include "tests/mutants/quota.h"

static const char *const storage_names[] = {"bf16", "f16", "f32"};

static int call_kernel(void *mutant, struct conform_batch *batch) {
    call_matrix_kernel(*(struct matrix_mutant *)mutant,
                       (const void *[]){batch->a, batch->b, batch->c, batch->d}, batch->m, batch->n, batch->k,
                       batch->scalar_values, batch->out);
    return 0;
}

// Tries one in `stride` of the quick cases.
static char *failure_of(struct matrix_mutant mutant, const char *terms, uint64_t stride, uint64_t seed) {
    g_autofree char *all_terms = g_strjoin("; ", setup_terms[mutant.setup], terms, NULL);
    return first_failure((struct case_trial){
        check_with_terms(setup_ops[mutant.setup], storage_names[mutant.kernel.format], all_terms),
        call_kernel, &mutant, DEPTH_QUICK, seed, seed % stride, stride});
}

static void expect_to_pass(struct matrix_mutant mutant, const char *terms, uint64_t seed) {
    g_autofree char *failure = failure_of(mutant, terms, is_long_run() ? 1 : 29, seed);
    cr_expect_null(failure, "%s in %s, order %d, under '%s; %s' fails with --seed %ju --case '%s'",
                   setup_ops[mutant.setup], storage_names[mutant.kernel.format], mutant.kernel.order,
                   setup_terms[mutant.setup], terms, (uintmax_t)seed, failure);
}

Test(matrix_bounds, right_kernels_pass_in_every_order) {
    for (enum matrix_setup setup = 0; setup < SETUPS; setup++)
        for (enum sum_order order = FORWARD; order <= (setup == CAUSAL || setup == MASKED ? ONLINE : BLOCKED);
             order++) {
            expect_to_pass((struct matrix_mutant){setup, {IN_F32, order}},
                           order == PAIRWISE ? "depth log2(n)" : "", 5 * setup + order);
            expect_to_pass((struct matrix_mutant){setup, {(setup + order) % 2 ? IN_F16 : IN_BF16, order}}, "",
                           order);
        }
}

Test(matrix_bounds, a_kernel_that_narrows_passes_under_the_term_for_it) {
    static const struct {
        struct matrix_mutant mutant;
        const char *terms;
    } kernels[] = {
        {{MATMUL, {IN_BF16, FORWARD, NARROW_SUM, IN_BF16}}, "accumulator bf16"},
        {{MATMUL, {IN_F16, FORWARD, NARROW_SUM, IN_F16}}, "accumulator f16"},
        {{MATMUL, {IN_F16, FORWARD, NARROW_PARTS, IN_F16}}, "stages_via f16; split_k 16; longest 512"},
        {{MATMUL, {IN_F32, FORWARD, NARROW_OPERANDS, IN_TF32}}, "operands_via tf32"},
        {{MATMUL, {IN_F32, FORWARD, NARROW_OPERANDS, IN_F16}}, "operands_via f16"},
        {{MATMUL, {IN_F16, FORWARD, FLUSHES_INPUTS}}, "flush_inputs"},
        {{CONV2D, {IN_BF16, FORWARD, CHOPS_RESULT}}, "round rz"},
        {{CONV2D, {IN_F32, FORWARD, NARROW_OPERANDS, IN_BF16}}, "operands_via bf16"},
        {{CONV2D, {IN_F32, FORWARD, SKIPS_ZEROS}}, "finite_only"},
        {{CAUSAL, {IN_BF16, FORWARD, NARROW_WEIGHTS, IN_BF16}}, "stages_via bf16"},
        {{MASKED, {IN_F32, FORWARD, NARROW_WEIGHTS, IN_F16}}, "stages_via f16"},
        {{MASKED, {IN_BF16, FORWARD, NARROW_SCORES, IN_BF16}}, "scores_via bf16"},
        {{MASKED, {IN_F16, FORWARD, NARROW_SUM, IN_F16}}, "accumulator f16"},
        {{MASKED, {IN_F32, FORWARD, ROUGH_EXP, 8192}}, "function_ulp 1100"},
        {{CAUSAL, {IN_F32, FORWARD, NARROW_OPERANDS, IN_TF32}}, "operands_via tf32"}};
    for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++)
        expect_to_pass(kernels[i].mutant, kernels[i].terms, i);
}

// After the numbered mutants come others of the same rows, at other places and in other formats.
static struct matrix_mutant drawn_mutant(GRand *random) {
    const struct mutant_row *row = &mutant_rows[below(random, G_N_ELEMENTS(mutant_rows))];
    unsigned turn = below(random, 12 * row->count);
    return mutant_of_row(row, turn % row->count, turn / row->count, g_rand_int(random));
}

Test(matrix_bounds, every_mutant_is_caught_by_a_quick_run) {
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    g_autoptr(GHashTable) met = mutant_set_new();
    for (unsigned number = 0; g_hash_table_size(met) < quota_of(MATRIX_MUTANTS, 11);
         number += is_long_run() ? 1 : 29) {
        struct matrix_mutant mutant;
        if (!matrix_mutant_numbered(number, &mutant))
            mutant = drawn_mutant(random);
        g_autofree char *name = g_strdup_printf(
            "fault %d at %zu of %s in %s, under '%s'", mutant.kernel.fault, mutant.kernel.at,
            setup_ops[mutant.setup], storage_names[mutant.kernel.format], setup_terms[mutant.setup]);
        if (!is_new_mutant(met, name))
            continue;
        g_autofree char *failure = failure_of(mutant, "", 1, 0);
        cr_expect(failure, "mutant %u passes: %s", number, name);
    }
}
