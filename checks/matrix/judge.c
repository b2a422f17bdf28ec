#include "checks/matrix/judge.h"
#include "enumerators/squares32.h"

// MPFR takes hundreds of times as long as the screen.
enum { RESULTS_PER_AUDIT = 4096, MOST_ROWS_PER_AUDIT = 256 };

// A convolution's row is a whole channel of an image.
static bool walk_rows(row_walk *walk, struct matrix_judge judge, GError **error) {
    const struct answered_case *answered = judge.answered;
    uint64_t rows = case_results(answered->domain, answered->array_case);
    judge.loops = answered->screens->arrays;
    judge.arithmetic = arithmetic_of(answered->check);
    judge.width = dimensions_elements(case_form(answered->domain, answered->array_case).results[0]) / rows;
    judge.audit_period = CLAMP(RESULTS_PER_AUDIT / judge.width, 1, MOST_ROWS_PER_AUDIT);
    judge.enclosures = enclosures_new(answered->check, judge.loops, judge.width);
    bool sound = walk(&judge, error);
    enclosures_clear(&judge.enclosures);
    return sound;
}

bool matrix_judge_case(row_walk *walk, const struct answered_case *answered, struct array_tally *tally,
                       GError **error) {
    // Only a diagnosis meets such a case.
    if (answered->check->array.matrix.finite_only && answered->array_case->pattern == PATTERN_hazards)
        return true;
    return walk_rows(walk, (struct matrix_judge){answered, .tally = tally}, error);
}

void matrix_explain(row_walk *walk, FILE *out, const struct answered_case *answered, uint64_t place) {
    walk_rows(walk, (struct matrix_judge){answered, .explanation = out, .place = place}, NULL);
}

// MPFR also confirms a case's first failure of each cause.
static bool audit(struct matrix_judge *judge, uint64_t row, const void *results, struct group_verdict v,
                  GError **error) {
    const struct array_case *t = judge->answered->array_case;
    uint32_t word = seeded_word(judge->answered->domain->seed + t->variant + t->k, t->n << 32 | row);
    bool confirms = v.class == GROUP_FAILING && !judge->tally->counts[v.cause];
    if (!confirms && word % judge->audit_period)
        return true;
    judge->tally->audited++;
    return enclosures_audit(&judge->enclosures, results,
                            confirms ? v.finding.place : (word >> 8) % judge->width, error);
}

static bool try_row(struct matrix_judge *judge, uint64_t row, GError **error) {
    const struct answered_case *answered = judge->answered;
    struct enclosures *e = &judge->enclosures;
    uint32_t bytes = element_bytes(answered->domain->result);
    char *results = (char *)answered->trial_results + row * judge->width * bytes;
    for (uint64_t i = 0; i < judge->width; i++)
        store_bits(results, bytes, i,
                   enclosures_trial(e, i, seeded_word(answered->array_case->variant + row, i)));
    enclosures_judge(e, results, judge->width);
    for (uint64_t i = 0; i < judge->width; i++, judge->tally->audited++) {
        judge->tally->exact += e->shares[i] == SHARE_OF_EXACT;
        if (!enclosures_audit(e, results, i, error))
            return false;
    }
    return true;
}

bool matrix_judge_row(struct matrix_judge *judge, uint64_t row, true_value *truth, void *context,
                      GError **error) {
    const struct answered_case *answered = judge->answered;
    const char *results = (const char *)answered->arrays.results[0] +
                          row * judge->width * element_bytes(answered->domain->result);
    struct enclosures *e = &judge->enclosures;
    e->true_value = answered->modelled ? NULL : truth;
    e->context = context;
    if (judge->explanation) {
        enclosures_explain(judge->explanation, e, judge->place % judge->width);
        return true;
    }
    if (answered->trial_results)
        return try_row(judge, row, error);
    struct group_verdict v = enclosures_judge(e, results, judge->width);
    if (answered->modelled) {
        judge->tally->counts[v.cause] += v.class == GROUP_FAILING;
        return true;
    }
    if (!audit(judge, row, results, v, error))
        return false;
    count_group(judge->tally, e, v, results, judge->width, row * judge->width);
    return true;
}

uint64_t steps_taken(const struct matrix_judge *judge, uint64_t steps) {
    for (int fault = 0; fault < TAIL_FAULTS; fault++)
        if (imitates(judge, fault))
            return fault ? steps >> fault << fault : steps - 1;
    return steps;
}
