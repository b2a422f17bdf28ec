#include "runner/subject.h"
#include "runner/passes.h"
#include "runner/witnesses.h"
#include "support/parallel.h"

struct judging {
    const struct sweep *sweep;
    const void *results;
    struct tally *tallies;
};

static void judge_block(void *context, int thread, uint64_t block) {
    const struct judging *j = context;
    const struct sweep *sweep = j->sweep;
    uint32_t bytes = storage_bytes(check_result(sweep->check));
    uint64_t first = block * BLOCK, end = MIN(first + BLOCK, sweep->space->count - sweep->start);
    for (uint64_t i = first; i < end; i++)
        tally_judge(&j->tallies[thread], sweep->check, sweep->space,
                    (struct sighting){sweep->start + i, load_bits(j->results, bytes, i)});
    // MPFR keeps constants such as pi for each thread.
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    sweep_advance(sweep, end > first ? end - first : 0);
}

static bool judge_each(struct engine *engine, const struct sweep *whole, struct tally *tally,
                       GError **error) {
    g_autofree uint64_t *results = g_new(uint64_t, MOST_COLLECTED);
    g_autofree struct tally *tallies = g_new0(struct tally, (gsize)engine->jobs);
    struct sweep part = *whole;
    for (; part.start < whole->count; part.start += part.count) {
        part.count = CLAMP(whole->count - part.start, TILE, MOST_COLLECTED);
        if (!engine->collect(engine, &part, results, error))
            return false;
        uint64_t blocks = part.count / BLOCK;
        parallel_for((int)MIN((uint64_t)engine->jobs, blocks), blocks, judge_block,
                     &(struct judging){&part, results, tallies});
    }
    for (int i = 0; i < engine->jobs; i++)
        tally_merge(tally, &tallies[i], 0);
    return true;
}

static enum sweep_end run_pass(struct engine *engine, struct sweep sweep, uint32_t number,
                               struct tally *total, uint32_t *audited, GError **error) {
    bool screened = check_rules(sweep.check).screen != SCREEN_NONE;
    g_autofree struct audit *audit = g_new0(struct audit, 1);
    struct pass pass = pass_of(sweep.check, number);
    struct tally tally = {0};
    sweep.check = &pass.check;
    sweep.view = pass.view;
    sweep.count = sweep.space->count;
    sweep.audit = audit;
    if (screened)
        audit_plan(audit, sweep.space);
    if (!(screened ? engine->screen : judge_each)(engine, &sweep, &tally, error))
        return SWEEP_DEVICE_FAILED;
    if (!audit_samples(audit, sweep.check, sweep.space, error) ||
        !audit_tally(&tally, sweep.check, sweep.space, error))
        return SWEEP_UNSOUND;
    tally_merge(total, &tally, number * sweep.count);
    *audited += screened ? audit->count : (uint32_t)sweep.count;
    return SWEEP_JUDGED;
}

void outcome_conclude(struct outcome *outcome, uint64_t exact, const uint64_t counts[BIN_COUNT],
                      int64_t began) {
    outcome->exact = exact;
    memcpy(outcome->failing, counts, sizeof outcome->failing);
    memcpy(outcome->within, counts + CAUSE_COUNT, sizeof outcome->within);
    outcome->status = sum_of_causes(outcome->failing) ? STATUS_FAIL : STATUS_PASS;
    outcome->seconds = (double)(g_get_monotonic_time() - began) / 1e6;
}

enum sweep_end subject_judge(struct engine *engine, struct sweep sweep, struct outcome *outcome,
                             GError **error) {
    int64_t began = g_get_monotonic_time();
    struct tally tally = {0};
    struct outcome judged = {0};
    for (uint32_t number = 0; number < check_passes(sweep.check); number++) {
        enum sweep_end end = run_pass(engine, sweep, number, &tally, &judged.audited, error);
        if (end != SWEEP_JUDGED)
            return end;
    }
    if (!witnesses_describe(engine, &sweep, &tally, &judged, error))
        return SWEEP_DEVICE_FAILED;
    outcome_conclude(&judged, tally.exact, tally.counts, began);
    *outcome = judged;
    return SWEEP_JUDGED;
}
