// Each batch of cases is a small space of its own, and the outcomes are added up.
#include "streams/cases.h"
#include "streams/given.h"
#include "streams/verify.h"
#include "sweep/diagnosis.h"
#include "sweep/fed.h"
#include "sweep/subject.h"

struct text_feed {
    struct feed feed;
    const struct cases *cases;
    uint64_t first;
};

static const void *listed_results(struct feed *feed, const struct sweep *sweep, void *room, GError **error) {
    (void)room, (void)error;
    const struct text_feed *f = (const struct text_feed *)feed;
    return (const char *)f->cases->results +
           (f->first + sweep->start) * storage_bytes(check_result(sweep->check));
}

// Text cannot be read twice, so a model is chosen on the first batch and only counted on the others.
static bool judge_batch(struct engine *engine, struct text_feed *feed, uint64_t count, struct row *row,
                        GError **error) {
    struct outcome *total = &row->outcome;
    uint64_t before = outcome_inputs(total);
    struct space space = space_of_list(check_space(&row->check, DEPTH_QUICK, 0).domain,
                                       feed->cases->operands + feed->first, count);
    g_autofree struct failure_sink *failures = failure_sink_new();
    struct sweep sweep = {.failures = failures,
                          .check = &row->check,
                          .space = &space,
                          .count = count,
                          .detailed = true,
                          .once = true};
    g_autofree struct outcome *part = g_new0(struct outcome, 1);
    if (!count)
        return true;
    if (subject_judge(engine, sweep, part, error) != SWEEP_JUDGED)
        return false;
    part->diagnosis = total->diagnosis;
    if ((!before && part->status == STATUS_FAIL &&
         !diagnosis_choose(engine, sweep, part, &part->diagnosis, error)) ||
        !diagnosis_count(engine, sweep, &part->diagnosis, error))
        return false;
    for (struct witness *w = part->witnesses; w < part->witnesses + part->witness_count; w++) {
        w->line = feed->cases->lines[feed->first + w->index];
        w->index += before;
    }
    part->digest *= run_weight(before);
    for (int cell = 0; cell < MAP_CELLS; cell++)
        part->cell_digests[cell] *= (uint32_t)run_weight(before);
    failures_append(&row->failures, failures->entries, failures->count);
    outcome_add(total, part);
    total->diagnosis = part->diagnosis;
    return true;
}

// Whether the cases go on counting through every input, as gen writes them.
static bool counts_on(const struct cases *cases, const struct check *check, uint64_t before) {
    struct domain d = check_space(check, DEPTH_QUICK, 0).domain;
    for (uint64_t i = 0; i < cases->count && input_bits_of(d) < 64; i++) {
        struct operands x = family_operands(d, INPUTS_ALL, before + i);
        if (memcmp(&x, &cases->operands[i], sizeof x) != 0)
            return false;
    }
    return input_bits_of(d) < 64;
}

static void note_inputs(const struct cases *cases, const struct check *check, struct given *given) {
    struct domain d = check_space(check, DEPTH_QUICK, 0).domain;
    for (uint64_t i = 0; i < cases->count; i++)
        given_add(given, input_key(d.operand, d.arity, cases->operands[i]));
}

bool verify_text(struct stream stream, struct record *record, GError **error) {
    struct row *row = record->rows;
    g_autofree struct cases *cases = g_new0(struct cases, 1);
    g_autofree struct case_reader *reader = case_reader_new(stream.in, stream.name, &row->check);
    struct text_feed feed = {{listed_results, false}, cases, 0};
    struct engine *engine = fed_engine_open(&feed.feed, stream.jobs, error);
    if (!engine)
        return false;
    g_strlcpy(record->screens, engine->screens, sizeof record->screens);
    bool judged = true, in_order = true;
    given_begin(&row->given);
    do {
        feed.first = 0;
        judged = case_reader_next(reader, cases, error);
        in_order = in_order && counts_on(cases, &row->check, outcome_inputs(&row->outcome));
        note_inputs(cases, &row->check, &row->given);
        // The screens take whole tiles, and MPFR what is left.
        judged = judged && judge_batch(engine, &feed, cases->count / TILE * TILE, row, error);
        feed.first = cases->count / TILE * TILE;
        judged = judged && judge_batch(engine, &feed, cases->count % TILE, row, error);
    } while (judged && cases->count == MOST_CASES);
    engine->close(engine);
    given_settle(&row->given);
    outcome_weigh_diagnosis(&row->outcome, 0);
    row->exhaustive = in_order && outcome_inputs(&row->outcome) >>
                                      input_bits_of(check_space(&row->check, DEPTH_QUICK, 0).domain);
    return judged;
}
