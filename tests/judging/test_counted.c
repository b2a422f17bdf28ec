// The screens' shortcuts for counted blocks, against their general paths, which selftest holds against MPFR.
#include "checks/oracle.h"
#include "checks/screen/isa.h"
#include "checks/screen/isa_names.h"
#include "sweep/selftest/tools.h"
#include "sweep/selftest/vector.h"
#include "tests/program.h"

// CONFORM_TEST_BLOCKS=2097152 takes every block of each space of 2^32 inputs.
Test(counted_blocks, get_the_general_paths_answers) {
    uint64_t blocks =
        g_getenv("CONFORM_TEST_BLOCKS") ? g_ascii_strtoull(g_getenv("CONFORM_TEST_BLOCKS"), NULL, 10) : 1024;
    g_autoptr(GArray) checks = selftest_checks();
    struct instruction_set isa;
    struct block block;
    cr_assert(choose_instruction_set(&isa, NULL));
    for (guint k = 0; k < checks->len; k++) {
        const struct check *check = &g_array_index(checks, struct check, k);
        struct space space = check_space(check, DEPTH_FULL, 0);
        struct rules rules = check_rules(check);
        uint64_t taken = 0;
        if (!space_is_exhaustive(&space) || rules.screen >= SCREEN_MIN)
            continue;
        for (uint64_t i = 0; i < blocks; i++) {
            uint64_t start = i * 0x9e3779b97f4a7c15u % (space.count / BLOCK) * BLOCK;
            isa.fill(&space, start, &block);
            if (!isa.screens->answer_counted(&rules, &block, block.result.u16))
                continue;
            taken++;
            if (!isa.screens->all_exact(&rules, &block, false))
                cr_assert_fail("%s %s in mode %d, from input %ju", check->op->name, check->format->name,
                               rules.round, start);
        }
        cr_expect_gt(taken, blocks / 2, "%s", check->op->name);
    }
}

// Right results, of which up to half are moved by a few codes and a few are spoilt in other ways.
static void make_near_results(const struct check *check, const struct space *space, uint64_t start,
                              struct block *block) {
    uint32_t reach = 1u << seeded_word(1, start) % 4;
    oracle_answer_block(check, block, block->result.u16);
    for (uint32_t i = 0; i < BLOCK; i++) {
        uint32_t random = seeded_word(2, start + i);
        uint16_t *got = &block->result.u16[i];
        if (random % 64 == 0)
            *got = (uint16_t)selftest_spoil(check, space_operands(space, start + i), *got,
                                            seeded_word(3, start + i));
        else if (random % 2 && i % (reach * reach) == 0)
            *got = (uint16_t)(*got + (random >> 8) % (2 * reach + 1) - reach);
    }
}

// Right results, moved by one code up, down, either way, or in the last bit.
static void make_adjacent_results(const struct check *check, uint64_t start, struct block *block) {
    uint32_t way = seeded_word(1, start) % 4;
    oracle_answer_block(check, block, block->result.u16);
    for (uint32_t i = 0; i < BLOCK; i++) {
        uint32_t random = seeded_word(2, start + i);
        uint16_t *got = &block->result.u16[i];
        int step = way == 3 ? *got & 1 ? -1 : 1 : (way == 2 ? random >> 8 & 1 : way) ? 1 : -1;
        *got = (uint16_t)(*got + (random % 2 ? step : 0));
    }
}

// A shortcut may leave out the key of an error that does not exceed the worst so far.
static bool verdicts_agree(struct encoding format, const struct block_verdicts *a,
                           const struct block_verdicts *b, double worst_so_far) {
    bool agree =
        a->exact == b->exact && a->present == b->present && !memcmp(a->counts, b->counts, sizeof a->counts);
    for (int i = 0; i < BLOCK; i++)
        agree = agree && a->verdict[i] == b->verdict[i] &&
                (!a->verdict[i] ||
                 (a->error_size[i] == b->error_size[i] &&
                  (a->error_key[i] ? a->error_key[i] == b->error_key[i] && a->error_key[i] <= a->worst_key
                                   : error_of_key(format, b->error_key[i]) <= MAX(worst_so_far, 0))));
    return agree;
}

Test(counted_blocks, get_the_general_paths_verdicts_on_results_that_are_near) {
    static const struct contract contracts[] = {{.ulp = 0},
                                                {.ulp = 1, .flush_inputs = true},
                                                {.faithful = true},
                                                {.ulp = 0.6, .flush_results = true, .any_zero = true}};
    static classify_near_function *const shortcuts[] = EACH_ISA(classify_near);
    static struct block_verdicts near, general;
    g_autoptr(GArray) checks = selftest_checks();
    struct instruction_set isa;
    struct block block;
    uint64_t taken = 0, tried = 0, keyless = 0;
    cr_assert(choose_instruction_set(&isa, NULL));
    for (guint k = 0; k < checks->len; k++)
        for (uint64_t i = 0; i < (is_long_run() ? 400 : 48); i++) {
            struct check check = g_array_index(checks, struct check, k);
            enum rounding round = check.contract.round;
            check.contract = contracts[i % G_N_ELEMENTS(contracts)];
            check.contract.round = round;
            struct space space = check_space(&check, DEPTH_FULL, 0);
            struct rules rules = check_rules(&check);
            if (rules.screen > SCREEN_FROM_F32)
                break;
            uint64_t start = (400 * k + i) * 0x9e3779b97f4a7c15u % (space.count / BLOCK) * BLOCK;
            isa.fill(&space, start, &block);
            double worst_so_far = (double[]){-1, 0.5, 1, 3, 3}[i % 5];
            if (i % 3)
                make_adjacent_results(&check, start, &block);
            else
                make_near_results(&check, &space, start, &block);
            tried++;
            if (!shortcuts[isa.index](&rules, &block, worst_so_far, &near))
                continue;
            taken++;
            for (int lane = 0; lane < BLOCK; lane++)
                keyless += near.verdict[lane] && near.error_size[lane] && !near.error_key[lane];
            isa.screens->classify(&rules, &block, true, worst_so_far, &near);
            isa.screens->classify(&rules, &block, false, -1, &general);
            if (!verdicts_agree(rules.format, &near, &general, worst_so_far))
                cr_assert_fail("%s %s in mode %d, from input %ju", check.op->name, check.format->name, round,
                               start);
        }
    cr_expect_gt(taken, tried / 2);
    cr_expect_gt(keyless, 16 * BLOCK, "the shortcut for dwarfed terms is taken too");
}
