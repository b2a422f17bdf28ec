// A row counts as one result, and is within-ulp if each of its elements is the rounding of a value inside a
// proven interval.
#include "checks/family.h"
#include "checks/rows/faults.h"
#include "checks/rows/screens.h"
#include "checks/rows/truth.h"
#include "enumerators/rows/cases.h"
#include "enumerators/squares32.h"

// MPFR takes a hundred times as long as the screen, so it audits one row in so many, and a few results of
// each. It also confirms a case's first failure, where the row is short.
enum { ROWS_PER_AUDIT = 256, LONGEST_AUDITED = 4097, AUDITED_RESULTS = 8, LONGEST_CONFIRMED = 64 };

static const void *results_of(const struct answered_case *answered, const struct row_call *call,
                              uint64_t row) {
    return (const char *)answered->arrays.results[0] +
           row * row_results(call) * element_bytes(answered->domain->result);
}

static bool is_audited(const struct answered_case *answered, uint64_t row) {
    const struct array_case *t = answered->array_case;
    return t->n <= LONGEST_AUDITED &&
           seeded_word(answered->domain->seed + t->pattern, t->n << 32 | (t->position + row)) %
                   ROWS_PER_AUDIT ==
               0;
}

static bool audit_row(const struct enclosures *e, const void *results, uint64_t count, uint64_t place,
                      GError **error) {
    uint64_t step = count / AUDITED_RESULTS + 1;
    for (uint64_t i = place % step; i < count; i += step)
        if (!enclosures_audit(e, results, i, error))
            return false;
    return true;
}

static void judge_as_modelled(const struct answered_case *answered, struct row_call *call,
                              struct enclosures *e, struct array_tally *tally) {
    imitate_call_faults(call, answered->faults);
    for (uint64_t row = 0; row < answered->array_case->m; row++) {
        const void *results = results_of(answered, call, row);
        row_call_read(call, answered, row);
        imitate_row_faults(call, answered->faults);
        enclose_row(call, e);
        struct group_verdict v = enclosures_judge(e, results, row_results(call));
        bool passes = v.class != GROUP_FAILING;
        if (!faults_explain(call, answered->faults, e, results, passes))
            tally->counts[passes ? BOUND_GROSS : v.cause]++;
    }
}

static bool judge_rows(const struct answered_case *answered, struct array_tally *tally, GError **error) {
    g_auto(RowCall) call = row_call_new(answered);
    g_auto(Enclosures) e = enclosures_new(answered->check, call.loops, row_results(&call));
    if (answered->modelled) {
        judge_as_modelled(answered, &call, &e, tally);
        return true;
    }
    g_auto(RowTruth) truth;
    row_truth_init(&truth, &call, &e);
    for (uint64_t row = 0, count = row_results(&call); row < answered->array_case->m; row++) {
        const void *results = results_of(answered, &call, row);
        row_call_read(&call, answered, row);
        row_truth_forget(&truth);
        enclose_row(&call, &e);
        struct group_verdict v = enclosures_judge(&e, results, count);
        bool confirms = v.class == GROUP_FAILING && !tally->counts[v.cause] && call.n <= LONGEST_CONFIRMED;
        if (confirms || is_audited(answered, row)) {
            tally->audited++;
            if (!audit_row(&e, results, count, v.finding.place, error))
                return false;
        }
        count_group(tally, &e, v, results, count, row * count);
    }
    return true;
}

static void explain(FILE *out, const struct answered_case *answered, uint64_t place) {
    enum { MOST_SHOWN = 16 };
    g_auto(RowCall) call = row_call_new(answered);
    g_auto(Enclosures) e = enclosures_new(answered->check, call.loops, row_results(&call));
    g_auto(RowTruth) truth;
    uint64_t row = place / row_results(&call), column = place % row_results(&call);
    row_truth_init(&truth, &call, &e);
    row_call_read(&call, answered, row);
    enclose_row(&call, &e);
    fprintf(out, "  row %ju of x:", (uintmax_t)row);
    for (uint64_t i = 0; i < MIN(call.n, MOST_SHOWN); i++)
        fprintf(out, " %.9g", call.x.values[i]);
    fputs(call.n > MOST_SHOWN ? " ...\n" : "\n", out);
    if (row_results(&call) > 1)
        fprintf(out, "  in column %ju, x is %.9g\n", (uintmax_t)column, call.x.values[column]);
    if (row_is_one_of(call.function, ROWS_NORM))
        fprintf(out, "  the weight is %.9g, the bias %.9g and eps %.9g\n", call.weight.values[column],
                call.bias.values[column], call.eps);
    enclosures_explain(out, &e, column);
}

static void describe(const struct check *check, struct array_domain *domain) {
    domain->maker = row_is_one_of(check->op->row, ROWS_MAXIMUM) ? &maximum_row_cases : &summing_row_cases;
    domain->terms = &check->array.row;
}

static bool is_judged(const struct format *format) {
    struct encoding e = format->encoding;
    return !format->block && e.kind == KIND_FLOAT && has_sign_bit(e) && e.width <= 32;
}

static const char *problem_of_rows(const struct check *check, GError **why) {
    for (uint32_t i = 0; i <= check->op->prototype->operand_count; i++)
        if (!is_judged(i ? operand_format(check, i - 1) : check->format))
            return "its operands and results are in signed floating-point formats of up to 32 bits";
    if (check->array.nans != NANS_ABOVE && check->array.nans != NANS_BELOW)
        return "'nans' is 'above', which keeps a NaN, or 'below', which passes over it";
    struct array_domain domain = array_domain_of(check, 0);
    struct array_case shape = check->array.limits.shape;
    shape.pattern = PATTERN_normal;
    if (shape.n && !case_validate(&domain, &shape, why)) {
        g_prefix_error(why, "bad 'shape': ");
        return (*why)->message;
    }
    return problem_of_arithmetic(check);
}

static bool validate(const struct check *check, GError **error) {
    g_autoptr(GError) why = NULL;
    return array_validate(check, problem_of_rows(check, &why), error);
}

static bool has_one_answer(const struct check *check, int cause) {
    (void)check;
    return cause < ARRAY_NOT_WRITTEN || cause == BOUND_EXACT_MISSED;
}

const struct family row_family = {
    .name = "row",
    .counts = "rows",
    .causes = {BOUND_CAUSES},
    .has_proven_bound = true,
    .validate = validate,
    .cases = &summing_row_cases,
    .describe = describe,
    .judge = judge_rows,
    .has_one_answer = has_one_answer,
    .isolate = isolate_row,
    .explain = explain,
    .faults = row_faults,
};
