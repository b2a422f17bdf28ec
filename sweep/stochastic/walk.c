#include "sweep/stochastic/walk.h"
#include "checks/fault_model.h"
#include "checks/oracle.h"
#include "sweep/diagnosis.h"
#include "sweep/judge_range.h"
#include "sweep/stochastic/biases.h"
#include "sweep/stochastic/screen.h"

// A mode is chosen on so many results, and then held against the others.
static const uint64_t MODE_SAMPLE = 1 << 22;

struct stochastic_walk {
    struct walk walk;
    struct space space;
    uint32_t passes;
    bool detailed;
    uint64_t
        step_length; // in results; the same for the inputs that are not repeated, which evens out the shards
    struct screen *screen;
};

static uint64_t index_at(const struct stochastic_walk *w, uint64_t step) {
    return MIN(step * w->step_length, w->space.count);
}

static uint64_t results_in(const struct walk *walk, struct span span) {
    const struct stochastic_walk *w = (const struct stochastic_walk *)walk;
    return (index_at(w, span.end) - index_at(w, span.start)) * w->passes;
}

static struct sweep aimed(const struct stochastic_walk *w, struct sweep sweep, struct span span) {
    sweep.space = &w->space;
    return sweep_part(&sweep, index_at(w, span.start), index_at(w, span.end) - index_at(w, span.start));
}

static void clear(void *walk) {
    g_clear_pointer(&((struct stochastic_walk *)walk)->screen, screen_free);
}

static uint64_t begin(struct walk *walk, struct sweep sweep, GError **error) {
    struct stochastic_walk *w = (struct stochastic_walk *)walk;
    sweep.space = &w->space;
    w->screen = w->screen ? w->screen : screen_open(&sweep, 0, error);
    return w->screen ? w->screen->second : 0;
}

// The caller frees the table's counts.
static enum sweep_end judge_and_count(const struct stochastic_walk *w, struct sweep sweep, struct part part,
                                      struct count_table *table, GError **error) {
    uint64_t repeated = space_repeated_results(&w->space), bits = w->space.words.repeat_bits;
    table->first = MIN(sweep.start, repeated) >> bits;
    table->count = (MIN(sweep.start + sweep.count, repeated) >> bits) - table->first;
    table->counts = g_new0(struct repeated_counts, table->count * w->passes);
    stochastic_screen_count_into(w->screen, *table);
    enum sweep_end end = judge_range(w->screen, sweep, w->detailed, part.outcome, part.failures, error);
    stochastic_screen_count_into(w->screen, (struct count_table){0});
    return end;
}

static struct counted_input counted_at(const struct stochastic_walk *w, struct count_table table,
                                       uint64_t i) {
    const struct space *space = &w->space;
    uint64_t pass = i / table.count,
             index = repeated_start(space->words, space->domain.packed, table.first + i % table.count);
    struct operands x = space_repeated_input(space, table.first + i % table.count);
    return (struct counted_input){
        x,
        {UINT64_C(1) << space->words.repeat_bits, table.counts[i].toward, table.counts[i].away},
        index + pass * space->count,
        .lane = (uint32_t)(space->domain.packed ? index & 1 : pass)};
}

static enum sweep_end judge_steps(struct walk *walk, struct sweep sweep, struct part part, GError **error) {
    const struct stochastic_walk *w = (struct stochastic_walk *)walk;
    struct count_table table;
    enum sweep_end end = judge_and_count(w, aimed(w, sweep, part.span), part, &table, error);
    if (end == SWEEP_JUDGED) {
        struct biases *biases = biases_new(sweep.check, w->space.domain.seed);
        for (uint64_t i = 0; i < table.count * w->passes; i++)
            biases_judge(biases, counted_at(w, table, i));
        biases_add_to(biases, part.outcome, part.failures);
    }
    g_free(table.counts);
    return end;
}

