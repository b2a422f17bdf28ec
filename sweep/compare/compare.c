// The screen of a comparison: it holds the bits of the sweep's source against those of its other one.
#include "support/parallel.h"
#include "sweep/compare/sides.h"
#include "sweep/judge_range.h"
#include "sweep/passes.h"
#include "sweep/witnesses.h"

enum { PIECE = 1 << 16, PIECES = MOST_ASKED_AHEAD / PIECE };

// What one thread found.
struct share {
    struct tally tally;
    struct error_map error_map;
};

// A chunk of one pass, with both sides' results.
struct chunk {
    struct sweep sweep;
    uint32_t pass;
    struct encoding result;
    char *own, *other;
    struct share *shares;
    GArray *differences[PIECES];
};

static struct sweep piece_of(const struct chunk *c, uint64_t piece) {
    return sweep_part(&c->sweep, c->sweep.start + piece * PIECE, MIN(PIECE, c->sweep.count - piece * PIECE));
}

// A second implementation in a process of its own works while this one does.
static bool collect(struct chunk *c, GError **error) {
    struct sweep others = c->sweep;
    others.source = c->sweep.other;
    if (others.source->ask_ahead)
        others.source->ask_ahead(&others);
    return source_collect_all(&c->sweep, c->own, error) && source_collect_all(&others, c->other, error);
}

static void compare_piece(void *context, int thread, uint64_t piece) {
    struct chunk *c = context;
    struct share *share = &c->shares[thread];
    struct sweep part = piece_of(c, piece);
    struct domain d = part.space->domain;
    uint32_t bytes = storage_bytes(c->result);
    GArray *found = g_array_set_size(c->differences[piece], 0);
    for (uint64_t at = piece * PIECE, end = at + part.count; at < end; at += BLOCK) {
        uint64_t count = MIN(BLOCK, end - at);
        if (!memcmp(c->own + at * bytes, c->other + at * bytes, count * bytes))
            continue;
        for (uint64_t i = at; i < at + count; i++) {
            uint64_t got = load_bits(c->own, bytes, i), other = load_bits(c->other, bytes, i);
            if (got == other || !results_differ(c->result, got, other))
                continue;
            struct indexed_result s = {c->sweep.start + i, got};
            struct difference difference = {s.index, space_operands(part.space, s.index), got, other};
            double distance = results_distance(c->result, got, other);
            g_array_append_val(found, difference);
            tally_count(&share->tally, CAUSE_BIT(GROSS), s);
            tally_worst(&share->tally, distance, s);
            error_map_add(
                &share->error_map, d.operand, d.arity,
                (struct inexact){s.index, got, difference.x, CAUSE_BIT(GROSS), size_of_error(distance)});
        }
    }
    sweep_advance(&part, part.count);
}

static uint64_t result_at(const struct chunk *c, const char *results, uint64_t index) {
    return load_bits(results, storage_bytes(c->result), index - c->sweep.start);
}

static struct witness witness_at(const struct chunk *c, const struct check *check, uint64_t index) {
    const struct space *space = c->sweep.space;
    struct witness w = {.index = c->pass * space->count + index,
                        .operands = space_operands(space, index),
                        .got = result_at(c, c->own, index),
                        .want = result_at(c, c->other, index),
                        .cause = (enum cause)CAUSE_DIFFERS};
    w.error = results_distance(c->result, w.got, w.want);
    w.right = right_side_of(check, w.operands, w.got, w.want);
    witness_place_in_call(&w, &c->sweep);
    if (check_lanes(check) == 2)
        witness_join_lanes(&w, &c->sweep, result_at(c, c->own, index ^ 1), result_at(c, c->other, index ^ 1));
    return w;
}

// The first differences of the chunk and its widest one, while both sides' results are still at hand.
static void add_witnesses(const struct chunk *c, const struct check *check, const struct tally *tally,
                          struct outcome *part) {
    bool has_worst = tally->worst_error == 0;
    for (int i = 0; i < tally->kept[CAUSE_DIFFERS]; i++) {
        struct witness *w = &part->witnesses[part->witness_count++];
        *w = witness_at(c, check, tally->first[CAUSE_DIFFERS][i].index);
        w->worst = !has_worst && tally->first[CAUSE_DIFFERS][i].index == tally->worst.index;
        has_worst |= w->worst;
    }
    if (!has_worst) {
        part->witnesses[part->witness_count] = witness_at(c, check, tally->worst.index);
        part->witnesses[part->witness_count++].worst = true;
    }
    part->max_ulp = part->worst_rank = tally->worst_error;
}

struct comparison {
    struct chunk chunk;
    const struct check *check;
    struct failure_sink *failures;
    struct side_judge *sides; // may be NULL
    struct outcome total, part;
    struct error_map error_map;
};

