// A screen that lies must end the run, and never become a verdict.
#include "sweep/selftest.h"
#include "sweep/subject.h"
#include <criterion/criterion.h>

static bool (*honest_screen)(struct engine *, const struct sweep *, struct tally *, GError **);
static enum lie { PASSES_EVERYTHING, LOSES_A_RESULT, MISNAMES_A_CAUSE } lie;

static bool lying_screen(struct engine *engine, const struct sweep *sweep, struct tally *tally,
                         GError **error) {
    honest_screen(engine, sweep, tally, error);
    if (lie == LOSES_A_RESULT)
        tally->exact--;
    if (lie == MISNAMES_A_CAUSE && tally->kept[CAUSE_GROSS])
        tally->first[CAUSE_GROSS][0].got = 0x7fff;
    if (lie == PASSES_EVERYTHING) {
        *tally = (struct tally){.exact = sweep->count};
        for (uint32_t i = 0; sweep->audit && i < sweep->audit->count; i++)
            sweep->audit->samples[i].verdict = 0;
    }
    return true;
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
    struct engine *engine = engine_open(cpu, 1, NULL);
    struct check check = {.op = operation_find("add"), .format = format_find("bf16")};
    struct space space = check_space(&check, DEPTH_QUICK, 0);
    struct module module = {0};
    fegetmode(&module.mode);
    struct sweep sweep = {
        .check = &check, .space = &space, .subject = (void *)first_operand, .module = &module};
    struct outcome outcome = {0};
    cr_expect_eq(subject_judge(engine, sweep, &outcome, NULL), SWEEP_JUDGED);
    honest_screen = engine->screen;
    engine->screen = lying_screen;
    for (lie = PASSES_EVERYTHING; lie <= MISNAMES_A_CAUSE; lie++) {
        g_autoptr(GError) error = NULL;
        cr_assert_eq(subject_judge(engine, sweep, &outcome, &error), SWEEP_UNSOUND, "lie %d", lie);
        cr_expect(g_str_has_prefix(error->message, "internal error"));
        cr_expect_not(selftest_screen(&(struct selftest){.engine = engine, .on_progress = ignore_progress},
                                      &check, NULL));
    }
    struct check tabled = {
        .op = operation_find("convert"), .format = format_find("e4m3"), .from = format_find("f32")};
    for (lie = PASSES_EVERYTHING; lie <= MISNAMES_A_CAUSE; lie++)
        cr_expect_not(selftest_screen(&(struct selftest){.engine = engine, .on_progress = ignore_progress},
                                      &tabled, NULL),
                      "lie %d", lie);
    engine->close(engine);
    cpu->close(cpu);
}
