// Verdicts on single values and blocks, worked out by hand from docs/blocks.md.
#include "checks/blocks/dequantizer.h"
#include "checks/blocks/quantizer.h"
#include "checks/screen/isa.h"
#include "tests/cases.h"
#include "tests/program.h"

Test(blocks, single_dequantised_values_get_their_verdicts) {
    static const struct {
        const char *terms;
        struct coded_element x;
        uint32_t got;
        int cause;
        bool within;
    } cases[] = {
        // 6 * 2^127 is past binary32's range, and may stop at the largest number. 1.5 * 2^127 is not.
        {"from mxfp4", {7, 254, 1}, 0x7f7fffff, DEQUANTIZE_OVERFLOW, true},
        {"from mxfp4", {15, 254, 1}, 0x7f7fffff, DEQUANTIZE_OVERFLOW, false},
        {"from mxfp4", {3, 254, 1}, 0x7f800000, DEQUANTIZE_OVERFLOW, false},
        {"from fp8_block128", {0x7e, 0x7f000000, 1}, 0x7f7fffff, DEQUANTIZE_OVERFLOW, false},
        // 2^-126 is normal, and 0.75 of it is not.
        {"from mxfp4; flush_results", {2, 1, 1}, 0, DEQUANTIZE_GROSS, false},
        {"from mxfp6_e2m3; flush_results", {8, 0, 1}, 0, DEQUANTIZE_RESULT_FLUSHED, true},
        {"from mxfp4", {3, 0, 1}, 0, DEQUANTIZE_RESULT_FLUSHED, false},
        {"from mxfp4; flush_inputs", {7, 0, 1}, 0, DEQUANTIZE_INPUT_FLUSHED, true},
        // An infinite element, under a scale that may be flushed and under one that may not.
        {"from mxfp8_e5m2; flush_inputs", {0x7c, 0, 1}, 0x7fc00000, DEQUANTIZE_INPUT_FLUSHED, true},
        {"from mxfp8_e5m2; flush_inputs", {0x7c, 1, 1}, 0x7fc00000, DEQUANTIZE_NAN_INVENTED, false},
        {"from mxfp8_e5m2; flush_inputs", {0x7c, 0, 1}, 0x3f800000, DEQUANTIZE_OVERFLOW, false},
        {"from mxfp4", {8, 127, 1}, 0, DEQUANTIZE_ZERO_SIGN, false},
        // 2^-136 is 8,192 places from zero, which must have its sign.
        {"from mxfp8_e4m3; ulp 9000", {1, 0, 1}, 0, DEQUANTIZE_RESULT_FLUSHED, true},
        {"from mxfp8_e4m3; ulp 9000", {1, 0, 1}, 0x80000000, DEQUANTIZE_RESULT_FLUSHED, false},
        {"from mxfp4; ulp 1", {2, 127, 1}, 0x3f800001, DEQUANTIZE_GROSS, true},
        {"from mxfp4; ulp 1", {2, 127, 1}, 0x3f800002, DEQUANTIZE_GROSS, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct check check = check_with_terms("dequantize", "f32", cases[i].terms);
        struct ruling r = judge_value(&check, cases[i].x, cases[i].got);
        cr_expect(r.cause == cases[i].cause && r.within == cases[i].within,
                  "case %zu has the cause %d, and is %s", i, r.cause, r.within ? "within" : "failing");
    }
}

// Two blocks have the largest elements 8 and -8, and the same scale and codes. Those are right only for the
// first.
Test(blocks, a_q4_0_scale_follows_the_sign_of_each_block) {
    struct check check = check_with_terms("quantize", "q4_0", "from bf16");
    struct array_domain domain = array_domain_of(&check, 0);
    uint16_t x[64] = {[0] = 0x4100, [32] = 0xc100}, scales[] = {0xbc00, 0xbc00};
    uint8_t codes[64];
    struct array_tally tally = {0};
    struct instruction_set isa;
    for (int i = 0; i < 64; i++)
        codes[i] = i == 0 ? 0 : i == 32 ? 15 : 8;
    cr_assert(choose_instruction_set(&isa, NULL));
    cr_assert(quantize_family.judge(
        &(struct answered_case){
            &check, &domain, &(struct array_case){PATTERN_mixed, 1, 64}, {{x}, {codes, scales}}, isa.screens},
        &tally, NULL));
    const struct scale_evidence *evidence = &tally.blocks.scales;
    cr_expect_eq(tally.counts[QUANTIZE_WRONG_SCALE] / 33 + evidence->of[deciding_rule(evidence)].missed, 1);
}

enum { BLOCKS = 6, MOST_ELEMENTS_HERE = BLOCKS * 128 };

static struct quantised {
    struct check check;
    uint16_t x[MOST_ELEMENTS_HERE];
    uint8_t codes[MOST_ELEMENTS_HERE];
    uint32_t scales[BLOCKS];
} q;

// Adds some blocks' verdicts to a tally.
static void judge_blocks(uint64_t first, uint64_t count, struct array_tally *tally) {
    const struct block_format *b = check_block(&q.check);
    struct array_domain domain = array_domain_of(&q.check, 0);
    struct instruction_set isa;
    cr_assert(choose_instruction_set(&isa, NULL));
    struct arrays arrays = {{q.x + first * b->length},
                            {q.codes + first * block_bytes(b, q.check.array.block.packing),
                             (char *)q.scales + first * element_bytes(b->scale)}};
    cr_assert(quantize_family.judge(
        &(struct answered_case){&q.check, &domain, &(struct array_case){PATTERN_mixed, 1, count * b->length},
                                arrays, isa.screens},
        tally, NULL));
}

// Blocks that have one maximum and one scale are judged as a run. These differ from their neighbours in a
// maximum, a scale or a code, or do not.
Test(blocks, are_judged_together_as_they_are_one_by_one) {
    static const char *const setups[][2] = {{"mxfp4", "from bf16; scale_rule floor; packing low_first"},
                                            {"mxfp8_e4m3", "from bf16"},
                                            {"q4_0", "from bf16"},
                                            {"q8_0", "from bf16"},
                                            {"nvfp4", "from bf16"},
                                            {"fp8_block128", "from bf16"}};
    static const uint16_t maxima[] = {0x4100, 0x4100, 0xc100, 0x4140, 0x7fc0, 0x7f80};
    g_autoptr(GRand) random = g_rand_new_with_seed(15);
    for (int round = 0; round < 600; round++) {
        q.check = check_with_terms("quantize", setups[round % 6][0], setups[round % 6][1]);
        const struct block_format *b = check_block(&q.check);
        struct quantizer quantizer = quantizer_of(&q.check, 0);
        static struct array_tally together, apart;
        together = apart = (struct array_tally){0};
        for (uint32_t k = 0, largest = maxima[0]; k < BLOCKS; k++) {
            uint8_t codes[LONGEST_BLOCK];
            largest = g_rand_int(random) % 3 ? largest : maxima[g_rand_int(random) % 6];
            uint32_t scale =
                judge_scale(&quantizer, largest, (uint32_t)one_code(b->scale)).want[__builtin_ctz(b->rules)] +
                (g_rand_int(random) % 4 == 0);
            double divisor = judge_scale(&quantizer, largest, scale).divisor;
            for (uint32_t i = 0; i < b->length; i++) {
                uint16_t x = q.x[k * b->length + i] =
                    (uint16_t)(i == k ? largest : 0x3e00 + g_rand_int(random) % 0x280);
                codes[i] = (uint8_t)(right_code(&quantizer, divisor, x) ^ (g_rand_int(random) % 99 == 0));
            }
            block_pack(b, q.check.array.block.packing, codes,
                       q.codes + (size_t)k * block_bytes(b, q.check.array.block.packing));
            store_bits(q.scales, element_bytes(b->scale), k, scale);
            judge_blocks(k, 1, &apart);
        }
        judge_blocks(0, BLOCKS, &together);
        cr_assert(together.exact == apart.exact &&
                      !memcmp(together.counts, apart.counts, sizeof apart.counts),
                  "round %d", round);
        for (int rule = 0; rule < SCALE_RULES; rule++)
            cr_assert_eq(together.blocks.scales.of[rule].missed, apart.blocks.scales.of[rule].missed,
                         "round %d", round);
    }
}

// Two blocks of 4s, whose scale is 1 and whose codes are 6. The poison 0x5a holds the codes 10 and 5.
Test(blocks, what_is_left_unwritten_is_told_from_what_is_wrong) {
    static const struct {
        uint32_t from, to, scales; // the bytes of codes that are poison, and a bit for each scale that is
        uint64_t unwritten, gross;
    } cases[] = {{0, 0, 0, 0, 0},   {16, 32, 2, 33, 0}, {0, 32, 3, 66, 0}, {0, 0, 3, 66, 0},
                 {0, 16, 1, 33, 0}, {12, 16, 0, 6, 2},  {28, 32, 0, 8, 0}, {31, 32, 0, 2, 0},
                 {15, 16, 0, 0, 2}, {4, 15, 0, 0, 22},  {0, 15, 1, 0, 30}};
    q.check = check_with_terms("quantize", "mxfp4", "from bf16; packing low_first");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct array_tally tally = {0};
        for (uint32_t k = 0; k < 64; k++) {
            q.x[k] = 0x4080;
            q.codes[k / 2] = k / 2 >= cases[i].from && k / 2 < cases[i].to ? POISON_BYTE : 0x66;
            store_bits(q.scales, 1, k / 32, cases[i].scales >> k / 32 & 1 ? POISON_BYTE : 127);
        }
        judge_blocks(0, 2, &tally);
        cr_expect_eq(tally.counts[ARRAY_NOT_WRITTEN], cases[i].unwritten, "case %zu: %ju", i,
                     (uintmax_t)tally.counts[ARRAY_NOT_WRITTEN]);
        cr_expect(cases[i].scales || tally.counts[QUANTIZE_GROSS] == cases[i].gross, "case %zu: %ju", i,
                  (uintmax_t)tally.counts[QUANTIZE_GROSS]);
    }
    struct array_tally tally = {0};
    memset(q.codes, 0x66, 32);
    memset(q.scales, 127, 2);
    q.codes[17] = 0x16;
    judge_blocks(0, 2, &tally);
    struct finding f = tally.first[QUANTIZE_GROSS];
    cr_expect(f.place == 17 && f.got == 0x16 && f.want == 0x66, "a finding is a whole byte");
}

