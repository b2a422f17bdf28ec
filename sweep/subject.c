#include "sweep/subject.h"
#include "support/parallel.h"
#include "sweep/diagnosis.h"
#include "sweep/long_calls.h"
#include "sweep/passes.h"
#include "sweep/witnesses.h"

struct collected {
    const struct sweep *sweep;
    const void *results;
    results_task *task;
    void *context;
};

static void visit_block(void *context, int thread, uint64_t block) {
    const struct collected *c = context;
    uint64_t first = block * BLOCK, end = MIN(first + BLOCK, c->sweep->space->count - c->sweep->start);
    c->task(c->context, thread, c->sweep, first, end, c->results);
    // MPFR keeps constants such as pi for each thread.
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    sweep_advance(c->sweep, end > first ? end - first : 0);
}

bool for_each_result(struct engine *engine, const struct sweep *whole, results_task *task, void *context,
                     GError **error) {
    g_autofree uint64_t *results = g_new(uint64_t, MOST_COLLECTED);
    struct sweep part = *whole;
    for (uint64_t end = whole->start + whole->count; part.start < end; part.start += part.count) {
        part.count = CLAMP(end - part.start, TILE, MOST_COLLECTED);
        size_t offset = (part.start - whole->start) * storage_bytes(check_result(whole->check));
        if (!whole->replay && !engine->collect(engine, &part, results, error))
            return false;
        parallel_for(
            engine->jobs, part.count / BLOCK, visit_block,
            &(struct collected){&part, whole->replay ? (const char *)whole->replay + offset : (char *)results,
                                task, context});
    }
    return true;
}

struct share {
    struct tally tally;
    struct error_map error_map;
};

static void judge_block(void *shares, int thread, const struct sweep *sweep, uint64_t first, uint64_t end,
                        const void *results) {
    struct share *share = (struct share *)shares + thread;
    struct domain d = sweep->space->domain;
    for (uint64_t i = first; i < end; i++) {
        struct indexed_result s = {sweep->start + i,
                                   load_bits(results, storage_bytes(check_result(sweep->check)), i)};
        struct judgement j = tally_judge(&share->tally, sweep->check, sweep->space, s);
        if (j.verdict)
            error_map_add(&share->error_map, d.operand, d.arity,
                          (struct inexact){s.index, s.got, space_operands(sweep->space, s.index), j.verdict,
                                           size_of_error(j.error)});
    }
}

static bool judge_each(struct engine *engine, const struct sweep *sweep, struct tally *tally,
                       GError **error) {
    g_autofree struct share *shares = g_new0(struct share, (gsize)engine->jobs);
    for (int i = 0; i < engine->jobs; i++)
        shares[i].tally.failures = tally->failures;
    if (!for_each_result(engine, sweep, judge_block, shares, error))
        return false;
    for (int i = 0; i < engine->jobs; i++) {
        tally_merge(tally, &shares[i].tally, 0);
        if (tally_total(&shares[i].tally) > shares[i].tally.exact)
            error_map_merge(sweep->error_map, &shares[i].error_map, 1);
    }
    return true;
}

// A pass's tally, and the long calls that its indexed results came from.
struct findings {
    struct tally tally;
    GHashTable *call_lengths; // by index
};

static void note_call(struct findings *f, const struct sweep *stretch, struct indexed_result s) {
    if (s.index - stretch->start < stretch->count)
        g_hash_table_insert(f->call_lengths, GSIZE_TO_POINTER(s.index),
                            GUINT_TO_POINTER(stretch->call_lengths[s.index - stretch->start]));
}

static bool judge_stretch(struct engine *engine, const struct sweep *stretch, void *findings,
                          GError **error) {
    struct findings *f = findings;
    if (!(is_screened(stretch) ? engine->screen : judge_each)(engine, stretch, &f->tally, error))
        return false;
    if (!stretch->call_lengths)
        return true;
    note_call(f, stretch, f->tally.worst);
    for (int bin = 0; bin < BIN_COUNT; bin++)
        for (int i = 0; i < f->tally.kept[bin]; i++)
            note_call(f, stretch, f->tally.first[bin][i]);
    return true;
}

