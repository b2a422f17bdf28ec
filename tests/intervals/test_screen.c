// The interval screen as a whole: its evidence against the reference's, its spaces, and what users see.
#include "checks/enclosure/choice.h"
#include "checks/interval/ends.h"
#include "checks/oracle.h"
#include "operations/formula/defined.h"
#include "sweep/selftest/enclosures.h"
#include "sweep/sources/replay.h"
#include "tests/enclosures/functions.h"
#include "tests/intervals/enclosing.h"

#define OLD_RECORDS SOURCE_ROOT "/tests/released/sampled_pow/"

TestSuite(interval_screen, .init = enter_scratch, .fini = leave_scratch);

static struct check check_of(const char *name, const char *format) {
    const struct operation *op = operation_find(name);
    op = op ? op : operation_find_builtin(name);
    return (struct check){op ? op : operation_from_formula(name, NULL, NULL), format_find(format)};
}

static void compare_tile(const struct check *check, const struct space *space, uint64_t start) {
    struct selftest test = {.jobs = 1, .seed = start};
    struct replay none = replay_of(NULL, 0);
    g_autoptr(GError) error = NULL;
    g_autoptr(Screen) screen = screen_open(&(struct sweep){check, &none.source, {1}, space}, 0, &error);
    cr_assert(screen && screen->audited, "%s has no screen", check->op->name);
    cr_expect(selftest_enclosed_tile(&test, screen, check, space, start, &error), "%s in %s, %s: %s",
              check->op->text ? check->op->text : "", check->format->name,
              rounding_names[check->contract.round], error ? error->message : "");
    cr_expect_gt(test.wrong, 0);
}

// Each turn takes another rounding mode, contract and instruction set.
Test(interval_screen, gives_the_evidence_of_the_reference) {
    static const char *const cases[][2] = {{"pow", "bf16"},
                                           {"hypot", "f16"},
                                           {"atan2", "bf16"},
                                           {"fmod", "f16"},
                                           {"remainder", "bf16"},
                                           {"swiglu", "f16"},
                                           {"reglu", "bf16"},
                                           {"lerp", "bf16"},
                                           {"addcdiv", "f16"},
                                           {"div", "f32"},
                                           {"fma", "f32"},
                                           {"pow", "f32"},
                                           {"addcmul", "e4m3"},
                                           {"0.9 * a + 0.1 * b", "bf16"},
                                           {"hardswish(a) * b", "bf16"}};
    for (uint64_t turn = 0; turn < G_N_ELEMENTS(cases) * (is_long_run() ? 28 : 1); turn++) {
        const char *const *row = cases[turn % G_N_ELEMENTS(cases)];
        struct check check = check_of(row[0], row[1]);
        check.contract.round = (enum rounding)(seeded_word(1, turn) % ROUNDING_COUNT);
        check = selftest_contract(&check, seeded_word(2, turn));
        if (!use_instruction_set((int)(seeded_word(3, turn) % INSTRUCTION_SETS)))
            use_instruction_set(0);
        struct space space =
            check_space(&check, seeded_word(4, turn) % 2 ? DEPTH_STANDARD : DEPTH_BRIEF, turn);
        compare_tile(&check, &space, seeded_word(5, turn) % space.count / TILE * TILE);
    }
}

Test(interval_screen, takes_all_pairs_and_samples_the_rest) {
    static const char *const pairs[] = {"pow",       "hypot",  "atan2",         "fmod",
                                        "remainder", "swiglu", "gelu_backward", "a * b + a"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(pairs); i++) {
        struct check check = check_of(pairs[i / 2], i % 2 ? "f16" : "bf16");
        struct space space = check_space(&check, DEPTH_STANDARD, 0);
        cr_expect(space_is_exhaustive(&space) && space.count == UINT64_C(1) << 32, "%s", pairs[i / 2]);
    }
    static const char *const sampled[][2] = {
        {"lerp", "bf16"}, {"addcmul", "f16"}, {"add", "f32"}, {"fma", "f32"}, {"pow", "f32"}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(sampled); i++) {
        struct check check = check_of(sampled[i / 2][0], sampled[i / 2][1]);
        struct space space = check_space(&check, i % 2 ? DEPTH_FULL : DEPTH_STANDARD, 0);
        cr_expect(!space_is_exhaustive(&space) && space.count > 25000000 && space.count >> 32 == 0, "%s",
                  sampled[i / 2][0]);
    }
}

