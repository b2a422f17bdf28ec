#include "reports/explain.h"
#include "checks/blocks/blocks.h"
#include "checks/family.h"
#include "checks/oracle.h"
#include "cli/commands.h"
#include "cli/watch.h"
#include "reports/terminal.h"

static bool parse_operands(const struct options *o, const struct check *check, struct operands *x,
                           GError **error) {
    uint64_t bits[3] = {0};
    guint given = o->arguments ? g_strv_length(o->arguments) : 0, arity = operation_arity(check->op);
    if (check_has_cases(check) || check->op->kind == OPERATION_COMPLEX)
        return fail(error, FAULT_INPUT, "explain takes operations on single values, and %s is not one%s",
                    check->op->name, check_has_cases(check) ? "; give it a --case" : "");
    arity += given > arity && check_arity(check) > arity; // a random word may be left out
    if (given != arity)
        return fail(error, FAULT_INPUT, "%s takes %u value%s, not %u", check->op->name, arity,
                    arity == 1 ? "" : "s", given);
    for (guint i = 0; i < MIN(arity, 3); i++) {
        bool rounded = false;
        if (!parse_value(o->arguments[i], operand_encoding(check, i), &bits[i], &rounded, error))
            return false;
        if (rounded)
            printf("%s is not a value of %s, and stands for the nearest one\n", o->arguments[i],
                   operand_format(check, i)->name);
    }
    *x = operands_of(bits[0], bits[1], bits[2]);
    struct domain domain = check_domain(check, 0);
    return domain_holds(&domain, *x) ||
           fail(error, FAULT_INPUT, "this input lies outside the domain %s, so it is not judged",
                check->domain);
}

static int explain_given(const struct options *o, GError **error) {
    struct check check;
    struct operands x = {0};
    uint64_t got = 0;
    bool rounded = false;
    if (!check_of_options(o, "explain", &check, error))
        return EXIT_BAD_INPUT;
    if (o->settings.only_case.n)
        return explain_given_case(o, &check, error);
    if (check_block(&check))
        return explain_given_block(o, &check, error);
    if (!parse_operands(o, &check, &x, error) ||
        (o->got && !parse_value(o->got, check_result(&check), &got, &rounded, error)))
        return EXIT_BAD_INPUT;
    if (!oracle_open(&check, error))
        return EXIT_BROKEN;
    if (rounded)
        printf("%s is not a value of %s, and stands for the nearest one\n", o->got, check.format->name);
    explain_input(stdout, &check, x);
    return !o->got || explain_result(stdout, &check, x, got) ? EXIT_PASSED : EXIT_FAILED;
}

// Both lanes of a packed subject get the input.
static int explain_row(const struct row *row, struct operands x) {
    const struct outcome *o = &row->outcome;
    const struct witness *w = o->witnesses;
    struct check lane = row->check;
    lane.packed = false;
    lane.against = NULL;
    printf(lane.op->unstated ? "\n%s:\n" : "\n%s, ", row->subject);
    if (!lane.op->unstated)
        explain_input(stdout, &lane, x);
    if (!has_run(o)) {
        printf("%s: %s\n", status_names[o->status], o->message);
        return EXIT_BROKEN;
    }
    if (!o->witness_count) {
        puts(row->check.against   ? "the two implementations give the same result"
             : o->repeated_inputs ? "the subject did so, with no bias: exact"
                                  : "the subject gave that: exact");
    } else if (o->repeated_inputs) {
        for (; w < o->witnesses + o->witness_count; w++) {
            g_autofree char *call = witness_text(row, w);
            printf("%s: %s: %s\n", w->within ? "within-ulp" : "failing", row_cause_name(row, w->cause), call);
        }
    } else if (row->check.against || check_joins_lanes(&row->check) || row->convention != CONVENTION_PLAIN) {
        g_autofree char *call = witness_text(row, w);
        printf("%s: %s\n", w->within ? "within-ulp" : "failing", call);
    } else {
        if (row->check.packed)
            printf("in the %s lane:\n", w->lane ? "high" : "low");
        explain_result(stdout, &lane, x, lane_of(result_shape(row, w), w->got, (uint32_t)w->lane));
    }
    return o->status == STATUS_FAIL ? EXIT_FAILED : EXIT_PASSED;
}

static int explain_subject(const struct options *o, struct plan *plan, GError **error) {
    const struct subject *s = plan_subject(plan, 0);
    if (plan->subjects->len > 1) {
        g_autofree char *first = check_label(&s->check, s->convention);
        g_autofree char *second =
            check_label(&plan_subject(plan, 1)->check, plan_subject(plan, 1)->convention);
        return fail(
            error, FAULT_INPUT,
            "%u subjects match, such as %s [%s] and %s [%s]; choose one with --format, --op, --from or --round",
            plan->subjects->len, s->name, first, plan_subject(plan, 1)->name, second);
    }
    if (o->settings.only_case.n)
        return explain_subject_case(o, plan, error);
    if (check_block(&s->check))
        return explain_subject_block(o, plan, error);
    g_auto(Record) record = {0};
    g_auto(Job) job = {.options.command = o->argv};
    g_autoptr(Second) second = NULL;
    plan->settings.has_only_input = true;
    plan->settings.repeats_only_input = check_is_stochastic(&s->check) && o->arguments &&
                                        g_strv_length(o->arguments) == operation_arity(s->check.op);
    if (!parse_operands(o, &s->check, &plan->settings.only_input, error) ||
        !second_start(&second, plan, o->filters, o->second, false, error) ||
        !watch_run(&job, plan, NULL, &record, error))
        return EXIT_BAD_INPUT;
    return oracle_open(&s->check, error) ? explain_row(record.rows, plan->settings.only_input) : EXIT_BROKEN;
}

int command_explain(const struct options *o, GError **error) {
    return o->filters.subjects || o->expression ? with_plan(o, explain_subject, error)
                                                : explain_given(o, error);
}
