#include "tests/cases.h"
#include "checks/terms.h"
#include "sweep/array/case_run.h"
#include "sweep/sources/function.h"
#include <criterion/criterion.h>

struct check check_with_terms(const char *op, const char *format, const char *terms) {
    struct check check = {operation_find(op), format_find(format)};
    g_autoptr(GError) error = NULL;
    bool valid = check_set_terms(&check, terms, &error) && check_validate(&check, &error);
    cr_assert(valid, "%s %s under '%s': %s", op, format, terms, error->message);
    return check;
}

static char *failure_text(const struct check *check, const struct array_case *array_case,
                          const struct array_tally *tally, const struct scale_evidence *scales) {
    int cause = 0;
    while (cause < CAUSE_COUNT && !tally->counts[cause])
        cause++;
    if (cause == CAUSE_COUNT && !(scales->rules && scales->of[deciding_rule(scales)].missed))
        return NULL;
    g_autofree char *words = fields_print(case_fields, array_case);
    return cause == CAUSE_COUNT
               ? g_strdup_printf("no one scale rule fits, as far as '%s'", words)
               : g_strdup_printf("%s at %ju of '%s': %#jx, want %#jx", check_cause_name(check, cause),
                                 (uintmax_t)tally->first[cause].place, words,
                                 (uintmax_t)tally->first[cause].got, (uintmax_t)tally->first[cause].want);
}

char *first_failure(struct case_trial trial) {
    struct array_domain domain = array_domain_of(&trial.check, trial.seed);
    domain.takes_rows = domain.prototype->shaped;
    g_auto(ArrayCases) cases = cases_plan(domain, trial.depth, usual_fill_range, false);
    struct array_sweep s = {{&trial.check, .crew.jobs = 1}, &cases};
    struct modes modes;
    struct function function = {{trial.function, trial.context, &modes}};
    modes_set_aside(&modes);
    cr_assert(choose_instruction_set(&s.isa, NULL));
    s.sweep.source = function_source_new(&function, s.isa);
    struct scale_evidence scales = {0};
    struct arena arena = {0};
    char *failure = NULL;
    g_mutex_init(&s.lock);
    for (uint64_t i = trial.start; i < cases.count && !failure; i += MAX(trial.stride, 1)) {
        struct array_case array_case = cases_at(&cases, i);
        struct array_tally tally;
        if (trial.is_wanted && !trial.is_wanted(trial.context, &array_case))
            continue;
        if (!case_judge(&s, &array_case, &arena, &tally))
            cr_assert_fail("%s: %s", trial.check.op->name, s.error->message);
        scale_evidence_add(&scales, &tally.blocks.scales);
        failure = failure_text(&trial.check, &array_case, &tally, &scales);
    }
    g_mutex_clear(&s.lock);
    source_free(s.sweep.source);
    arena_clear(&arena);
    return failure;
}
