// A step is a batch of lines, which is a small space of its own. Every shard reads every batch, and judges
// its own.
#include "streams/given.h"
#include "streams/marks/marks.h"
#include "streams/tables/batches.h"
#include "streams/word_sets.h"
#include "sweep/diagnosis.h"
#include "sweep/judge_range.h"
#include "sweep/sources/replay.h"

struct text_walk {
    struct walk walk;
    struct stream stream;
    struct domain domain;
    struct batches *reader;
    struct marks marks;
    struct cases *cases; // the last batch that was read
    uint64_t batches, lines;
    bool in_order;         // so far the cases count through every input, as gen writes them
    struct screen *screen; // for whole tiles; NULL until there is one
    // For stochastic rounding; otherwise NULL. The biases are those of the last batch.
    struct word_sets *word_sets;
    struct biases *biases;
};

static uint64_t results_in(const struct walk *walk, struct span span) {
    uint64_t lines = walk->open_ended ? UINT64_MAX : ((const struct text_walk *)walk)->lines;
    return MIN(span.end * MOST_CASES, lines) - MIN(span.start * MOST_CASES, lines);
}

static uint64_t begin(struct walk *walk, struct sweep sweep, GError **error) {
    (void)walk, (void)sweep, (void)error;
    return MOST_CASES;
}

static bool read_batch(struct text_walk *w, GError **error) {
    struct domain d = w->domain;
    if (!batches_next(w->reader, w->cases, error))
        return false;
    for (uint64_t i = 0; i < w->cases->count && w->in_order; i++) {
        struct operands x = domain_input(&d, w->lines + i);
        w->in_order = !memcmp(&x, &w->cases->operands[i], sizeof x);
    }
    for (uint64_t i = 0; i < w->cases->count; i++)
        given_add(w->stream.given, key_of_input(&d, w->cases->operands[i]));
    if (!marks_take(&w->marks, w->cases, error))
        return false;
    if (w->word_sets) {
        g_clear_pointer(&w->biases, biases_free);
        w->biases = biases_new(w->stream.check, 0);
        word_sets_add(w->word_sets, w->cases, w->lines, w->biases);
    }
    w->lines += w->marks.total;
    w->batches++;
    if (w->marks.total == MOST_CASES)
        return true;
    given_settle(w->stream.given);
    w->walk.open_ended = false;
    w->walk.steps = w->batches;
    // A file of all inputs has those of a domain in another order than gen gives them.
    const GArray *distinct = w->stream.given->inputs;
    w->walk.exhaustive = (w->in_order             ? w->lines
                          : d.limited && distinct ? distinct->len
                                                  : 0) >= domain_size(&d);
    return true;
}

// Text cannot be read twice, so a model is chosen on the first cases and only counted on the others.
static enum sweep_end judge_cases(struct text_walk *w, struct sweep sweep, struct span cases,
                                  struct part part, GError **error) {
    struct space space = space_of_list(w->domain, w->cases->operands + cases.start, cases.end - cases.start);
    struct replay replay =
        replay_of((char *)w->cases->results + cases.start * storage_bytes(check_result(sweep.check)), 0);
    struct diagnosis *diagnosis = &part.outcome->diagnosis;
    uint64_t before = w->lines - w->marks.total + cases.start;
    bool first = !outcome_inputs(part.so_far) && !outcome_inputs(part.outcome);
    replay.source.once = true;
    sweep.source = &replay.source;
    sweep.space = &space;
    sweep.count = space.count;
    g_autoptr(Screen) for_the_rest = space.count < TILE ? screen_open(&sweep, 0, error) : NULL;
    w->screen = w->screen || space.count < TILE ? w->screen : screen_open(&sweep, 0, error);
    struct screen *screen = space.count < TILE ? for_the_rest : w->screen;
    g_autofree struct outcome *judged = g_new(struct outcome, 1);
    enum sweep_end end =
        screen ? judge_range(screen, sweep, true, judged, part.failures, error) : SWEEP_SOURCE_FAILED;
    if (end != SWEEP_JUDGED)
        return end;
    if ((first && !sweep.other && judged->status == STATUS_FAIL &&
         !diagnosis_choose(sweep, judged, diagnosis, error)) ||
        !diagnosis_count(screen, sweep, diagnosis, error))
        return SWEEP_SOURCE_FAILED;
    for (struct witness *witness = judged->witnesses; witness < judged->witnesses + judged->witness_count;
         witness++) {
        witness->line = w->cases->lines[cases.start + witness->index];
        witness->index += before;
    }
    judged->digest *= run_weight(before);
    for (int cell = 0; cell < MAP_CELLS; cell++)
        judged->cell_digests[cell] *= (uint32_t)run_weight(before);
    outcome_add(part.outcome, judged);
    return SWEEP_JUDGED;
}

static enum sweep_end judge_batch(struct walk *walk, struct sweep sweep, struct part part, GError **error) {
    struct text_walk *w = (struct text_walk *)walk;
    while (walk->open_ended && w->batches < part.span.end)
        if (!read_batch(w, error))
            return SWEEP_SOURCE_FAILED;
    // The screens take whole tiles, and MPFR what is left.
    uint64_t count = w->batches == part.span.end ? w->cases->count : 0;
    const struct span pieces[] = {{0, count / TILE * TILE}, {count / TILE * TILE, count}};
    enum sweep_end end = SWEEP_JUDGED;
    *part.outcome = (struct outcome){.status = STATUS_PASS, .diagnosis.model = part.so_far->diagnosis.model};
    for (size_t i = 0; i < G_N_ELEMENTS(pieces) && end == SWEEP_JUDGED; i++)
        end = pieces[i].start < pieces[i].end ? judge_cases(w, sweep, pieces[i], part, error) : end;
    if (w->biases && count && end == SWEEP_JUDGED)
        biases_add_to(g_steal_pointer(&w->biases), part.outcome, part.failures);
    if (w->batches == part.span.end && end == SWEEP_JUDGED)
        marks_judge(&w->marks, w->cases, w->lines - w->marks.total, part);
    return end;
}

static void clear(void *walk) {
    struct text_walk *w = walk;
    g_clear_pointer(&w->screen, screen_free);
    g_clear_pointer(&w->word_sets, word_sets_free);
    g_clear_pointer(&w->biases, biases_free);
    batches_free(w->reader);
    g_free(w->cases);
}

struct walk *text_walk_new(struct stream stream, struct batches *batches) {
    static const struct walk_kind kind = {results_in, results_in, begin, judge_batch, .clear = clear};
    struct domain domain = check_space(stream.check, DEPTH_QUICK, 0).domain;
    struct text_walk *w = g_rc_box_new(struct text_walk);
    *w = (struct text_walk){{&kind, OPEN_STEPS, 1, .open_ended = true},
                            stream,
                            domain,
                            batches,
                            marks_for(stream),
                            g_new0(struct cases, 1),
                            .in_order = domain_size(&domain) < UINT64_MAX};
    if (check_is_stochastic(stream.check)) {
        w->word_sets = word_sets_new(stream.check);
        w->in_order &= stream.check->contract.random.random_bits > 0;
    }
    given_begin(stream.given);
    return &w->walk;
}