static enum sweep_end compare_chunk(struct comparison *k, GError **error) {
    struct chunk *c = &k->chunk;
    int jobs = MIN(c->sweep.crew.jobs, PIECES);
    uint64_t pieces = (c->sweep.count + PIECE - 1) / PIECE;
    if (!collect(c, error))
        return SWEEP_SOURCE_FAILED;
    if (!memcmp(c->own, c->other, c->sweep.count * storage_bytes(c->result))) {
        k->total.exact += c->sweep.count;
        sweep_advance(&c->sweep, c->sweep.count);
        return SWEEP_JUDGED;
    }
    for (int i = 0; i < jobs; i++)
        c->shares[i] = (struct share){.tally.failures = k->failures};
    parallel_for(jobs, pieces, compare_piece, c);
    struct tally tally = {0};
    memset(&k->error_map, 0, sizeof k->error_map);
    for (int i = 0; i < jobs; i++) {
        tally_merge(&tally, &c->shares[i].tally, 0);
        error_map_merge(&k->error_map, &c->shares[i].error_map, 2 * c->pass + 1);
    }
    k->part = (struct outcome){0};
    outcome_conclude(&k->part, c->sweep.count - tally.counts[CAUSE_DIFFERS], tally.counts, 0);
    outcome_take_error_map(&k->part, &k->error_map);
    add_witnesses(c, k->check, &tally, &k->part);
    outcome_add(&k->total, &k->part);
    enum sweep_end end = SWEEP_JUDGED;
    for (uint64_t piece = 0; piece < pieces && k->sides && end == SWEEP_JUDGED; piece++)
        end = side_judge_add(k->sides, c->differences[piece], error);
    return end;
}

static enum sweep_end compare_passes(struct comparison *k, struct sweep sweep, GError **error) {
    enum sweep_end end = SWEEP_JUDGED;
    for (uint32_t number = 0; number < passes_of(sweep.check, sweep.source->convention); number++) {
        uint64_t listed = k->failures->count;
        sweep.view = pass_of(sweep.check, number).view;
        k->chunk.pass = number;
        for (uint64_t done = 0; done < sweep.count && end == SWEEP_JUDGED; done += MOST_ASKED_AHEAD) {
            k->chunk.sweep =
                sweep_part(&sweep, sweep.start + done, MIN(MOST_ASKED_AHEAD, sweep.count - done));
            end = compare_chunk(k, error);
        }
        failure_sink_locate(k->failures, listed, sweep.space, number);
    }
    return end == SWEEP_JUDGED && k->sides ? side_judge_finish(k->sides, error) : end;
}

static enum sweep_end compare_range(struct sweep sweep, struct outcome *outcome, GArray **failures,
                                    GError **error) {
    int64_t began = g_get_monotonic_time();
    struct encoding result = check_result(sweep.check);
    struct sides sides = {0};
    g_autofree struct comparison *k = g_new0(struct comparison, 1);
    g_autofree struct failure_sink *sink = failure_sink_new();
    g_autofree struct share *shares = g_new(struct share, (gsize)MIN(sweep.crew.jobs, PIECES));
    g_autofree char *own = g_malloc_n(MOST_ASKED_AHEAD, storage_bytes(result));
    g_autofree char *other = g_malloc_n(MOST_ASKED_AHEAD, storage_bytes(result));
    g_autoptr(SideJudge) side_judge = side_judge_new(&sweep, &sides);
    k->chunk = (struct chunk){.result = result, .own = own, .other = other, .shares = shares};
    k->check = sweep.check;
    k->failures = sink;
    k->sides = side_judge;
    for (int i = 0; i < PIECES; i++)
        k->chunk.differences[i] = g_array_new(false, false, sizeof(struct difference));
    enum sweep_end end = compare_passes(k, sweep, error);
    for (int i = 0; i < PIECES; i++)
        g_array_unref(k->chunk.differences[i]);
    if (end != SWEEP_JUDGED)
        return end;
    *outcome = k->total;
    outcome->sides = sides;
    outcome->status = sum_of_causes(outcome->failing) ? STATUS_FAIL : STATUS_PASS;
    outcome->seconds = (double)(g_get_monotonic_time() - began) / 1e6;
    failures_append(failures, sink->entries, sink->count);
    return SWEEP_JUDGED;
}

struct screen *comparison_screen_open(const struct sweep *sweep, uint32_t fault_model, GError **error) {
    (void)fault_model, (void)error;
    struct screen screen = {.judge_range = compare_range, .second = 1 << 22};
    return sweep->check->against ? g_memdup2(&screen, sizeof screen) : NULL;
}
