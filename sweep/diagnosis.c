// A model is chosen on a sample, and then held against every result.
#include "sweep/diagnosis.h"
#include "checks/judge.h"
#include "record/witness.h"
#include "sweep/long_calls.h"
#include "sweep/model_search.h"
#include "sweep/passes.h"

// Most faults are rare, so the sample has a stretch around each failing witness as well as stretches at
// random, and then a few where models that fit those equally well disagree.
enum { STRETCH = 64, RANDOM_STRETCHES = 32, DECIDING_STRETCHES = 4 };

static bool observe(struct sweep sweep, uint64_t around, GArray *sample, GError **error) {
    uint64_t count = sweep.space->count, index = around % count / STRETCH * STRETCH;
    g_autofree uint64_t *results = g_new(uint64_t, TILE);
    struct observation seen = {.space = sweep.space, .pass = (uint32_t)(around / count)};
    sweep.view = pass_of(sweep.check, seen.pass).view;
    sweep.start = index / TILE * TILE;
    sweep.count = TILE;
    if (!source_collect(&sweep, results, error))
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
static bool choose_model(struct sweep sweep, GArray *sample, struct diagnosis *diagnosis, GError **error) {
    const struct check *check = sweep.check;
    struct space hard_cases = check_space(check, DEPTH_QUICK, 0);
    uint64_t index = 0;
    if (hard_cases.count > MOST_SEARCHED)
        hard_cases = check_space(check, DEPTH_BRIEF, 0);
    if (sweep.source->any_input)
        sweep.space = &hard_cases;
    uint32_t model = best_model(check, sample);
    for (int i = 0;
         i < DECIDING_STRETCHES && model && find_deciding_input(check, sample, model, sweep.space, &index);
         i++) {
        if (!observe(sweep, index, sample, error))
            return false;
        model = best_model(check, sample);
    }
    bool undecided =
        sweep.source->once && model && find_deciding_input(check, sample, model, &hard_cases, &index);
    *diagnosis = (struct diagnosis){.sought = !undecided, .model = undecided ? 0 : model};
    return true;
}

struct matching {
    struct screen *model;
    struct evidence evidence;
};

static bool match_stretch(const struct sweep *stretch, const uint32_t *lengths, void *context,
                          GError **error) {
    (void)lengths;
    struct matching *m = context;
    return screen_judge(m->model, stretch, &m->evidence, error);
}

bool diagnosis_choose(struct sweep sweep, const struct outcome *outcome, struct diagnosis *diagnosis,
                      GError **error) {
    g_autoptr(GArray) sample = g_array_new(false, false, sizeof(struct observation));
    uint64_t span = sweep.space->count * passes_of(sweep.check, sweep.source->convention);
    *diagnosis = (struct diagnosis){.sought = true};
    for (const struct witness *w = outcome->witnesses; w < outcome->witnesses + outcome->witness_count; w++) {
        guint place = sample->len + (guint)(w->index % sweep.space->count % STRETCH);
        if (w->within)
            continue;
        if (!observe(sweep, w->index, sample, error))
            return false;
        // A model of results that change from call to call would not be one of those that failed.
        if (!repeats(sweep.check, sweep.source->convention, w,
                     g_array_index(sample, struct observation, place)))
            return true;
    }
    for (uint64_t i = 0; i < RANDOM_STRETCHES; i++)
        if (!observe(sweep, ((uint64_t)seeded_word(i, 0) << 32 | seeded_word(i, 1)) % span, sample, error))
            return false;
    return choose_model(sweep, sample, diagnosis, error);
}

bool diagnosis_count(struct screen *screen, struct sweep sweep, struct diagnosis *diagnosis, GError **error) {
    const struct check *check = sweep.check;
    uint32_t passes = passes_of(check, sweep.source->convention);
    g_autoptr(Screen) model = diagnosis->model ? screen_open(&sweep, diagnosis->model, error) : NULL;
    struct matching m = {model};
    if (!model)
        return !diagnosis->model;
    for (uint32_t number = 0; number < passes; number++) {
        struct pass pass = pass_of(check, number);
        sweep.check = &pass.check;
        sweep.view = pass.view;
        if (!for_each_stretch(screen, &sweep, match_stretch, &m, error))
            return false;
    }
    diagnosis->matches += m.evidence.tally.exact;
    diagnosis->held += sweep.count * passes;
    return true;
}
