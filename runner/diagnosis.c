// A model is built up on a sample, a trait at a time, and then held against every result.
#include "runner/diagnosis.h"
#include "checks/rival.h"
#include "runner/passes.h"
#include "runner/subject.h"
#include "support/parallel.h"

// Most faults are rare, so the sample has a stretch around each failing witness as well as stretches at
// random.
enum { STRETCH = 64, RANDOM_STRETCHES = 32 };

struct observation {
    uint64_t index, got;
    uint32_t pass;
};

static bool observe(struct engine *engine, struct sweep sweep, uint64_t around, GArray *sample,
                    GError **error) {
    uint64_t count = sweep.space->count, index = around % count / STRETCH * STRETCH;
    g_autofree uint64_t *results = g_new(uint64_t, TILE);
    struct observation seen = {.pass = (uint32_t)(around / count)};
    sweep.view = pass_of(sweep.check, seen.pass).view;
    sweep.start = index / TILE * TILE;
    sweep.count = TILE;
    if (!engine->collect(engine, &sweep, results, error))
        return false;
    for (seen.index = index; seen.index < MIN(index + STRETCH, count); seen.index++) {
        seen.got = load_bits(results, storage_bytes(check_result(sweep.check)), seen.index % TILE);
        g_array_append_val(sample, seen);
    }
    return true;
}

static guint misses_of(const struct sweep *sweep, const GArray *sample, uint32_t model, guint enough) {
    guint misses = 0;
    for (guint i = 0; i < sample->len && misses < enough; i++) {
        struct observation seen = g_array_index(sample, struct observation, i);
        struct pass pass = pass_of(sweep->check, seen.pass);
        misses += !rival_matches(&pass.check, model, sweep->space, seen.index, seen.got);
    }
    return misses;
}

static uint32_t choose_model(const struct sweep *sweep, const GArray *sample) {
    uint32_t best = 0;
    guint inexact = misses_of(sweep, sample, 0, G_MAXUINT), fewest = inexact;
    for (uint32_t base = ~best; base != best && fewest;) {
        base = best;
        for (enum trait trait = 0; trait < TRAIT_COUNT; trait++) {
            guint misses = trait_applies(sweep->check, base, trait)
                               ? misses_of(sweep, sample, base | 1u << trait, fewest)
                               : fewest;
            best = misses < fewest ? base | 1u << trait : best;
            fewest = MIN(misses, fewest);
        }
    }
    // Witnesses stand for rare causes as well as common ones, so the sample is let off lightly.
    return 4 * fewest <= 3 * inexact ? best : 0;
}

struct matching {
    uint32_t model;
    atomic_uint_fast64_t matches;
};

static void match_block(void *context, int thread, const struct sweep *sweep, uint64_t first, uint64_t end,
                        const void *results) {
    (void)thread;
    struct matching *m = context;
    uint64_t matches = 0;
    for (uint64_t i = first; i < end; i++)
        matches += rival_matches(sweep->check, m->model, sweep->space, sweep->start + i,
                                 load_bits(results, storage_bytes(check_result(sweep->check)), i));
    m->matches += matches;
}

static bool count_matches(struct engine *engine, struct sweep sweep, uint32_t number, struct matching *m,
                          GError **error) {
    struct pass pass = pass_of(sweep.check, number);
    sweep.check = &pass.check;
    sweep.view = pass.view;
    if (!is_screened(&sweep))
        return for_each_result(engine, &sweep, match_block, m, error);
    struct tally tally = {0};
    struct check rival = rival_check(sweep.check, m->model);
    g_autofree struct table *table = check_is_tabled(&rival) ? table_new(&rival) : NULL;
    sweep.table = table;
    sweep.rival = m->model;
    bool counted = engine->screen(engine, &sweep, &tally, error);
    m->matches += tally.exact;
    return counted;
}

bool diagnosis_choose(struct engine *engine, struct sweep sweep, const struct outcome *outcome,
                      struct diagnosis *diagnosis, GError **error) {
    g_autoptr(GArray) sample = g_array_new(false, false, sizeof(struct observation));
    uint64_t span = sweep.space->count * check_passes(sweep.check);
    for (int i = 0; i < outcome->witness_count; i++)
        if (!outcome->witnesses[i].within &&
            !observe(engine, sweep, outcome->witnesses[i].index, sample, error))
            return false;
    for (uint64_t i = 0; i < RANDOM_STRETCHES; i++)
        if (!observe(engine, sweep, ((uint64_t)seeded_word(i, 0) << 32 | seeded_word(i, 1)) % span, sample,
                     error))
            return false;
    *diagnosis = (struct diagnosis){.sought = true, .model = choose_model(&sweep, sample)};
    return true;
}

bool diagnosis_count(struct engine *engine, struct sweep sweep, struct diagnosis *diagnosis, GError **error) {
    struct matching m = {diagnosis->model, 0};
    for (uint32_t pass = 0; m.model && pass < check_passes(sweep.check); pass++)
        if (!count_matches(engine, sweep, pass, &m, error))
            return false;
    diagnosis->matches += m.matches;
    diagnosis->held += m.model ? sweep.count * check_passes(sweep.check) : 0;
    return true;
}
