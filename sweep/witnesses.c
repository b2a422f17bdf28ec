#include "sweep/witnesses.h"
#include "checks/judge.h"
#include "formats/real.h"
#include "sweep/passes.h"
#include <stdlib.h>

// A subject with state may answer differently when it runs again. What it gave first is what a witness shows,
// and a wrong result that only the second run gives is a lapse.
struct rerun {
    struct indexed_result lapse;
    uint16_t lapse_verdict; // 0 if there was none
};

static struct judgement judge_again(struct rerun *rerun, const struct sweep *sweep, struct indexed_result s) {
    struct judgement j = judge_input(sweep->check, sweep->space, s.index, s.got);
    if (j.verdict && !(j.verdict & VERDICT_WITHIN) && !rerun->lapse_verdict)
        *rerun = (struct rerun){s, j.verdict};
    return j;
}

static bool result_at(struct sweep sweep, uint64_t index, uint64_t *got, GError **error) {
    g_autofree uint64_t *results = g_new(uint64_t, TILE);
    sweep.start = index / TILE * TILE;
    sweep.count = TILE;
    if (!source_collect(&sweep, results, error))
        return false;
    *got = load_bits(results, storage_bytes(check_result(sweep.check)), index % TILE);
    return true;
}

static uint64_t both(int lane, uint32_t width, uint64_t own, uint64_t other) {
    return lane ? own << width | other : other << width | own;
}

void witness_join_lanes(struct witness *w, const struct sweep *sweep, uint64_t got, uint64_t want) {
    struct operands x = space_operands(sweep->space, w->index ^ 1);
    const struct encoding *in = sweep->space->domain.operands;
    uint32_t out = lane_bits(check_result(sweep->check));
    int lane = w->lane = (int)(w->index & 1);
    w->operands = operands_of(both(lane, lane_bits(in[0]), w->operands.a, x.a),
                              both(lane, lane_bits(in[1]), w->operands.b, x.b),
                              both(lane, lane_bits(in[2]), w->operands.c, x.c));
    w->got = both(lane, out, w->got, got);
    w->want = both(lane, out, w->want, want);
}

void witness_place_in_call(struct witness *w, const struct sweep *sweep) {
    struct conform_view view = sweep->view;
    w->lane = conventions[sweep->source->convention].calls > 1 ? (int)view.shift : 0;
    if (!check_joins_lanes(sweep->check))
        return;
    w->lane = view.shift != 0;
    w->operands.a = w->operands.a << view.shift | view.other_a;
    w->operands.b = w->operands.b << view.shift | view.other_b;
}

static bool add_other_lane(struct rerun *rerun, const struct sweep *sweep, struct witness *w,
                           GError **error) {
    uint64_t got = 0;
    if (!result_at(*sweep, w->index ^ 1, &got, error))
        return false;
    struct judgement j = judge_again(rerun, sweep, (struct indexed_result){w->index ^ 1, got});
    witness_join_lanes(w, sweep, got, j.verdict ? j.want : got);
    return true;
}

static uint64_t widened(const struct check *check, uint64_t bits) {
    return real_round(check->from->encoding, real_decode(check->format->encoding, bits), ROUND_EVEN);
}

static bool unfold(struct rerun *rerun, struct sweep sweep, struct witness *w, GError **error) {
    uint64_t halves[2];
    for (uint32_t half = 0; half < 2; half++) {
        sweep.view = (struct conform_view){.shift = 16 * half, .raw = true};
        if (!result_at(sweep, w->index, &halves[half], error))
            return false;
    }
    uint32_t whole = (uint32_t)(halves[1] << 16 | halves[0]);
    uint16_t folded =
        conform_fold(whole, (uint32_t)w->operands.a, (int)sweep.check->format->encoding.fraction_bits);
    judge_again(rerun, &sweep, (struct indexed_result){w->index, folded});
    w->got = folded == w->got ? whole : widened(sweep.check, w->got);
    w->want = widened(sweep.check, w->want);
    return true;
}

// What is reported of a witness comes from MPFR, whoever found it.
static bool describe(struct rerun *rerun, const struct sweep *sweep, struct indexed_result s,
                     struct witness *w, GError **error) {
    uint64_t index = s.index % sweep->space->count;
    struct pass pass = pass_of(sweep->check, (uint32_t)(s.index / sweep->space->count));
    struct judgement j = judge_input(&pass.check, sweep->space, index, s.got);
    *w = (struct witness){.index = s.index,
                          .operands = space_operands(sweep->space, index),
                          .got = s.got,
                          .want = j.want,
                          .error = j.error,
                          .cause = bin_of(j.verdict) % CAUSE_COUNT,
                          .within = j.verdict & VERDICT_WITHIN};
    struct sweep in_pass = *sweep;
    in_pass.view = pass.view;
    witness_place_in_call(w, &in_pass);
    if (check_lanes(sweep->check) == 2)
        return add_other_lane(rerun, sweep, w, error);
    return !conventions[sweep->source->convention].widens || unfold(rerun, *sweep, w, error);
}

static int by_index(const void *a, const void *b) {
    uint64_t x = ((const struct indexed_result *)a)->index, y = ((const struct indexed_result *)b)->index;
    return (x > y) - (x < y);
}

static bool describe_all(struct rerun *rerun, const struct sweep *sweep, const struct tally *tally,
                         struct outcome *outcome, GError **error) {
    struct indexed_result results[G_N_ELEMENTS(outcome->witnesses)] = {tally->worst};
    size_t count = tally->worst_error > 0;
    for (int bin = 0; bin < BIN_COUNT; bin++)
        for (int i = 0; i < tally->kept[bin]; i++)
            results[count++] = tally->first[bin][i];
    outcome->witness_count = 0;
    outcome->worst_rank = tally->worst_error;
    qsort(results, count, sizeof *results, by_index);
    for (size_t i = 0; i < count; i++) {
        if (i && results[i].index == results[i - 1].index)
            continue;
        struct witness *w = &outcome->witnesses[outcome->witness_count++];
        if (!describe(rerun, sweep, results[i], w, error))
            return false;
        w->worst = tally->worst_error > 0 && w->index == tally->worst.index;
        outcome->max_ulp = MAX(outcome->max_ulp, w->error);
    }
    return true;
}

// An input counts once, so the lapse takes the place of a result that passed.
static void count_lapse(struct tally *tally, const struct rerun *rerun) {
    uint64_t *passed = &tally->exact;
    for (int bin = CAUSE_COUNT; bin < BIN_COUNT; bin++) {
        int kept = 0;
        passed = *passed ? passed : &tally->counts[bin];
        for (int i = 0; i < tally->kept[bin]; i++)
            if (tally->first[bin][i].index == rerun->lapse.index)
                passed = &tally->counts[bin];
            else
                tally->first[bin][kept++] = tally->first[bin][i];
        tally->kept[bin] = kept;
    }
    --*passed;
    tally->worst = tally->worst.index == rerun->lapse.index ? rerun->lapse : tally->worst;
    tally_count(tally, rerun->lapse_verdict, rerun->lapse);
}

bool witnesses_describe(const struct sweep *sweep, struct tally *tally, struct outcome *outcome,
                        GError **error) {
    struct rerun rerun = {0};
    if (!describe_all(&rerun, sweep, tally, outcome, error))
        return false;
    if (!rerun.lapse_verdict || sum_of_causes(tally->counts))
        return true;
    count_lapse(tally, &rerun);
    failure_sink_locate(tally->failures, tally->failures->count - 1, sweep->space, 0);
    return describe_all(&rerun, sweep, tally, outcome, error);
}
