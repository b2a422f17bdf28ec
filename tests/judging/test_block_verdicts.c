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