static enum sweep_end run_pass(struct engine *engine, struct sweep sweep, uint32_t number,
                               struct findings *total, uint32_t *audited, GError **error) {
    bool screened = is_screened(&sweep);
    struct error_map *whole_error_map = sweep.error_map;
    g_autofree struct error_map *error_map = sweep.error_map = g_new0(struct error_map, 1);
    g_autofree struct audit *audit = g_new0(struct audit, 1);
    struct pass pass = pass_of(sweep.check, number);
    struct findings found = {{.failures = sweep.failures}, total->call_lengths};
    uint64_t listed = sweep.failures ? sweep.failures->count : 0;
    sweep.check = &pass.check;
    sweep.view = pass.view;
    sweep.audit = audit;
    g_autofree struct table *table =
        screened && !sweep.table && check_is_tabled(sweep.check) ? table_new(sweep.check) : NULL;
    sweep.table = table ? table : sweep.table;
    if (screened)
        audit_plan(audit, sweep.space, sweep.start, sweep.count);
    if (!for_each_stretch(engine, &sweep, judge_stretch, &found, error))
        return SWEEP_DEVICE_FAILED;
    if (!audit_samples(audit, sweep.check, sweep.space, error) ||
        !audit_tally(&found.tally, sweep.check, sweep.space, sweep.count, error))
        return SWEEP_UNSOUND;
    failure_sink_locate(sweep.failures, listed, sweep.space, number);
    error_map_merge(whole_error_map, error_map, 2 * number + 1);
    tally_merge(&total->tally, &found.tally, number * sweep.space->count);
    *audited += screened ? audit->wanted : (uint32_t)sweep.count;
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

enum sweep_end subject_judge_part(struct engine *engine, struct sweep sweep, struct outcome *outcome,
                                  GError **error) {
    int64_t began = g_get_monotonic_time();
    g_autoptr(GHashTable) call_lengths = g_hash_table_new(NULL, NULL);
    struct findings found = {.call_lengths = call_lengths};
    struct outcome judged = {0};
    g_autofree struct error_map *error_map = sweep.error_map = g_new0(struct error_map, 1);
    for (uint32_t number = 0; number < passes_of(sweep.check, sweep.convention); number++) {
        enum sweep_end end = run_pass(engine, sweep, number, &found, &judged.audited, error);
        if (end != SWEEP_JUDGED)
            return end;
    }
    if (!witnesses_describe(engine, &sweep, &found.tally, &judged, error))
        return SWEEP_DEVICE_FAILED;
    for (struct witness *w = judged.witnesses; w < judged.witnesses + judged.witness_count; w++)
        w->length = GPOINTER_TO_UINT(g_hash_table_lookup(call_lengths, GSIZE_TO_POINTER(w->index)));
    outcome_conclude(&judged, found.tally.exact, found.tally.counts, began);
    judged.bound_used = found.tally.bound_used;
    outcome_take_error_map(&judged, error_map);
    *outcome = judged;
    return SWEEP_JUDGED;
}

enum sweep_end subject_judge(struct engine *engine, struct sweep sweep, struct outcome *outcome,
                             GError **error) {
    struct outcome total = {0}, part;
    for (sweep.start = 0; sweep.start < sweep.space->count; sweep.start += sweep.count) {
        sweep.count = MIN(LARGEST_PART, sweep.space->count - sweep.start);
        enum sweep_end end = subject_judge_part(engine, sweep, &part, error);
        if (end != SWEEP_JUDGED)
            return end;
        outcome_add(&total, &part);
    }
    sweep.start = 0;
    sweep.count = sweep.space->count;
    if (total.status == STATUS_FAIL && !sweep.once &&
        !(diagnosis_choose(engine, sweep, &total, &total.diagnosis, error) &&
          diagnosis_count(engine, sweep, &total.diagnosis, error)))
        return SWEEP_DEVICE_FAILED;
    outcome_weigh_diagnosis(&total, 0);
    *outcome = total;
    return SWEEP_JUDGED;
}
