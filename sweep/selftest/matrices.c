#include "checks/screen/isa.h"
#include "checks/terms.h"
#include "enumerators/array_cases.h"
#include "enumerators/squares32.h"
#include "sweep/array/arena.h"
#include "sweep/selftest/kind.h"

static void add_checks(GArray *checks) {
    static const char *const rows[][3] = {{"matmul", "bf16", "batched; beta; bias"},
                                          {"matmul", "f16", "transposed both; scales; round rz"},
                                          {"matmul", "f32", "adds; operands_via tf32"},
                                          {"matmul", "f32", "from fp8_block128; transposed y"},
                                          {"attention", "bf16", "causal; bottom_right; grouped"},
                                          {"attention", "f16", "mask boolean; round ru"},
                                          {"attention", "f32", "mask additive; scales; any_value_dim"},
                                          {"conv2d", "bf16", "bias"},
                                          {"conv2d", "f32", "from f16; round rd"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct check check = {operation_find(rows[i][0]), format_find(rows[i][1])};
        check_set_terms(&check, rows[i][2], NULL);
        g_array_append_val(checks, check);
    }
}

static uint64_t input_count(const struct selftest *test, const struct check *check) {
    (void)check;
    return test->full ? 4096 : 32;
}

// MPFR works out every result twice, so only --full takes more than the cheapest third of the cases.
static bool run_test(struct selftest *test, const struct check *check, GError **error) {
    struct instruction_set isa;
    g_auto(ArrayCases) cases =
        cases_plan(array_domain_of(check, test->seed), DEPTH_QUICK, usual_fill_range, false);
    struct arena arena = {0};
    bool agreed = choose_instruction_set(&isa, error);
    for (uint64_t i = 0; agreed && i < input_count(test, check); i++) {
        struct array_case t =
            cases_at(&cases, seeded_word(test->seed, i) % (test->full ? cases.count : cases.count / 3));
        struct array_tally tally = {0};
        arena_fill(&arena, check, &t, test->seed);
        struct answered_case answered = {
            check,       &cases.domain,
            &t,          arena_arrays(&arena),
            isa.screens, .trial_results = arena.bytes + arena.layout.results[0].start};
        agreed = check_family(check)->judge(&answered, &tally, error);
        test->right += tally.exact;
        test->wrong += tally.audited - tally.exact;
        test->on_progress(test->context, 1);
    }
    arena_clear(&arena);
    return agreed;
}

static bool takes(const struct check *check) {
    enum operation_kind kind = check->op->kind;
    return kind == OPERATION_MATMUL || kind == OPERATION_ATTENTION || kind == OPERATION_CONV2D;
}

const struct selftest_kind matrix_selftest = {add_checks, takes, input_count, run_test};
