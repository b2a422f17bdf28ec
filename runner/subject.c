#include "runner/subject.h"
#include "checks/judge.h"
#include <stdlib.h>

static bool judge_each(struct engine *engine, const struct sweep *sweep, struct tally *tally,
                       GError **error) {
    uint32_t bytes = storage_bytes(check_result(sweep->check));
    g_autofree void *results = g_malloc(sweep->count * bytes);
    if (!engine->collect(engine, sweep, results, error))
        return false;
    for (uint64_t i = 0; i < sweep->count; i++)
        tally_judge(tally, sweep->check, space_operands(sweep->space, i),
                    (struct sighting){i, load_bits(results, bytes, i)});
    sweep_advance(sweep, sweep->count);
    return true;
}

// What is reported of a witness comes from MPFR, whoever found it.
static struct witness *add_witness(struct outcome *outcome, const struct sweep *sweep, struct sighting s) {
    for (int i = 0; i < outcome->witness_count; i++)
        if (outcome->witnesses[i].index == s.index)
            return &outcome->witnesses[i];
    struct operands x = space_operands(sweep->space, s.index);
    struct judgement j = judge(sweep->check, x, s.got);
    outcome->witnesses[outcome->witness_count] = (struct witness){
        s.index, x, s.got, j.want, j.error, bin_of(j.verdict) % CAUSE_COUNT, j.verdict & VERDICT_WITHIN,
        false};
    return &outcome->witnesses[outcome->witness_count++];
}

static int by_index(const void *a, const void *b) {
    uint64_t x = ((const struct witness *)a)->index, y = ((const struct witness *)b)->index;
    return (x > y) - (x < y);
}

static void describe(struct outcome *outcome, const struct sweep *sweep, const struct tally *tally) {
    outcome->exact = tally->exact;
    memcpy(outcome->failing, tally->counts, sizeof outcome->failing);
    memcpy(outcome->within, tally->counts + CAUSE_COUNT, sizeof outcome->within);
    outcome->status = sum_of_causes(outcome->failing) ? STATUS_FAIL : STATUS_PASS;
    for (int bin = 0; bin < BIN_COUNT; bin++)
        for (int i = 0; i < tally->kept[bin]; i++)
            add_witness(outcome, sweep, tally->first[bin][i]);
    if (tally->worst_error > 0)
        add_witness(outcome, sweep, tally->worst)->worst = true;
    for (int i = 0; i < outcome->witness_count; i++)
        outcome->max_ulp = MAX(outcome->max_ulp, outcome->witnesses[i].error);
    qsort(outcome->witnesses, (size_t)outcome->witness_count, sizeof *outcome->witnesses, by_index);
}

enum sweep_end subject_judge(struct engine *engine, struct sweep sweep, struct outcome *outcome,
                             GError **error) {
    int64_t began = g_get_monotonic_time();
    bool screened = check_rules(sweep.check).screen != SCREEN_NONE;
    g_autofree struct audit *audit = g_new0(struct audit, 1);
    struct tally tally = {0};
    sweep.count = sweep.space->count;
    sweep.audit = audit;
    if (screened)
        audit_plan(audit, sweep.space);
    if (!(screened ? engine->screen : judge_each)(engine, &sweep, &tally, error))
        return SWEEP_DEVICE_FAILED;
    if (!audit_samples(audit, sweep.check, sweep.space, error) ||
        !audit_tally(&tally, sweep.check, sweep.space, error))
        return SWEEP_UNSOUND;
    describe(outcome, &sweep, &tally);
    outcome->audited = screened ? audit->count : (uint32_t)sweep.count;
    outcome->seconds = (double)(g_get_monotonic_time() - began) / 1e6;
    return SWEEP_JUDGED;
}