// Holds each mode of the set against the repeated inputs that have two neighbours, since only those tell.
static bool match_modes(const struct stochastic_walk *w, struct sweep sweep, struct span span, uint32_t modes,
                        struct diagnosis each[ROUNDING_COUNT], GError **error) {
    g_autofree struct outcome *outcome = g_new(struct outcome, 1);
    g_autoptr(GArray) failures = NULL;
    struct count_table table;
    enum sweep_end end = judge_and_count(w, aimed(w, sweep, span),
                                         (struct part){span, NULL, outcome, &failures}, &table, error);
    for (uint64_t i = 0; end == SWEEP_JUDGED && i < table.count * w->passes; i++) {
        struct counted_input input = counted_at(w, table, i);
        struct neighbours n = neighbours_of_input(sweep.check, input.x);
        for (enum rounding mode = 0; mode < ROUNDING_COUNT && n.toward != n.away; mode++) {
            if (!(modes >> mode & 1))
                continue;
            struct check plain = check_in_mode(sweep.check, mode);
            each[mode].matches +=
                oracle_answer(&plain, input.x) == n.toward ? input.leaning.toward : input.leaning.away;
            each[mode].held += input.leaning.results;
        }
    }
    g_free(table.counts);
    return end == SWEEP_JUDGED;
}

static uint64_t repeated_steps(const struct stochastic_walk *w) {
    return (space_repeated_results(&w->space) + w->step_length - 1) / w->step_length;
}

// A walk of every input is in order, so the sample is spread over it.
static bool choose_mode(const struct stochastic_walk *w, struct sweep sweep, struct diagnosis *diagnosis,
                        GError **error) {
    struct diagnosis each[ROUNDING_COUNT] = {0};
    uint64_t steps = repeated_steps(w), samples = MIN(MAX(MODE_SAMPLE / w->step_length, 256), steps);
    for (uint64_t i = 0; i < samples; i++) {
        uint64_t step = i * UINT64_C(2654435761) % steps;
        if (!match_modes(w, sweep, (struct span){step, step + 1}, UINT32_MAX, each, error))
            return false;
    }
    for (enum rounding mode = ROUNDING_COUNT; mode--;)
        if (each[mode].held && each[mode].matches == each[mode].held)
            *diagnosis = (struct diagnosis){.sought = true, .model = 1u << mode};
    return true;
}

// A rounder that ignores its word gives nothing but neighbours, so the usual search has no wrong result to go
// by.
static bool choose_model(struct walk *walk, struct sweep sweep, const struct outcome *outcome,
                         struct diagnosis *diagnosis, GError **error) {
    const struct stochastic_walk *w = (struct stochastic_walk *)walk;
    *diagnosis = (struct diagnosis){.sought = true};
    if (outcome->failing[CAUSE_BIASED] && !choose_mode(w, sweep, diagnosis, error))
        return false;
    if (diagnosis->model || outcome->failing[CAUSE_BIASED] == sum_of_causes(outcome->failing))
        return true;
    g_autofree struct outcome *single = g_memdup2(outcome, sizeof *outcome);
    for (struct witness *witness = single->witnesses; witness < single->witnesses + single->witness_count;
         witness++)
        witness->within |= witness->repeats > 0;
    sweep.space = &w->space;
    return diagnosis_choose(sweep, single, diagnosis, error);
}

static bool count_matches(struct walk *walk, struct sweep sweep, struct span span,
                          struct diagnosis *diagnosis, GError **error) {
    const struct stochastic_walk *w = (struct stochastic_walk *)walk;
    uint32_t mode = (uint32_t)__builtin_ctz(diagnosis->model);
    if (mode >= ROUNDING_COUNT)
        return diagnosis_count(w->screen, aimed(w, sweep, span), diagnosis, error);
    struct diagnosis each[ROUNDING_COUNT] = {0};
    span.end = MIN(span.end, repeated_steps(w));
    if (span.start < span.end && !match_modes(w, sweep, span, diagnosis->model, each, error))
        return false;
    diagnosis->matches += each[mode].matches;
    diagnosis->held += each[mode].held;
    return true;
}

struct walk *stochastic_walk_new(const struct check *check, enum convention convention, struct space space,
                                 bool detailed) {
    static const struct walk_kind kind = {results_in,   results_in,    begin, judge_steps,
                                          choose_model, count_matches, clear};
    uint64_t length = MAX(UINT64_C(1) << (space.words.repeat_bits + space.domain.packed), TILE);
    struct stochastic_walk *w = g_rc_box_new(struct stochastic_walk);
    *w = (struct stochastic_walk){
        {&kind, (space.count + length - 1) / length, MAX((1 << 24) / length, 1),
         .exhaustive = space.words.every_input && space.words.random_bits && !check->packed},
        space,
        passes_of(check, convention),
        detailed,
        length};
    return &w->walk;
}