// The scale is 1, or else 0.
Test(blocks, single_codes_get_their_verdicts) {
    static const struct {
        const char *format, *terms;
        double divisor;
        uint32_t x, code;
        int cause;
        bool within;
    } cases[] = {// An infinity may stay one, saturate, or become NaN.
                 {"mxfp8_e5m2", "", 1, 0x7f80, 0x7c},
                 {"mxfp8_e5m2", "", 1, 0xff80, 0xfc},
                 {"mxfp8_e5m2", "", -1, 0x7f80, 0xfc},
                 {"mxfp8_e5m2", "", 1, 0x7f80, 0x7b},
                 {"mxfp8_e5m2", "", 1, 0x7f80, 0x7f, QUANTIZE_NAN_INVENTED, true},
                 {"mxfp8_e5m2", "", 1, 0x7f80, 0xfc, QUANTIZE_GROSS},
                 {"mxfp8_e5m2", "", 1, 0x7f80, 0x3c, QUANTIZE_GROSS},
                 {"mxfp8_e5m2", "", 1, 0x4780, 0x7c, QUANTIZE_GROSS},
                 {"mxfp8_e5m2", "", 1, 0x3f80, 0x7f, QUANTIZE_NAN_INVENTED},
                 {"mxfp8_e5m2", "", 0, 0x3f80, 0x7c, QUANTIZE_NAN_INVENTED},
                 {"mxfp8_e5m2", "", 0, 0x3f80, 0x11},
                 {"mxfp8_e5m2", "", 1, 0x7fc0, 0xfe},
                 {"mxfp8_e5m2", "", 1, 0x7fc0, 0x7b, QUANTIZE_NAN_LOST},
                 // 2.5 is a tie between the codes 4 and 5, and 2.25 is nearer the first.
                 {"mxfp4", "", 1, 0x4020, 5, QUANTIZE_TIE},
                 {"mxfp4", "", 1, 0x4010, 5, QUANTIZE_NEIGHBOUR},
                 {"mxfp4", "", 1, 0x4010, 3, QUANTIZE_GROSS},
                 {"mxfp4", "", 1, 0x4010, 0x14, QUANTIZE_GROSS},
                 {"mxfp4", "", 1, 0x8000, 0, QUANTIZE_ZERO_SIGN},
                 {"mxfp4", "any_zero", 1, 0x8000, 0, QUANTIZE_ZERO_SIGN, true},
                 // A quotient by 3 may have been rounded, and 7.5 is a tie again.
                 {"nvfp4", "", 3, 0x40f0, 5, QUANTIZE_TIE, true},
                 {"nvfp4", "", 3, 0x40ef, 5, QUANTIZE_NEIGHBOUR},
                 // 2^-127 under a scale of 2^-127.
                 {"mxfp4", "", 0x1p-127, 0x0040, 0, QUANTIZE_INPUT_FLUSHED},
                 {"mxfp4", "flush_inputs", 0x1p-127, 0x0040, 0, QUANTIZE_INPUT_FLUSHED, true},
                 {"mxfp4", "flush_inputs", 0x1p-127, 0x0040, 8, QUANTIZE_INPUT_FLUSHED},
                 {"mxfp4", "flush_inputs", 0x1p-127, 0x0080, 0, QUANTIZE_GROSS},
                 // mxint8 may use -2, but only for what rounds to it.
                 {"mxint8", "", 1, 0xbfff, 0x80, QUANTIZE_TIE, true},
                 {"mxint8", "", 1, 0xbffe, 0x80, QUANTIZE_GROSS}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *terms = g_strconcat("from bf16; ", cases[i].terms, NULL);
        struct check check = check_with_terms("quantize", cases[i].format, terms);
        struct quantizer quantizer = quantizer_of(&check, 0);
        struct ruling r = judge_code(&quantizer, &(struct scale_verdict){.divisor = cases[i].divisor},
                                     cases[i].x, cases[i].code);
        cr_expect(r.cause == cases[i].cause && r.within == cases[i].within,
                  "case %zu has the cause %d, and is %s", i, r.cause, r.within ? "within" : "failing");
    }
}

