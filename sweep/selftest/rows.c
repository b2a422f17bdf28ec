// Rows of the real cases get results that are right, or lie just inside or outside their intervals, and MPFR
// audits every one.
#include "checks/rows/screens.h"
#include "checks/rows/truth.h"
#include "checks/screen/isa.h"
#include "enumerators/array_cases.h"
#include "enumerators/squares32.h"
#include "sweep/array/arena.h"
#include "sweep/selftest/kind.h"

enum { LONGEST_USUAL = 600 };

static void add_checks(GArray *checks) {
    static const char *const names[] = {"bf16", "f16", "f32", "e4m3"};
    for (const struct operation *op = operations; op->name; op++)
        for (size_t i = 0; i < G_N_ELEMENTS(names) && op->row; i++) {
            struct check check = {op, format_find(names[i])};
            g_array_append_val(checks, check);
            check.contract.round = (enum rounding)(ROUND_ZERO + (op->row + i) % 3);
            g_array_append_val(checks, check);
        }
}

static uint64_t input_count(const struct selftest *test, const struct check *check) {
    return test->full ? 4096 : check->contract.round ? 8 : 40;
}

static bool test_row(struct selftest *test, const struct answered_case *answered, void *results,
                     GError **error) {
    g_auto(RowCall) call = row_call_new(answered);
    g_auto(Enclosures) e = enclosures_new(answered->check, call.loops, row_results(&call));
    g_auto(RowTruth) truth;
    uint64_t count = row_results(&call);
    row_truth_init(&truth, &call, &e);
    row_call_read(&call, answered, 0);
    enclose_row(&call, &e);
    for (uint64_t i = 0; i < count; i++)
        store_bits(
            results, element_bytes(e.sieve.format), i,
            enclosures_trial(&e, i, seeded_word(test->seed + answered->array_case->position, i + call.n)));
    enclosures_judge(&e, results, count);
    for (uint64_t i = 0; i < count; i++) {
        *(e.shares[i] == SHARE_OF_EXACT ? &test->right : &test->wrong) += 1;
        if (!enclosures_audit(&e, results, i, error))
            return false;
    }
    return true;
}

// Only --full takes long rows.
static bool run_test(struct selftest *test, const struct check *check, GError **error) {
    struct instruction_set isa;
    struct check limited = *check;
    limited.array.limits.longest = test->full ? 0 : LONGEST_USUAL;
    g_auto(ArrayCases) cases =
        cases_plan(array_domain_of(&limited, test->seed), DEPTH_QUICK, usual_fill_range, false);
    struct arena arena = {0};
    bool agreed = choose_instruction_set(&isa, error);
    for (uint64_t i = 0; agreed && i < input_count(test, check); i++) {
        uint32_t random =
            seeded_word(test->seed + check->op->row + ((uint64_t)check->contract.round << 8), i);
        struct array_case t = cases_at(&cases, random % cases.count);
        t.position += (random >> 16) % t.m;
        t.m = 1;
        arena_fill(&arena, check, &t, test->seed);
        struct answered_case answered = {check, &cases.domain, &t, arena_arrays(&arena), isa.screens};
        agreed = test_row(test, &answered, arena.bytes + arena.layout.results[0].start, error);
        test->on_progress(test->context, 1);
    }
    arena_clear(&arena);
    return agreed;
}

static bool takes(const struct check *check) {
    return check->op->row;
}

const struct selftest_kind row_selftest = {add_checks, takes, input_count, run_test};
