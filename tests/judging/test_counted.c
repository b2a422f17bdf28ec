// The screens' shortcuts for counted blocks, against their general paths, which selftest holds against MPFR.
#include "checks/oracle.h"
#include "checks/screen/isa.h"
#include "checks/screen/isa_names.h"
#include "checks/screen/table.h"
#include "checks/tally.h"
#include "enumerators/elements.h"
#include "sweep/selftest/tools.h"
#include "sweep/selftest/vector.h"
#include "tests/program.h"

// Random blocks would hardly ever have a zero, an infinity or the like for an operand that stays.
static uint64_t with_special_operands(struct rules r, uint64_t start, uint32_t random) {
    struct encoding e = r.operand;
    const uint64_t codes[] = {0,
                              1,
                              min_normal_code(e),
                              one_code(e) + min_normal_code(e),
                              largest_code(e),
                              largest_code(e),
                              infinity_code(e),
                              infinity_code(e) + 1};
    // The block of the largest numbers, too.
    start |= random >> 31 ? 0x7fff / BLOCK * BLOCK : 0;
    for (uint32_t k = 1; k < screen_arity(r); k++, random >>= 8)
        if (random & 3)
            start = (start & ~(UINT64_C(0x7fff) << 16 * k)) | codes[(random >> 2 & 63) % G_N_ELEMENTS(codes)]
                                                                  << 16 * k;
    return start;
}

// CONFORM_TEST_BLOCKS says how many blocks to take of each space.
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
            if (i % 4 == 0 && rules.operand.width == 16)
                start = with_special_operands(rules, start, seeded_word(k, i));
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
        for (uint64_t i = 0; i < (is_long_run() ? 400 : 120); i++) {
            struct check check = g_array_index(checks, struct check, k);
            enum rounding round = check.contract.round;
            check.contract = contracts[i % G_N_ELEMENTS(contracts)];
            check.contract.round = round;
            struct space space = check_space(&check, DEPTH_FULL, 0);
            struct rules rules = check_rules(&check);
            if (rules.screen > SCREEN_FROM_F32)
                break;
            uint64_t start = (400 * k + i) * 0x9e3779b97f4a7c15u % (space.count / BLOCK) * BLOCK;
            if (i % 7 < 2 && rules.operand.width == 16)
                start = with_special_operands(rules, start, seeded_word(k, i));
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

struct additions {
    struct block block;
    struct check check;
    struct rules rules;
    struct instruction_set isa;
};

// One block of the walk of all bf16 additions, with its operands filled in.
static struct additions *additions_from(uint64_t start, struct contract contract) {
    static struct additions s;
    s.check = (struct check){operation_find("add"), format_find("bf16"), .contract = contract};
    s.rules = check_rules(&s.check);
    struct space space = check_space(&s.check, DEPTH_STANDARD, 0);
    cr_assert(choose_instruction_set(&s.isa, NULL));
    s.isa.fill(&space, start, &s.block);
    return &s;
}

// Every sum of 0 and a subnormal is flushed, which is allowed, and one other sum is wrong.
Test(counted_blocks, list_their_failures_and_nothing_that_is_allowed) {
    struct additions *s = additions_from(0, (struct contract){.flush_inputs = true});
    g_autofree struct failure_sink *sink = failure_sink_new();
    struct tally tally = {.failures = sink};
    static struct block_verdicts verdicts;
    for (int i = 0; i < BLOCK; i++)
        s->block.result.u16[i] = (uint16_t)(i < 128 ? 0 : i + 3 * (i == 700));
    s->isa.screens->classify(&s->rules, &s->block, true, 0, &verdicts);
    tally_block(&tally, &s->check, 0, &s->block, &verdicts);
    cr_expect_eq(tally.counts[CAUSE_COUNT + CAUSE_INPUT_FLUSHED], 127);
    cr_expect(sink->count == 1 && sink->entries[0].input == 700 && tally.worst.index == 127);
}

Test(counted_blocks, of_a_fill_say_whether_any_answer_reaches_the_upper_end) {
    static union lanes want;
    struct instruction_set isa;
    cr_assert(choose_instruction_set(&isa, NULL));
    for (uint32_t k = 0; k < 6; k++) {
        struct encoding e = format_find(k % 2 ? "f32" : "f16")->encoding;
        for (uint32_t i = 0; i < BLOCK; i++)
            store_bits(&want, element_bytes(e), i, i == 99 * k ? 499 + k / 2 : sign_bit(e) | 600);
        cr_expect_eq(isa.screens->fill_reaches(e, &want, 500), k / 2 > 0, "%u", k);
    }
}

// a is 0, so b is the right result. One pair of lanes is then exchanged.
Test(counted_blocks, match_a_fault_model_lane_by_lane) {
    struct additions *s = additions_from(0x1000, (struct contract){0});
    for (int i = 0; i < BLOCK; i++)
        s->block.result.u16[i] = (uint16_t)(0x1000 + (i ^ (i / 2 == 9)));
    cr_expect_eq(s->isa.screens->count_matches(&s->rules, &s->block), BLOCK - 2);
    s->rules.swapped_lanes = true;
    cr_expect_eq(s->isa.screens->count_matches(&s->rules, &s->block), 2);
}

// Every input of this block rounds to e4m3's 1, whose code is 0x38.
Test(counted_blocks, of_a_table_have_each_lane_matched) {
    struct check check = {operation_find("convert"), format_find("e4m3"), format_find("f32")};
    g_autofree struct table *table = table_new(&check);
    static struct block block;
    for (int wrong = 0; wrong <= BLOCK; wrong++) {
        for (int i = 0; i < BLOCK; i++) {
            block.a.u32[i] = f32_bits(1) + (uint32_t)i;
            block.result.u16[i] = 0x38 + (i == wrong);
        }
        cr_assert_eq(table_matches(table, &check, &block, true, 0), BLOCK - (wrong < BLOCK), "lane %d",
                     wrong);
    }
}

// 2^120 plus the largest number is 2^128, which overflows binary32 too. Toward zero it is still no infinity.
Test(counted_blocks, tell_a_sum_that_overflows_from_an_infinity) {
    struct additions *s = additions_from(0x7b807800, (struct contract){.round = ROUND_ZERO});
    static struct block_verdicts verdicts;
    oracle_answer_block(&s->check, &s->block, s->block.result.u16);
    s->block.result.u16[0x77f] = 0x7f80;
    s->isa.screens->classify(&s->rules, &s->block, true, 0, &verdicts);
    cr_expect(verdicts.exact == BLOCK - 1 && verdicts.verdict[0x77f] == CAUSE_BIT(OVERFLOW));
}

// The shortcut gives a block up at some number of far results. One flushed operand and one late error go with
// them.
Test(counted_blocks, get_the_general_paths_verdicts_however_many_results_are_far) {
    struct additions *s = additions_from(0x01000000, (struct contract){0});
    static struct block_verdicts near, general;
    oracle_answer_block(&s->check, &s->block, s->block.result.u16);
    s->block.result.u16[5] = 0x0100;
    s->block.result.u16[2000] ^= 1;
    for (int far = 128; far < 256; far++) {
        s->block.result.u16[far] ^= 0x8000;
        memset(&near, 0, sizeof near);
        s->isa.screens->classify(&s->rules, &s->block, true, -1, &near);
        s->isa.screens->classify(&s->rules, &s->block, false, -1, &general);
        cr_assert(verdicts_agree(s->rules.format, &near, &general, -1), "up to lane %d", far);
    }
}
