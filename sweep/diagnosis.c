// A model is chosen on a sample, and then held against every result.
#include "sweep/diagnosis.h"
#include "checks/judge.h"
#include "support/parallel.h"
#include "sweep/long_calls.h"
#include "sweep/model_search.h"
#include "sweep/passes.h"
#include "sweep/subject.h"

// Most faults are rare, so the sample has a stretch around each failing witness as well as stretches at
// random, and then a few where models that fit those equally well disagree.
enum { STRETCH = 64, RANDOM_STRETCHES = 32, DECIDING_STRETCHES = 4 };

static bool observe(struct engine *engine, struct sweep sweep, uint64_t around, GArray *sample,
                    GError **error) {
    uint64_t count = sweep.space->count, index = around % count / STRETCH * STRETCH;
    g_autofree uint64_t *results = g_new(uint64_t, TILE);
    struct observation seen = {.space = sweep.space, .pass = (uint32_t)(around / count)};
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

// A widened witness holds the f32 that its result was folded from, so only its cause can be compared.
static bool repeats(const struct check *check, enum convention convention, const struct witness *w,
                    struct observation seen) {
    return conventions[convention].widens
               ? judge_input(check, seen.space, seen.index, seen.got).verdict == verdict_of_bin(w->cause)
               : seen.got == lane_of((struct shape){check_result(check), check_lanes(check)}, w->got,
                                     (uint32_t)w->lane);
}

// Finds an input of the space that tells the model from another that fits the sample as well.
static bool find_deciding_input(const struct check *check, const GArray *sample, uint32_t model,
                                const struct space *space, uint64_t *index) {
    g_autoptr(GArray) others = equally_good_models(check, sample, model);
    for (guint i = 0; i < others->len; i++)
        if (find_disagreement(check, model, g_array_index(others, uint32_t, i), space, index))
            return true;
    return false;
}

// Code can be asked about any input, and a file only about its own. Cases that cannot decide between two
// models get no diagnosis.
static bool choose_model(struct engine *engine, struct sweep sweep, GArray *sample,
                         struct diagnosis *diagnosis, GError **error) {
    const struct check *check = sweep.check;
    struct space hard_cases = check_space(check, DEPTH_QUICK, 0);
    uint64_t index = 0;
    if (hard_cases.count > MOST_SEARCHED)
        hard_cases = check_space(check, DEPTH_BRIEF, 0);
    if (sweep.subject || sweep.external)
        sweep.space = &hard_cases;
    uint32_t model = best_model(check, sample);
    for (int i = 0;
         i < DECIDING_STRETCHES && model && find_deciding_input(check, sample, model, sweep.space, &index);
         i++) {
        if (!observe(engine, sweep, index, sample, error))
            return false;
        model = best_model(check, sample);
    }
    bool undecided = sweep.once && model && find_deciding_input(check, sample, model, &hard_cases, &index);
    *diagnosis = (struct diagnosis){.sought = !undecided, .model = undecided ? 0 : model};
    return true;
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
        matches += fault_model_matches(sweep->check, m->model, sweep->space, sweep->start + i,
                                       load_bits(results, storage_bytes(check_result(sweep->check)), i));
    m->matches += matches;
}

static bool match_stretch(struct engine *engine, const struct sweep *stretch, void *context, GError **error) {
    struct matching *m = context;
    struct sweep sweep = *stretch;
    if (!is_screened(&sweep))
        return for_each_result(engine, &sweep, match_block, m, error);
    struct tally tally = {0};
    struct check fault_model = fault_model_check(sweep.check, m->model);
    g_autofree struct table *table = check_is_tabled(&fault_model) ? table_new(&fault_model) : NULL;
    sweep.table = table;
    sweep.fault_model = m->model;
    bool counted = engine->screen(engine, &sweep, &tally, error);
    m->matches += tally.exact;
    return counted;
}

static bool count_matches(struct engine *engine, struct sweep sweep, uint32_t number, struct matching *m,
                          GError **error) {
    struct pass pass = pass_of(sweep.check, number);
    sweep.check = &pass.check;
    sweep.view = pass.view;
    return for_each_stretch(engine, &sweep, match_stretch, m, error);
}

bool diagnosis_choose(struct engine *engine, struct sweep sweep, const struct outcome *outcome,
                      struct diagnosis *diagnosis, GError **error) {
    g_autoptr(GArray) sample = g_array_new(false, false, sizeof(struct observation));
    uint64_t span = sweep.space->count * passes_of(sweep.check, sweep.convention);
    *diagnosis = (struct diagnosis){.sought = true};
    for (const struct witness *w = outcome->witnesses; w < outcome->witnesses + outcome->witness_count; w++) {
        guint place = sample->len + (guint)(w->index % sweep.space->count % STRETCH);
        if (w->within)
            continue;
        if (!observe(engine, sweep, w->index, sample, error))
            return false;
        // A model of results that change from call to call would not be one of those that failed.
        if (!repeats(sweep.check, sweep.convention, w, g_array_index(sample, struct observation, place)))
            return true;
    }
    for (uint64_t i = 0; i < RANDOM_STRETCHES; i++)
        if (!observe(engine, sweep, ((uint64_t)seeded_word(i, 0) << 32 | seeded_word(i, 1)) % span, sample,
                     error))
            return false;
    return choose_model(engine, sweep, sample, diagnosis, error);
}

bool diagnosis_count(struct engine *engine, struct sweep sweep, struct diagnosis *diagnosis, GError **error) {
    struct matching m = {diagnosis->model, 0};
    for (uint32_t pass = 0; m.model && pass < passes_of(sweep.check, sweep.convention); pass++)
        if (!count_matches(engine, sweep, pass, &m, error))
            return false;
    diagnosis->matches += m.matches;
    diagnosis->held += m.model ? sweep.count * passes_of(sweep.check, sweep.convention) : 0;
    return true;
}
