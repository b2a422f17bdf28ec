#include "runner/witnesses.h"
#include "checks/judge.h"
#include "formats/real.h"
#include "runner/passes.h"
#include <stdlib.h>

static bool result_at(struct engine *engine, struct sweep sweep, uint64_t index, uint64_t *got,
                      GError **error) {
    g_autofree uint64_t *results = g_new(uint64_t, TILE);
    sweep.start = index / TILE * TILE;
    sweep.count = TILE;
    if (!engine->collect(engine, &sweep, results, error))
        return false;
    *got = load_bits(results, storage_bytes(check_result(sweep.check)), index % TILE);
    return true;
}

static uint64_t both(int lane, uint32_t width, uint64_t own, uint64_t other) {
    return lane ? own << width | other : other << width | own;
}

static bool add_other_lane(struct engine *engine, const struct sweep *sweep, struct witness *w,
                           GError **error) {
    uint64_t got = 0;
    if (!result_at(engine, *sweep, w->index ^ 1, &got, error))
        return false;
    struct operands x = space_operands(sweep->space, w->index ^ 1);
    struct judgement j = judge_input(sweep->check, sweep->space, w->index ^ 1, got);
    uint32_t in = lane_bits(sweep->space->domain.operand), out = lane_bits(check_result(sweep->check));
    int lane = w->lane = (int)(w->index & 1);
    w->operands = operands_of(both(lane, in, w->operands.a, x.a), both(lane, in, w->operands.b, x.b),
                              both(lane, in, w->operands.c, x.c));
    w->got = both(lane, out, w->got, got);
    w->want = both(lane, out, w->want, j.verdict ? j.want : got);
    return true;
}

static bool unfold(struct engine *engine, struct sweep sweep, struct witness *w, GError **error) {
    uint64_t halves[2];
    for (uint32_t half = 0; half < 2; half++) {
        sweep.view = (struct conform_view){.shift = 16 * half, .raw = true};
        if (!result_at(engine, sweep, w->index, &halves[half], error))
            return false;
    }
    w->got = halves[1] << 16 | halves[0];
    w->want = real_round(sweep.check->from->encoding, real_decode(sweep.check->format->encoding, w->want),
                         ROUND_EVEN);
    return true;
}

// What is reported of a witness comes from MPFR, whoever found it.
static bool describe(struct engine *engine, const struct sweep *sweep, struct sighting s, struct witness *w,
                     GError **error) {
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
    w->lane = sweep->check->whole_array ? (int)pass.view.shift : 0;
    if (check_joins_lanes(sweep->check)) {
        w->lane = pass.view.shift != 0;
        w->operands.a = w->operands.a << pass.view.shift | pass.view.other_a;
        w->operands.b = w->operands.b << pass.view.shift | pass.view.other_b;
        return true;
    }
    if (sweep->check->packed)
        return add_other_lane(engine, sweep, w, error);
    return !sweep->check->widened || unfold(engine, *sweep, w, error);
}

static int by_index(const void *a, const void *b) {
    uint64_t x = ((const struct sighting *)a)->index, y = ((const struct sighting *)b)->index;
    return (x > y) - (x < y);
}

bool witnesses_describe(struct engine *engine, const struct sweep *sweep, const struct tally *tally,
                        struct outcome *outcome, GError **error) {
    struct sighting sightings[G_N_ELEMENTS(outcome->witnesses)] = {tally->worst};
    size_t count = tally->worst_error > 0;
    for (int bin = 0; bin < BIN_COUNT; bin++)
        for (int i = 0; i < tally->kept[bin]; i++)
            sightings[count++] = tally->first[bin][i];
    outcome->worst_rank = tally->worst_error;
    qsort(sightings, count, sizeof *sightings, by_index);
    for (size_t i = 0; i < count; i++) {
        if (i && sightings[i].index == sightings[i - 1].index)
            continue;
        struct witness *w = &outcome->witnesses[outcome->witness_count++];
        if (!describe(engine, sweep, sightings[i], w, error))
            return false;
        w->worst = tally->worst_error > 0 && w->index == tally->worst.index;
        outcome->max_ulp = MAX(outcome->max_ulp, w->error);
    }
    return true;
}