// The bound lets the C library's pow round a near tie either way, and the fault is one code in one pair.
Test(interval_screen, finds_one_wrong_pair_among_all) {
    sweep("--op pow --format bf16 " SUBJECTS_H "--ulp 0.5001 %s "
          "--expr 'double_to_bf(pow(bf(a), bf(b))) + (a == 0x3fa5 && b == 0xc133)'",
          is_long_run() ? "" : "--domain 'a=[1.25,1.3125]'");
    expect_status(1);
    expect_in(last.out, is_long_run() ? "all 4,294,967,296 inputs" : "all 589,824 inputs");
    cr_expect_eq(number(only_subject(), "failing"), 1);
    expect_in(last.out, "0x3fa5 (1.289), 0xc133 (-11.19)");
}

Test(interval_screen, lets_a_maximum_give_either_zero) {
    const char *run = "--formula 'max(a, 0) * b' --format bf16 " SUBJECTS_H
                      "--domain 'a=[-1e-40,0]' --domain 'b=[1,1e30]' --expr";
    sweep("%s 'a == 0x8000 ? 0x8000 : 0'", run);
    expect_status(0);
    cr_expect_eq(3 * number(only_subject(), "within_ulp"), number(only_subject(), "inputs"));
    sweep("%s 'a == 0x8001 ? 0x8000 : 0'", run);
    expect_status(1);
    cr_expect_eq(3 * failing_by(only_subject(), "sign_of_zero"), number(only_subject(), "inputs"));
}

Test(interval_screen, judges_the_results_of_a_gpu_alike) {
    static const char *const runs[] = {
        "--op pow --format bf16 " SUBJECTS_H
        "--domain 'a=[1.25,1.3125]' --expr 'to_bf(powf(bf(a), bf(b))) + 2 * (b == 0x4040)'",
        "--op addcmul --format bf16 " SUBJECTS_H "--quick --expr 'to_bf(fmaf(bf(b), bf(c), bf(a)))'"};
    use_standin_cuda();
    for (size_t i = 0; i < (is_long_run() ? G_N_ELEMENTS(runs) : 1); i++) {
        sweep("--device cpu %s", runs[i]);
        g_autofree char *on_cpu = verdict_text(only_subject());
        sweep("--device cuda:0 %s", runs[i]);
        expect_status(1);
        g_autofree char *on_gpu = verdict_text(only_subject());
        cr_expect_str_eq(on_cpu, on_gpu);
    }
}

// In release 0.1.0, pow had a sample of fewer than a million pairs.
Test(interval_screen, opens_the_record_of_a_sampled_pow) {
    conform("report '" OLD_RECORDS "run.json' --out again");
    expect_status(0);
    g_autofree char *table = file_text("again/results.csv");
    expect_in(table, ",32768,");
    sweep("--suite '" OLD_RECORDS "suite.yaml' --subject my_pow --quick --baseline '" OLD_RECORDS
          "run.json'");
    expect_status(0);
    cr_expect_gt(number(only_subject(), "inputs"), 32768);
}

// Its place in the old sample means nothing in the new walk.
Test(interval_screen, starts_a_sampled_pow_over_when_its_checkpoint_is_resumed) {
    const char *run = "--suite '" OLD_RECORDS "suite.yaml'";
    sweep("%s --quick", run);
    json_auto_t *checkpoint = json_load_file(OLD_RECORDS "checkpoint.json", 0, NULL);
    json_object_set(checkpoint, "environment", json_object_get(last.record, "environment"));
    cr_assert_eq(json_dump_file(checkpoint, "out/checkpoint.json", 0), 0);
    sweep("%s --resume", run);
    expect_status(0);
    expect_in(last.err, "resuming the run");
    expect_in(last.out, "my_pow started over");
    struct check check = check_of("pow", "bf16");
    cr_expect_eq((uint64_t)number(subject_named("my_pow"), "inputs"),
                 check_space(&check, DEPTH_SAMPLE, 0).count);
}

// The screen has no way to follow this model, and must leave it to the reference.
Test(interval_screen, counts_the_matches_of_an_unfused_fma_truly) {
    sweep("--op fma --format f32 --typed --expr 'a * b + c' --cflags -ffp-contract=off --quick");
    json_t *diagnosis = json_object_get(only_subject(), "diagnosis");
    expect_in(text(diagnosis, "text"), "an unfused multiply-add");
    cr_expect_eq(number(diagnosis, "matches"), number(only_subject(), "inputs"), "%s", last.out);
}

// e^-700 is about 2^-1009.9.
Test(interval_screen, moves_tiny_ends_outward) {
    for (int negative = 0; negative < 2; negative++) {
        struct check check = function_check(negative ? "-exp(a)" : "exp(a)", "f32", "f32");
        struct ends e = ends_of_formula(operation_formula(check.op, check.format), check.format->encoding,
                                        f32_bits(-700), f32_bits(-700), false);
        double value = negative ? -0x1p-1010 : 0x1p-1010;
        cr_expect(e.low < value && value < e.high, "(%a, %a)", e.low, e.high);
    }
}
