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

bool verify_dots(struct stream stream, struct record *record, GError **error) {
    struct row *row = record->rows;
    struct encoding e = check_operand(&row->check)->encoding;
    g_autofree struct case_reader *reader = case_reader_new(stream.in, stream.name, &row->check);
    g_autoptr(GArray) models = NULL;
    struct recorded_dot recorded;
    given_begin(&row->given);
    while (case_reader_next_dot(reader, &recorded, error)) {
        struct dot_case dot = {e, recorded.x, recorded.y, recorded.n, recorded.c, recorded.d};
        struct array_tally tally = {0};
        models = models ? models : all_models(dot.n);
        eliminate(models, &dot);
        judge_dot(&row->check, &dot, &tally);
        add_result(&row->outcome, &tally, recorded.line);
        given_add(&row->given, key_of(&recorded, e));
    }
    given_settle(&row->given);
    if (*error || !models)
        return false;
    row->outcome.identity = identity_of(models, outcome_inputs(&row->outcome));
    row->outcome.status = sum_of_causes(row->outcome.failing) ? STATUS_FAIL : STATUS_PASS;
    return true;
}
