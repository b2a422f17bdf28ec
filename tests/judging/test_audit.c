// A screen that lies must end the run, and never become a verdict.
#include "devices/find.h"
#include "sweep/judge_range.h"
#include "sweep/selftest/selftest.h"
#include <criterion/criterion.h>

static bool (*honest_judge)(struct screen *, const struct sweep *, struct evidence *, GError **);
static enum lie { PASSES_EVERYTHING, LOSES_A_RESULT, MISNAMES_A_CAUSE } lie;

static bool lying_judge(struct screen *screen, const struct sweep *sweep, struct evidence *evidence,
                        GError **error) {
    struct tally *tally = &evidence->tally;
    honest_judge(screen, sweep, evidence, error);
    if (lie == LOSES_A_RESULT)
        tally->exact--;
    if (lie == MISNAMES_A_CAUSE && tally->kept[CAUSE_GROSS])
        tally->first[CAUSE_GROSS][0].got = 0x7fff;
    if (lie == PASSES_EVERYTHING) {
        *tally = (struct tally){.exact = sweep->count};
        for (uint32_t i = 0; evidence->audit && i < evidence->audit->count; i++)
            evidence->audit->samples[i].verdict = 0;
    }
    return true;
}

static struct screen *lying_screen_open(const struct sweep *sweep, uint32_t fault_model, GError **error) {
    struct screen *screen = screen_open(sweep, fault_model, error);
    honest_judge = screen->judge;
    screen->judge = lying_judge;
    return screen;
}

static void first_operand(const void *a, const void *b, const void *c, void *results,
                          struct conform_view view) {
    (void)b, (void)c, (void)view;
    memcpy(results, a, BLOCK * sizeof(uint16_t));
}

static void ignore_progress(void *context, uint64_t inputs) {
    (void)context, (void)inputs;
}

Test(audit, catches_each_lie_and_so_does_selftest) {
    struct device *cpu = device_open("cpu", NULL, NULL);
    struct source_factory *factory = source_factory_open(cpu, NULL);
    struct check check = {.op = operation_find("add"), .format = format_find("bf16")},
                 tabled = {.op = operation_find("convert"),
                           .format = format_find("e4m3"),
                           .from = format_find("f32")};
    struct space space = check_space(&check, DEPTH_QUICK, 0);
    struct module module = {0};
    fegetmode(&module.mode);
    g_autoptr(Source) source = factory->of_subject(factory, (struct loaded){&module, (void *)first_operand});
    struct sweep sweep = {&check, source, {1}, &space, 0, space.count};
    g_autoptr(Screen) honest = screen_open(&sweep, 0, NULL), lying = lying_screen_open(&sweep, 0, NULL);
    g_autoptr(GArray) failures = NULL;
    struct outcome outcome = {0};
    struct selftest test = {factory, lying_screen_open, 1, .on_progress = ignore_progress};
    cr_expect_eq(judge_range(honest, sweep, false, &outcome, &failures, NULL), SWEEP_JUDGED);
    for (lie = PASSES_EVERYTHING; lie <= MISNAMES_A_CAUSE; lie++) {
        g_autoptr(GError) error = NULL;
        cr_assert_eq(judge_range(lying, sweep, false, &outcome, &failures, &error), SWEEP_UNSOUND, "lie %d",
                     lie);
        cr_expect(g_str_has_prefix(error->message, "internal error"));
        cr_expect_not(selftest_screen(&test, &check, NULL), "lie %d", lie);
        cr_expect_not(selftest_screen(&test, &tabled, NULL), "lie %d", lie);
    }
    factory->close(factory);
    cpu->close(cpu);
}

Test(audit, draws_one_input_from_each_stratum_however_the_space_is_cut) {
    static struct audit whole, part;
    struct check check = {.op = operation_find("add"), .format = format_find("bf16")};
    struct space space = check_space(&check, DEPTH_STANDARD, 0);
    audit_plan(&whole, &space, 0, space.count);
    cr_assert(whole.wanted == MAX_SAMPLES && whole.count == MAX_SAMPLES && whole.stratum_bits == 20);
    for (uint32_t i = 0; i < MAX_SAMPLES; i++)
        cr_assert_eq(whole.samples[i].index >> 20, i);
    uint64_t first = whole.samples[5].index, count = whole.samples[8].index - first;
    audit_plan(&part, &space, first, count);
    cr_expect(part.wanted == 3 && part.samples[7].index == whole.samples[7].index);
    audit_plan(&part, &space, first + 1, count);
    cr_expect(part.wanted == 3 && part.samples[8].index == whole.samples[8].index);
}

// 1 + 1 gave 2 + 2^-5, which is two places too much.
Test(audit, holds_a_sample_and_a_tally_to_each_of_their_claims) {
    static struct audit audit = {.count = 1};
    struct check check = {.op = operation_find("add"), .format = format_find("bf16")};
    struct space space = check_space(&check, DEPTH_STANDARD, 0);
    struct indexed_result wrong = {0x3f803f80, 0x4002};
    static const struct {
        uint16_t got, verdict, taken, sound;
    } samples[] = {{0x4002, CAUSE_BIT(GROSS), 1, 1},
                   {0x4002, CAUSE_BIT(GROSS), 0, 0},
                   {0x4002, 0, 1, 0},
                   {0x4002, CAUSE_BIT(TIE), 1, 0},
                   {0x4002, CAUSE_BIT(GROSS) | VERDICT_WITHIN, 1, 0},
                   {0x4002, CAUSE_BIT(GROSS) | VERDICT_UNSETTLED, 1, 1},
                   {0x4000, CAUSE_BIT(GROSS) | VERDICT_UNSETTLED, 1, 0},
                   {0x4000, 0, 1, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        audit.samples[0] = (struct sample){wrong.index, samples[i].got, samples[i].verdict, samples[i].taken};
        cr_expect_eq(audit_samples(&audit, &check, &space, NULL), samples[i].sound, "sample %zu", i);
    }
    static const double errors[] = {2, 2 + 0x1p-13, 2 + 0x1p-12, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
        struct tally tally = {.exact = 9,
                              .counts[CAUSE_GROSS] = 1,
                              .kept[CAUSE_GROSS] = 1,
                              .first[CAUSE_GROSS] = {wrong},
                              .worst_error = errors[i],
                              .worst = wrong};
        cr_expect_eq(audit_tally(&tally, &check, &space, 10, NULL), i < 2, "error %zu", i);
        tally.kept[CAUSE_GROSS] = 0;
        cr_expect_not(audit_tally(&tally, &check, &space, 10, NULL));
    }
    cr_expect(errors_agree(0x1p30 + 255, 0x1p30) && !errors_agree(0x1p30 + 257, 0x1p30));
}
