// The models of Arm's dot products, on any CPU. scripts/test-ports runs the instructions themselves.
#include "checks/array/unit_dot.h"
#include "formats/format.h"
#include "tests/program.h"

TestSuite(arm, .init = enter_scratch, .fini = leave_scratch);

#define ODD_MODEL "block=2 flush_inputs=true flush_results=true odd=true adds_last=true unfused=true"
#define FUSED_MODEL "block=2 nearest=true adds_last=true"
#define ODD_TERMS "round ro; flush_inputs; flush_results; model " ODD_MODEL

static uint32_t answer(const char *settings, uint32_t c, uint16_t x0, uint16_t y0, uint16_t x1, uint16_t y1) {
    struct unit_model model = {0};
    cr_assert(fields_parse(unit_fields, settings, &model, NULL));
    return unit_answer(&model, &(struct dot_case){format_find("bf16")->encoding, (uint16_t[]){x0, x1},
                                                  (uint16_t[]){y0, y1}, 2, c});
}

Test(arm, the_models_give_what_the_manual_says) {
    enum { ONE = 0x3f80, MINUS = 0x8000, TINY = 0x3080, HUGE = 0x7f00, LEAST = 0x0080, HALF = 0x3f00 };
    // 1 + 2^-30
    cr_expect_eq(answer(ODD_MODEL, 0x3f800000, TINY, ONE, 0, 0), 0x3f800001);
    cr_expect_eq(answer(FUSED_MODEL, 0x3f800000, TINY, ONE, 0, 0), 0x3f800000);
    // -1 + (1 + 2^-30), where the pair is rounded first
    cr_expect_eq(answer(ODD_MODEL, 0xbf800000, ONE, ONE, TINY, ONE), 0x34000000);
    cr_expect_eq(answer(FUSED_MODEL, 0xbf800000, ONE, ONE, TINY, ONE), 0);
    // 2^-126 + 2^-127, where the second product is subnormal
    cr_expect_eq(answer(ODD_MODEL, 0, LEAST, ONE, LEAST, HALF), 0x00800000);
    cr_expect_eq(answer(FUSED_MODEL, 0, LEAST, ONE, LEAST, HALF), 0x00c00000);
    // The largest number plus 1, and plus 2^127
    cr_expect_eq(answer(ODD_MODEL, 0x7f7fffff, ONE, ONE, 0, 0), 0x7f7fffff);
    cr_expect_eq(answer(ODD_MODEL, 0x7f7fffff, HUGE, ONE, 0, 0), 0x7f800000);
    // 2^254 - 2^254
    cr_expect_gt(answer(ODD_MODEL, 0, HUGE, HUGE, HUGE, HUGE | MINUS) & 0x7fffffff, 0x7f800000);
    cr_expect_eq(answer(FUSED_MODEL, 0, HUGE, HUGE, HUGE, HUGE | MINUS), 0);
}

static void sweep_pairs(const char *code, const char *terms, const char *options) {
    sweep("--op dot --from bf16 --format f32 --quick --cflags -ffp-contract=off --include '" SOURCE_ROOT
          "/tests/libraries/arm_pairs.h' --expr '%s' --contract 'adds; longest 40; %s' %s",
          code, terms, options);
}

Test(arm, each_way_of_adding_pairs_passes_and_is_identified) {
    sweep_pairs("PAIRS(odd_pair, kept)", "identify; " ODD_TERMS, "");
    expect_status(0);
    expect_text(json_object_get(only_subject(), "unit"), "model", ODD_MODEL);
    expect_in(last.out, "rounded to odd");
    sweep_pairs("PAIRS(fused_pair, AS_IS)", "identify; model " FUSED_MODEL, "");
    expect_status(0);
    expect_text(json_object_get(only_subject(), "unit"), "model", FUSED_MODEL);
}

Test(arm, a_unit_that_departs_from_the_manual_fails) {
    static const char *const wrong[] = {
        "PAIRS(fused_pair, kept)", "PAIRS(odd_pair, AS_IS)",
        "PAIRS(odd_pair, kept); if (isinf(*out) && n == 1 && isfinite(bf(*x)) && isfinite(bf(*y))) *out = copysignf(0x1.fffffep127f, *out)"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        sweep_pairs(wrong[i], ODD_TERMS, "");
        cr_expect_gt(failing_by(only_subject(), "unlike_the_model"), 0, "%s", wrong[i]);
    }
    conform("--op dot --from bf16 --format f32 --expr 0 --contract 'model block=2 odd=true nearest=true'");
    expect_status(2);
    expect_in(last.err, "to nearest or to odd");
}
