// Recorded dot products: a line is a[0..k), b[0..k), c and d in hex, where d = c + a . b.
#include "checks/array/judge.h"
#include "streams/cases.h"
#include "streams/given.h"
#include "streams/verify.h"
#include <xxhash.h>

static void add_result(struct outcome *o, const struct array_tally *tally, uint64_t line) {
    o->exact += tally->exact;
    o->digest += tally->digest * run_weight(line * DIGEST_RUN);
    o->max_ulp = MAX(o->max_ulp, tally->worst_error);
    o->bound_used = MAX(o->bound_used, tally->bound_used);
    for (int i = 0; i < ERROR_BUCKETS; i++)
        o->histogram[i] += tally->histogram[i];
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        const struct finding *f = &tally->first[bin];
        uint64_t *count = &(bin < CAUSE_COUNT ? o->failing : o->within)[bin % CAUSE_COUNT];
        if (tally->counts[bin] && ++*count <= WITNESSES_PER_BIN)
            o->witnesses[o->witness_count++] = (struct witness){.line = line,
                                                                .got = f->got,
                                                                .want = f->want,
                                                                .error = f->error,
                                                                .cause = bin % CAUSE_COUNT,
                                                                .within = bin >= CAUSE_COUNT};
    }
}

// A dot product's operands do not fit a key, so their hash stands in.
static uint64_t key_of(const struct recorded_dot *dot, struct encoding e) {
    size_t size = dot->n * element_bytes(e);
    return XXH3_64bits_withSeed(dot->y, size, XXH3_64bits_withSeed(dot->x, size, dot->c));
}

// The models are eliminated by all the lines together, so the whole recording is the first step.
struct dots_walk {
    struct walk walk;
    struct stream stream;
    uint64_t lines;
};

static uint64_t results_in(const struct walk *walk, struct span span) {
    return walk->open_ended          ? span.end - span.start
           : !span.start && span.end ? ((const struct dots_walk *)walk)->lines
                                     : 0;
}

static uint64_t begin(struct walk *walk, struct sweep sweep, GError **error) {
    (void)walk, (void)sweep, (void)error;
    return 1;
}

static enum sweep_end judge_lines(struct walk *walk, struct sweep sweep, struct part part, GError **error) {
    struct dots_walk *w = (struct dots_walk *)walk;
    struct outcome *o = part.outcome;
    struct encoding e = operand_encoding(sweep.check, 0);
    g_autofree struct case_reader *reader =
        case_reader_new(w->stream.in, w->stream.name, sweep.check, w->stream.reading);
    g_autoptr(GArray) models = NULL;
    struct recorded_dot recorded;
    given_begin(w->stream.given);
    for (; case_reader_next_dot(reader, &recorded, error); w->lines++) {
        struct dot_case dot = {e, recorded.x, recorded.y, recorded.n, recorded.c, recorded.d};
        struct array_tally tally = {0};
        given_add(w->stream.given, key_of(&recorded, e));
        if (part.span.start)
            continue;
        models = models ? models : all_models(dot.n);
        eliminate(models, &dot);
        judge_dot(sweep.check, &dot, &tally);
        add_result(o, &tally, recorded.line);
    }
    given_settle(w->stream.given);
    if (models)
        o->identity = identity_of(models, w->lines);
    o->status = sum_of_causes(o->failing) ? STATUS_FAIL : STATUS_PASS;
    walk->open_ended = false;
    walk->steps = 1;
    return *error ? SWEEP_SOURCE_FAILED : SWEEP_JUDGED;
}

struct walk *dots_walk_new(struct stream stream) {
    static const struct walk_kind kind = {results_in, results_in, begin, judge_lines};
    struct dots_walk *w = g_rc_box_new(struct dots_walk);
    *w = (struct dots_walk){{&kind, OPEN_STEPS, 1, .open_ended = true}, stream};
    return &w->walk;
}
