// The model at hand is tried on case after case. One that it cannot explain is kept, with the subject's
// answer, and the first model that explains all those kept takes over.
#include "sweep/array/case_diagnosis.h"
#include "checks/bounds/enclosure.h"
#include "checks/bounds/faults.h"
#include "checks/screen/isa.h"
#include "sweep/array/arena.h"
#include "sweep/source.h"

// The cost of the cases that a model is chosen on, and of any one that is kept.
enum { SAMPLE_COST = 1 << 21, COSTLIEST_KEPT = 1 << 22, MOST_KEPT = 24 };

// A narrow accumulator may give a longer sum almost any value, so it would explain any fault that only those
// show. Where only they fail, nearly all the failures must look like rounding.
enum { TELLING_LENGTH = 256, SLIGHT_PER_GROSS = 32 };

struct case_answer {
    struct array_case array_case;
    struct arena arena;
    bool damaged;
};

struct search {
    const struct array_cases *cases;
    struct sweep sweep;
    struct instruction_set isa;
    GArray *models, *kept;
    uint32_t model;
    bool hopeless;
    bool rounds_badly;      // in a short case
    uint64_t slight, gross; // failures that look like rounding, and the others
    bool strict;            // the failures do not look like rounding, so no wider interval explains them
};

static void answer_clear(void *answer) {
    arena_clear(&((struct case_answer *)answer)->arena);
}

static bool ask(const struct search *s, struct array_case array_case, struct case_answer *answer,
                GError **error) {
    int cause = 0;
    struct finding damage;
    answer->array_case = array_case;
    arena_fill(&answer->arena, s->sweep.check, &array_case, s->cases->domain.seed);
    if (!s->sweep.source->call(&s->sweep, &array_case, &answer->arena, error))
        return false;
    answer->damaged = arena_find_damage(&answer->arena, s->sweep.check, &cause, &damage);
    return true;
}

// Returns how many results the model cannot have given.
static uint64_t misses(const struct search *s, const struct case_answer *answer, uint32_t model,
                       struct array_tally *tally) {
    struct answered_case answered = {.array_case = &answer->array_case,
                                     .arrays = arena_arrays(&answer->arena),
                                     .screens = s->isa.screens,
                                     .modelled = true};
    struct check weaker = array_model_check(s->sweep.check, model, &answered.faults);
    // The domain is the run's own, since it says how the case was made.
    answered.check = &weaker;
    answered.domain = &s->cases->domain;
    *tally = (struct array_tally){0};
    if (answer->damaged || !check_family(&weaker)->judge(&answered, tally, NULL))
        return case_results(answered.domain, answered.array_case);
    return sum_of_causes(tally->counts);
}

static bool loosens(const struct search *s, uint32_t model) {
    for (; model; model >>= FAULT_NUMBER_BITS)
        if (array_fault_numbered(s->sweep.check, first_fault(model))->loosens)
            return true;
    return false;
}

static bool fits(const struct search *s, uint32_t model) {
    struct array_tally tally;
    if (s->strict && loosens(s, model))
        return false;
    for (guint i = 0; i < s->kept->len; i++)
        if (misses(s, &g_array_index(s->kept, struct case_answer, i), model, &tally))
            return false;
    return true;
}

static void choose_again(struct search *s) {
    s->model = 0;
    for (guint i = 0; i < s->models->len && !s->model && s->kept->len <= MOST_KEPT; i++)
        s->model = fits(s, g_array_index(s->models, uint32_t, i)) ? g_array_index(s->models, uint32_t, i) : 0;
    s->hopeless = !s->model;
}

static void note_causes(struct search *s, const struct case_answer *answer) {
    struct array_tally tally;
    uint64_t failing = misses(s, answer, 0, &tally);
    uint64_t slight = tally.counts[BOUND_ROUNDING] + tally.counts[BOUND_EXACT_MISSED];
    s->rounds_badly |= slight && MAX(answer->array_case.n, answer->array_case.k) <= TELLING_LENGTH;
    s->slight += slight;
    s->gross += failing - slight;
}

static bool try_case(struct search *s, struct array_case array_case, GError **error) {
    struct case_answer answer = {0};
    struct array_tally tally;
    if (s->hopeless || case_cost(&s->cases->domain, &array_case) > COSTLIEST_KEPT)
        return true;
    bool answered = ask(s, array_case, &answer, error);
    if (answered && !s->rounds_badly)
        note_causes(s, &answer);
    if (!answered || !misses(s, &answer, s->model, &tally)) {
        answer_clear(&answer);
        return answered;
    }
    g_array_append_val(s->kept, answer);
    choose_again(s);
    return true;
}

// Cases come shortest first. Those past the first half of the cost are spread ever more thinly.
static bool try_sample(struct search *s, const struct outcome *outcome, GError **error) {
    uint64_t spent = 0;
    for (uint64_t i = 0; i < s->cases->count; i += UINT64_C(1) << MIN(4 * spent / SAMPLE_COST, 8)) {
        struct array_case array_case = cases_at(s->cases, i);
        spent += case_cost(&s->cases->domain, &array_case);
        if (!try_case(s, array_case, error))
            return false;
    }
    for (const struct witness *w = outcome->witnesses; w < outcome->witnesses + outcome->witness_count; w++)
        if (!w->within && !(try_case(s, cases_at(s->cases, w->step), error) &&
                            (!s->sweep.source->any_input || try_case(s, w->array_case, error))))
            return false;
    return true;
}

bool case_diagnosis_choose(const struct array_cases *cases, struct sweep sweep, const struct outcome *outcome,
                           struct diagnosis *diagnosis, GError **error) {
    g_autoptr(GArray) models = array_models(sweep.check),
                      kept = g_array_new(false, false, sizeof(struct case_answer));
    struct search s = {cases, sweep, .models = models, .kept = kept};
    g_array_set_clear_func(kept, answer_clear);
    if (!choose_instruction_set(&s.isa, error))
        return false;
    // A model that took over late has not met the cases before.
    for (uint32_t tried = UINT32_MAX; tried != s.model;) {
        tried = s.model;
        if (!try_sample(&s, outcome, error))
            return false;
        s.strict = !s.rounds_badly && s.gross > s.slight / SLIGHT_PER_GROSS;
        if (s.strict && loosens(&s, s.model))
            choose_again(&s);
    }
    *diagnosis = (struct diagnosis){.sought = true, .model = s.model};
    return true;
}

bool case_diagnosis_count(const struct array_cases *cases, struct sweep sweep, struct span span,
                          struct diagnosis *diagnosis, GError **error) {
    struct search s = {cases, sweep};
    struct case_answer answer = {0};
    struct array_tally tally;
    uint64_t end = span.end + (span.end == cases->count ? cases->closing->len : 0);
    bool answered = choose_instruction_set(&s.isa, error);
    for (uint64_t i = span.start; i < end && answered; i++) {
        struct array_case array_case = cases_at(cases, i);
        uint64_t results = case_results(&cases->domain, &array_case);
        answered = ask(&s, array_case, &answer, error);
        diagnosis->held += results;
        diagnosis->matches += answered ? results - misses(&s, &answer, diagnosis->model, &tally) : 0;
        sweep_advance(&sweep, results);
    }
    answer_clear(&answer);
    return answered;
}
