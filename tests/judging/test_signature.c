// Signatures, and the judge's use of them where operands differ in format. Every value is worked by hand.
#include "checks/family.h"
#include "checks/judge.h"
#include "checks/oracle.h"
#include <criterion/criterion.h>

static struct check mixed(const char *op, const char *result, const char *a, const char *b, const char *c) {
    return (struct check){operation_find(op), format_find(result),
                          .operands = {format_find(a), format_find(b), c ? format_find(c) : NULL}};
}

static void expect_cause(const struct check *check, struct operands x, uint64_t got, enum cause cause) {
    cr_expect_eq(judge(check, x, got).verdict, 1 << cause, "%s gave 0x%jx", check->op->name, (uintmax_t)got);
}

// 1.5 is 0x3c in e4m3. In f16, 0x4005 is 2 + 5/512. In f32, 0x3a000000 is 1/2048. The product is 3 + 7.5/512,
// and bf16 has steps of 8/512 there: 3 is 0x4040.
Test(signature, each_operand_is_decoded_in_its_own_format) {
    struct check fma = mixed("fma", "bf16", "e4m3", "f16", "f32");
    struct operands x = {0x3c, 0x4005, 0x3a000000}; // 3 + 7.75/512
    cr_expect_eq(oracle_answer(&fma, x), 0x4041);
    expect_cause(&fma, x, 0x4040, CAUSE_NEIGHBOUR);
    cr_expect_eq(judge(&fma, x, 0x4040).error, 7.75 / 8);
    x.c = 0xbbe00000; // -3.5/512, which leaves 3 + 4/512
    cr_expect_eq(oracle_answer(&fma, x), 0x4040);
    expect_cause(&fma, x, 0x4041, CAUSE_TIE);
}

// 0x0200 is the subnormal 2^-15 in f16, and the normal 2^-123 in bf16. 0x3f80 is 1 in bf16.
Test(signature, an_operand_is_subnormal_or_nan_by_its_own_format) {
    struct check mul = mixed("mul", "bf16", "bf16", "f16", NULL);
    cr_expect_eq(oracle_answer(&mul, operands_of(0x3f80, 0x0200, 0)), 0x3800);
    expect_cause(&mul, operands_of(0x3f80, 0x0200, 0), 0, CAUSE_INPUT_FLUSHED);
    expect_cause(&mul, operands_of(0x0200, 0x3c00, 0), 0, CAUSE_GROSS);

    // 0x7e00 is NaN in f16, and 2^125 in bf16.
    struct check lt = mixed("lt", "bf16", "f16", "bf16", NULL);
    cr_expect_eq(oracle_answer(&lt, operands_of(0x3c00, 0x7e00, 0)), 1);
    expect_cause(&lt, operands_of(0x7e00, 0x3f80, 0), 1, CAUSE_NAN_COMPARE);
    struct check copysign = mixed("copysign", "bf16", "f16", "e4m3", NULL);
    cr_expect_eq(oracle_answer(&copysign, operands_of(0x3c00, 0xb8, 0)), 0xbf80);
    cr_expect_eq(judge(&copysign, operands_of(0x7e00, 0xb8, 0), 0x7fc0).verdict, 0);
}

Test(signature, zeros_of_two_formats_are_told_by_their_signs) {
    struct check min = mixed("min", "bf16", "e4m3", "f32", NULL);
    cr_expect(judge(&min, operands_of(0x80, 0, 0), 0).verdict & VERDICT_WITHIN);
    expect_cause(&min, operands_of(0x80, 0x80000000, 0), 0, CAUSE_ZERO_SIGN);
}

Test(signature, screens_decline_mixed_formats) {
    struct check same = mixed("add", "bf16", "bf16", "bf16", NULL),
                 two = mixed("add", "bf16", "bf16", "f16", NULL),
                 other_result = mixed("add", "bf16", "f16", "f16", NULL);
    cr_expect_eq(check_screen(&same), SCREEN_ADD);
    cr_expect_eq(check_screen(&two), SCREEN_NONE);
    cr_expect_eq(check_screen(&other_result), SCREEN_NONE);
    cr_expect(check_validate(&two, NULL));
}

Test(signature, a_row_gives_the_extents_and_a_check_the_formats) {
    struct signature topk = check_signature(
        &(struct check){operation_find("topk"), format_find("f16"), .array.index = format_find("i64")});
    cr_assert(topk.operand_count == 1 && topk.result_count == 2);
    cr_expect_eq(extent_length(topk.operands[0].parameter.extent, 9, 4), 9);
    cr_expect_eq(extent_length(topk.results[1].parameter.extent, 9, 4), 4);
    cr_expect_str_eq(topk.results[0].format->name, "f16");
    cr_expect_str_eq(topk.results[1].format->name, "i64");

    // Two lanes go in, and one flag comes out.
    struct signature lt =
        check_signature(&(struct check){operation_find("lt"), format_find("bf16"), .packed = true});
    cr_expect(lt.operand_count == 2 && lt.operands[1].lanes == 2);
    cr_expect(lt.results[0].lanes == 1 && lt.results[0].encoding.width == 1);
}

// A row that takes arrays but names an element-wise kind, or the reverse, would be judged as something else.
Test(signature, every_operation_is_in_a_family_that_takes_its_arguments) {
    for (const struct operation *op = operations; op->name; op++) {
        const struct family *family = operation_family(op);
        bool gives_array = operation_prototype(op)->results[0].extent != EXTENT_VALUE;
        cr_expect_eq(family->cases && family->judge && family->isolate && family->has_one_answer, gives_array,
                     "%s", op->name);
    }
}