// Only the product of all three in binary64 is exact. Each order of binary32 products is allowed.
Test(blocks, a_tensor_scale_may_join_the_product_in_any_order) {
    struct check check = check_with_terms("dequantize", "f32", "from nvfp4");
    g_autoptr(GRand) random = g_rand_new_with_seed(15);
    static const float elements[] = {0, 0.5f, 1, 1.5f, 2, 3, 4, 6};
    for (int round = 0; round < 500; round++) {
        uint32_t code = 1 + g_rand_int(random) % 7, eighths = g_rand_int(random) % 8;
        float e = elements[code], s = 2 + (float)eighths / 4, t = (float)g_rand_double_range(random, 0.1, 10);
        uint32_t want = f32_bits((float)((double)e * s * t)),
                 orders[] = {f32_bits(e * (s * t)), f32_bits(e * t * s)};
        for (uint32_t got = want - 2; got <= want + 2; got++) {
            struct ruling r = judge_value(&check, (struct coded_element){code, 0x40 + eighths, t}, got);
            cr_assert(!r.cause == (got == want) &&
                          (!r.cause || r.within == (got == orders[0] || got == orders[1])),
                      "round %d", round);
        }
    }
}

// The scale is 1. The first code stands for 3, and the others for 4.
Test(blocks, a_block_that_is_not_finite_is_judged_too) {
    static const struct {
        uint16_t first;
        int cause;
        uint64_t failing;
    } cases[] = {{0x7fc0, QUANTIZE_NAN_LOST, 33}, {0x7f80, QUANTIZE_GROSS, 1}};
    q.check = check_with_terms("quantize", "mxfp4", "from bf16");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct array_tally tally = {0};
        for (uint32_t k = 0; k < 32; k++)
            q.x[k] = k ? 0x4080 : cases[i].first;
        memset(q.codes, 6, 32);
        q.codes[0] = 5;
        q.scales[0] = 127;
        judge_blocks(0, 1, &tally);
        cr_expect(tally.counts[cases[i].cause] == cases[i].failing && tally.exact == 33 - cases[i].failing,
                  "case %zu", i);
    }
}
