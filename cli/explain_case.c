// explain with --case: a case by itself, or with what a subject makes of it.
#include "checks/family.h"
#include "cli/commands.h"
#include "cli/watch.h"
#include "reports/explain.h"
#include "reports/terminal.h"

// `place` is left alone if none is given.
static bool parse_place(const struct options *o, uint64_t *place, GError **error) {
    guint given = o->arguments ? g_strv_length(o->arguments) : 0;
    if (given > 1 || o->got)
        return fail(error, FAULT_INPUT, "with --case, explain takes at most a place in out, and no --got");
    return !given || parse_count(o->arguments[0], "a place in out", 0, UINT32_MAX, place, error);
}

int explain_given_case(const struct options *o, const struct check *check, GError **error) {
    uint64_t place = 0;
    if (!check_has_cases(check)) {
        fail(error, FAULT_INPUT, "--case goes with an array operation, and %s is not one", check->op->name);
        return EXIT_BAD_INPUT;
    }
    g_auto(ArrayCases) cases =
        cases_of_one(array_domain_of(check, o->settings.seed), o->settings.only_case, false);
    return parse_place(o, &place, error) && explain_case(stdout, check, &cases, place, error)
               ? EXIT_PASSED
               : EXIT_BAD_INPUT;
}

// The first failing place in `out`, or else the first inexact one.
static uint64_t place_of_interest(const struct outcome *o) {
    const struct witness *best = NULL;
    for (const struct witness *w = o->witnesses; w < o->witnesses + o->witness_count; w++)
        if (!w->of_indices && (int)w->cause != ARRAY_WROTE_OUTSIDE && (!best || w->within < best->within))
            best = w;
    return best ? best->index : 0;
}

int explain_subject_case(const struct options *o, struct plan *plan, GError **error) {
    const struct check *check = &plan_subject(plan, 0)->check;
    g_auto(Record) record = {0};
    g_auto(Job) job = {.options.command = o->argv};
    g_auto(ArrayCases) cases = plan_cases(plan, 0);
    uint64_t place = UINT64_MAX;
    if (!parse_place(o, &place, error) || !watch_run(&job, plan, NULL, &record, error))
        return EXIT_BAD_INPUT;
    const struct outcome *outcome = &record.rows->outcome;
    if (place == UINT64_MAX)
        place = place_of_interest(outcome) / parts_of(check->format->encoding);
    if (!explain_case(stdout, check, &cases, place, error))
        return EXIT_BAD_INPUT;
    print_row(stdout, record.rows);
    return !has_run(outcome) ? EXIT_BROKEN : outcome->status == STATUS_FAIL ? EXIT_FAILED : EXIT_PASSED;
}
