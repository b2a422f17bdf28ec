// The screens' shortcut for counted blocks, against their general path, which selftest holds against MPFR.
#include "checks/screen/isa.h"
#include "sweep/selftest/vector.h"
#include <criterion/criterion.h>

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
