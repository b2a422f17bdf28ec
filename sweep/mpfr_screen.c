// MPFR judges every result. One thread collects the results, and all of them judge.
#include "checks/fault_model.h"
#include "support/parallel.h"
#include "sweep/screen.h"

struct share {
    struct tally tally;
    struct error_map error_map;
};

struct judging {
    struct sweep part;
    uint32_t fault_model;
    const void *results;
    struct share *shares;
};

static void judge_one(const struct judging *j, struct indexed_result s, struct share *share) {
    const struct space *space = j->part.space;
    if (j->fault_model) {
        share->tally.exact += fault_model_matches(j->part.check, j->fault_model, space, s.index, s.got);
        return;
    }
    struct judgement found = tally_judge(&share->tally, j->part.check, space, s);
    if (found.verdict)
        error_map_add_input(&share->error_map, &space->domain,
                            (struct inexact){s.index, s.got, space_operands(space, s.index), found.verdict,
                                             size_of_error(found.error)});
}

static void judge_block(void *context, int thread, uint64_t block) {
    const struct judging *j = context;
    uint64_t first = block * BLOCK, end = MIN(first + BLOCK, j->part.count);
    uint32_t bytes = storage_bytes(check_result(j->part.check));
    for (uint64_t i = first; i < end; i++)
        judge_one(j, (struct indexed_result){j->part.start + i, load_bits(j->results, bytes, i)},
                  &j->shares[thread]);
    // MPFR keeps constants such as pi for each thread.
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    sweep_advance(&j->part, end - first);
}

static bool judge_each(struct screen *screen, const struct sweep *sweep, struct evidence *evidence,
                       GError **error) {
    int jobs = sweep->crew.jobs;
    g_autofree uint64_t *results = g_new(uint64_t, MOST_COLLECTED);
    g_autofree struct share *shares = g_new0(struct share, (gsize)jobs);
    for (int i = 0; i < jobs; i++)
        shares[i].tally.failures = evidence->tally.failures;
    for (uint64_t start = sweep->start, end = start + sweep->count; start < end; start += MOST_COLLECTED) {
        struct judging j = {sweep_part(sweep, start, MIN(end - start, MOST_COLLECTED)), screen->fault_model,
                            results, shares};
        if (!source_collect(&j.part, results, error))
            return false;
        parallel_for(jobs, (j.part.count + BLOCK - 1) / BLOCK, judge_block, &j);
    }
    for (int i = 0; i < jobs; i++) {
        tally_merge(&evidence->tally, &shares[i].tally, 0);
        if (evidence->error_map && tally_total(&shares[i].tally) > shares[i].tally.exact)
            error_map_merge(evidence->error_map, &shares[i].error_map, 1);
    }
    return true;
}

struct screen *mpfr_screen_open(const struct sweep *sweep, uint32_t fault_model, GError **error) {
    (void)sweep, (void)error;
    return g_memdup2(&(struct screen){judge_each, fault_model, .second = 1 << 20}, sizeof(struct screen));
}
