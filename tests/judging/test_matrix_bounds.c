// Right matrix kernels stay inside their intervals, and mutants do not. The kernels are called in this
// process, so that a mutant can stop at its first failure.
#include "checks/family.h"
#include "checks/screen/isa.h"
#include "checks/terms.h"
#include "enumerators/array_cases.h"
#include "record/outcome.h"
#include "sweep/array/arena.h"
#include "tests/matrix_mutants.h"
#include "tests/program.h"

static const char *const storage_names[] = {"bf16", "f16", "f32"};

// Tries one in `stride` of the quick cases. Returns the first that fails, or NULL.
static char *first_failure(struct matrix_mutant mutant, const char *terms, uint64_t stride, uint64_t seed) {
    struct check check = {operation_find(setup_ops[mutant.setup]),
                          format_find(storage_names[mutant.kernel.format])};
    struct instruction_set isa;
    g_autoptr(GError) error = NULL;
    cr_assert(check_set_terms(&check, setup_terms[mutant.setup], NULL) &&
              check_set_terms(&check, terms, NULL) && check_validate(&check, NULL) &&
              choose_instruction_set(&isa, NULL));
    g_auto(ArrayCases) cases =
        cases_plan(array_domain_of(&check, seed), DEPTH_QUICK, usual_fill_range, false);
    struct arena arena = {0};
    char *failure = NULL;
    for (uint64_t i = seed % stride; i < cases.count && !failure; i += stride) {
        struct array_case t = cases_at(&cases, i);
        struct array_tally tally = {0};
        struct finding damage;
        int cause = 0;
        arena_fill(&arena, &check, &t, seed);
        struct answered_case answered = {&check, &cases.domain, &t, arena_arrays(&arena), isa.screens};
        call_matrix_kernel(mutant, answered.arrays.operands, t.m, t.n, t.k, arena.layout.form.scalars,
                           arena.bytes + arena.layout.results[0].start);
        cr_assert(check_family(&check)->judge(&answered, &tally, &error), "%s", error->message);
        if (arena_find_damage(&arena, &check, &cause, &damage) || sum_of_causes(tally.counts))
            failure = fields_print(case_fields, &t);
    }
    arena_clear(&arena);
    return failure;
}

static void expect_to_pass(struct matrix_mutant mutant, const char *terms, uint64_t seed) {
    g_autofree char *failure = first_failure(mutant, terms, is_long_run() ? 1 : 29, seed);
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

Test(matrix_bounds, every_mutant_is_caught_by_a_quick_run) {
    struct matrix_mutant mutant;
    unsigned number = 0;
    for (; matrix_mutant_numbered(number, &mutant); number++) {
        if (!is_long_run() && number % 29)
            continue;
        g_autofree char *failure = first_failure(mutant, "", 1, 0);
        cr_expect(failure, "mutant %u passes: fault %d at %zu of %s in %s", number, mutant.kernel.fault,
                  mutant.kernel.at, setup_ops[mutant.setup], storage_names[mutant.kernel.format]);
    }
    cr_expect_geq(number, 250);
}
