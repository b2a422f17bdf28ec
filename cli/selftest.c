#include "sweep/selftest/selftest.h"
#include "checks/family.h"
#include "checks/names.h"
#include "cli/commands.h"
#include "devices/find.h"
#include "reports/progress_bar.h"
#include "reports/terminal.h"
#include "support/parallel.h"
#include "support/patterns.h"

struct session {
    struct selftest test;
    GArray *checks;
    struct progress_bar progress;
    uint64_t done, total;
    const char *doing;
};

static const struct check *check_at(const GArray *checks, uint64_t i) {
    return &g_array_index(checks, struct check, i);
}

// Any one compare selects the screen that serves all twelve.
static bool has_any_op(char **patterns, const struct check *check) {
    for (const struct operation *op = operations; op->name; op++)
        if ((op == check->op || (op->kind == OPERATION_COMPARE && check->op->kind == OPERATION_COMPARE)) &&
            matches_any(patterns, op->name))
            return true;
    return false;
}

static GArray *select_checks(const struct options *o, GError **error) {
    enum rounding round = ROUND_EVEN;
    const struct format *format = NULL;
    if (o->round && !parse_rounding(o->round, &round, error))
        return NULL;
    for (char **name = o->filters.formats; name && *name; name++)
        if (!parse_format(*name, &format, error))
            return NULL;
    // All six modes in full would take a day of MPFR's time, so --full takes one.
    bool one_mode = o->round || o->settings.effort == EFFORT_FULL;
    g_autoptr(GArray) checks = selftest_all_checks();
    for (guint i = checks->len; i-- > 0;) {
        const struct check *check = check_at(checks, i);
        if ((one_mode && check->contract.round != round) || !has_any_format(o->filters.formats, check) ||
            !has_any_op(o->filters.ops, check))
            g_array_remove_index(checks, i);
    }
    if (checks->len)
        return g_steal_pointer(&checks);
    fail(
        error, FAULT_INPUT,
        "the filters match no screen; bf16 and f16 have screens for convert, add, sub, mul, div and fma in every mode, and for min, max and the compares. The smaller formats and tf32 have one for convert from f32. The screen for functions is tried on f32 exp, log, sin and tanh, among others");
    return NULL;
}

static void on_progress(void *context, uint64_t inputs) {
    struct session *s = context;
    s->done += inputs;
    progress_bar_draw(&s->progress, s->done, s->total, s->doing);
}

static void prepare(void *context, int thread, uint64_t i) {
    (void)thread;
    struct session *s = context;
    if (!check_has_cases(check_at(s->checks, i))) // those are judged on the host
        s->test.factory->prepare(s->test.factory, check_at(s->checks, i), true);
}

static bool test_all(struct session *s, GError **error) {
    struct source_factory *factory = s->test.factory;
    int64_t began = g_get_monotonic_time();
    print_device(stdout, &factory->device->info);
    printf("screens built for %s, against MPFR %s\n\n%-24s %15s %12s\n", factory->screens, mpfr_get_version(),
           "screen", "right results", "wrong ones");
    if (factory->prepare)
        parallel_for(s->test.jobs, s->checks->len, prepare, s);
    for (guint i = 0; i < s->checks->len; i++)
        s->total += selftest_inputs(&s->test, check_at(s->checks, i));
    for (guint i = 0; i < s->checks->len; i++) {
        const struct check *check = check_at(s->checks, i);
        g_autofree char *label = check->op->true_for ? g_strconcat("12 compares ", check->format->name, NULL)
                                                     : check_label(check, CONVENTION_PLAIN);
        s->doing = label;
        s->test.right = s->test.wrong = 0;
        bool agreed = selftest_screen(&s->test, check, error);
        progress_bar_clear(&s->progress);
        if (!agreed) {
            g_prefix_error(error, "selftest failed at %s: ", label);
            return false;
        }
        printf("%-24s %15s %12s  agree\n", label, COUNT_TEXT(s->test.right), COUNT_TEXT(s->test.wrong));
        fflush(stdout);
    }
    printf("\nselftest passed: %u screens agree with MPFR, in %s\n", s->checks->len,
           DURATION_TEXT((double)(g_get_monotonic_time() - began) / 1e6));
    return true;
}

int command_selftest(const struct options *o, GError **error) {
    g_autoptr(GArray) checks = select_checks(o, error);
    struct device *device = checks ? device_open(o->settings.device, NULL, error) : NULL;
    struct source_factory *factory = device ? source_factory_open(device, error) : NULL;
    struct session s = {.checks = checks, .progress.out = stderr};
    s.test = (struct selftest){.factory = factory,
                               .open_screen = screen_open,
                               .jobs = o->settings.jobs,
                               .seed = o->settings.seed,
                               .full = o->settings.effort == EFFORT_FULL,
                               .on_progress = on_progress,
                               .context = &s};
    bool passed = factory && test_all(&s, error);
    if (factory)
        factory->close(factory);
    if (device)
        device->close(device);
    return passed ? EXIT_PASSED : EXIT_BROKEN;
}
