#include "sweep/judge_range.h"
#include "sweep/long_calls.h"
#include "sweep/passes.h"
#include "sweep/witnesses.h"

// The evidence of a pass or of all of them, and the long calls that its kept results came from.
struct findings {
    struct screen *screen;
    struct evidence evidence;
    GHashTable *call_lengths; // by index
    uint32_t audited;
};

static void note_call(struct findings *f, const struct sweep *stretch, const uint32_t *lengths,
                      struct indexed_result s) {
    if (s.index - stretch->start < stretch->count)
        g_hash_table_insert(f->call_lengths, GSIZE_TO_POINTER(s.index),
                            GUINT_TO_POINTER(lengths[s.index - stretch->start]));
}

static bool judge_stretch(const struct sweep *stretch, const uint32_t *lengths, void *findings,
                          GError **error) {
    struct findings *f = findings;
    const struct tally *tally = &f->evidence.tally;
    if (!screen_judge(f->screen, stretch, &f->evidence, error))
        return false;
    if (!lengths)
        return true;
    note_call(f, stretch, lengths, tally->worst);
    for (int bin = 0; bin < BIN_COUNT; bin++)
        for (int i = 0; i < tally->kept[bin]; i++)
            note_call(f, stretch, lengths, tally->first[bin][i]);
    return true;
}

static enum sweep_end judge_pass(struct sweep sweep, uint32_t number, struct findings *total,
                                 GError **error) {
    g_autofree struct error_map *error_map = g_new0(struct error_map, 1);
    g_autofree struct audit *audit = g_new0(struct audit, 1);
    struct failure_sink *failures = total->evidence.tally.failures;
    struct pass pass = pass_of(sweep.check, number);
    struct findings found = {total->screen,
                             {{.failures = failures}, error_map, audit, total->evidence.detailed},
                             total->call_lengths};
    uint64_t listed = failures->count;
    sweep.check = &pass.check;
    sweep.view = pass.view;
    uint64_t screened = total->screen->audited ? screen_share(total->screen, &sweep) : 0;
    if (screened)
        audit_plan(audit, sweep.space, sweep.start, screened);
    if (!for_each_stretch(total->screen, &sweep, judge_stretch, &found, error))
        return SWEEP_SOURCE_FAILED;
    if (!audit_samples(audit, sweep.check, sweep.space, error) ||
        !audit_tally(&found.evidence.tally, sweep.check, sweep.space, sweep.count, error))
        return SWEEP_UNSOUND;
    failure_sink_locate(failures, listed, sweep.space, number);
    error_map_merge(total->evidence.error_map, error_map, 2 * number + 1);
    tally_merge(&total->evidence.tally, &found.evidence.tally, number * sweep.space->count);
    total->audited += audit->wanted + (uint32_t)(sweep.count - screened);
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

enum sweep_end judge_range(struct screen *screen, struct sweep sweep, bool detailed, struct outcome *outcome,
                           GArray **failures, GError **error) {
    if (screen->judge_range)
        return screen->judge_range(sweep, outcome, failures, error);
    int64_t began = g_get_monotonic_time();
    g_autoptr(GHashTable) call_lengths = g_hash_table_new(NULL, NULL);
    g_autofree struct error_map *error_map = g_new0(struct error_map, 1);
    g_autofree struct failure_sink *sink = failure_sink_new();
    struct findings found = {screen, {{.failures = sink}, error_map, .detailed = detailed}, call_lengths};
    struct tally *tally = &found.evidence.tally;
    for (uint32_t number = 0; number < passes_of(sweep.check, sweep.source->convention); number++) {
        enum sweep_end end = judge_pass(sweep, number, &found, error);
        if (end != SWEEP_JUDGED)
            return end;
    }
    struct outcome judged = {.audited = found.audited};
    if (!witnesses_describe(&sweep, tally, &judged, error))
        return SWEEP_SOURCE_FAILED;
    for (struct witness *w = judged.witnesses; w < judged.witnesses + judged.witness_count; w++)
        w->length = GPOINTER_TO_UINT(g_hash_table_lookup(call_lengths, GSIZE_TO_POINTER(w->index)));
    outcome_conclude(&judged, tally->exact, tally->counts, began);
    judged.bound_used = tally->bound_used;
    judged.undecided = tally->undecided;
    outcome_take_error_map(&judged, error_map);
    *outcome = judged;
    failures_append(failures, sink->entries, sink->count);
    return SWEEP_JUDGED;
}
