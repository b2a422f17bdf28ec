// An array operation walks its family's cases, one at a step.
#include "checks/array/identify.h"
#include "checks/blocks/blocks.h"
#include "support/parallel.h"
#include "sweep/array/block_walk.h"
#include "sweep/array/case_diagnosis.h"
#include "sweep/array/case_run.h"
#include "sweep/judge_range.h"
#include "sweep/walk.h"
#include <xxhash.h>

// What one thread has seen, with the earliest case of each bin.
struct share {
    struct arena arena;
    struct array_tally tally;
    uint64_t first_case[BIN_COUNT];
};

struct team {
    struct array_sweep *sweep;
    struct span span;
    struct share *shares;
};

// `from` is one case's, with a stride of 0, or another share's, with a stride of 1.
static void merge(struct share *into, const struct array_tally *from, const uint64_t *first_cases,
                  size_t stride) {
    into->tally.exact += from->exact;
    into->tally.audited += from->audited;
    into->tally.digest += from->digest * (stride ? 1 : run_weight(*first_cases * DIGEST_RUN));
    for (int i = 0; i < ERROR_BUCKETS; i++)
        into->tally.histogram[i] += from->histogram[i];
    into->tally.worst_error = MAX(into->tally.worst_error, from->worst_error);
    into->tally.bound_used = MAX(into->tally.bound_used, from->bound_used);
    block_evidence_add(&into->tally.blocks, &from->blocks, stride ? NULL : first_cases);
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        uint64_t array_case = first_cases[(size_t)bin * stride];
        if (from->counts[bin] && (!into->tally.counts[bin] || array_case < into->first_case[bin])) {
            into->first_case[bin] = array_case;
            into->tally.first[bin] = from->first[bin];
        }
        into->tally.counts[bin] += from->counts[bin];
    }
}

// The longest cases go first, so that no thread is left alone with one at the end.
static void run_case(void *context, int thread, uint64_t item) {
    const struct team *team = context;
    const struct array_cases *cases = team->sweep->cases;
    uint64_t i = team->span.start + item, listed = MIN(cases->listed->len, team->span.end);
    i = i < listed ? listed - 1 - item : i;
    struct array_case array_case = cases_at(cases, i);
    struct array_tally tally;
    if (!team->sweep->error && case_judge(team->sweep, &array_case, &team->shares[thread].arena, &tally))
        merge(&team->shares[thread], &tally, &i, 0);
    sweep_advance(&team->sweep->sweep, case_results(&cases->domain, &array_case));
}

static uint64_t output_hash(const struct arena *arena) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < MOST_RESULTS; i++)
        hash = XXH3_64bits_withSeed(arena->bytes + arena->layout.results[i].start,
                                    arena->layout.results[i].size, hash);
    return hash;
}

// Its results count like any other's, and stay in the arena.
static bool run_closing(struct array_sweep *s, uint64_t number, struct share *total,
                        struct array_case *array_case) {
    uint64_t step = s->cases->count + number;
    struct array_tally tally;
    *array_case = cases_at(s->cases, step);
    if (!case_judge(s, array_case, &total->arena, &tally))
        return false;
    merge(total, &tally, &step, 0);
    sweep_advance(&s->sweep, case_results(&s->cases->domain, array_case));
    return true;
}

static void probe_sameness(struct array_sweep *s, struct share *total, struct outcome *outcome) {
    uint64_t hashes[REPEATS];
    struct arena original = {0};
    outcome->across_runs = outcome->across_launches = SAME_BITS;
    total->arena.original = &original;
    for (uint64_t i = 0; i < REPEATS; i++) {
        struct array_case array_case = cases_at(s->cases, s->cases->count + i);
        if (i % REPEATS_OF_AN_INPUT == 0)
            arena_fill(&original, s->sweep.check, &array_case, s->cases->domain.seed);
        if (!run_closing(s, i, total, &array_case))
            break;
        hashes[i] = output_hash(&total->arena);
        if (i % 2 && hashes[i] != hashes[i - 1])
            outcome->across_runs = OTHER_BITS;
        if (i % 2 == 0 && hashes[i] != hashes[i - i % REPEATS_OF_AN_INPUT])
            outcome->across_launches = OTHER_BITS;
    }
    total->arena.original = NULL;
    arena_clear(&original);
}

static struct identity identify_unit(struct array_sweep *s, struct share *total) {
    struct array_case array_case = cases_at(s->cases, s->cases->count + REPEATS);
    g_autoptr(GArray) models = all_models(array_case.n);
    uint64_t rows = 0;
    for (uint64_t i = REPEATS; i < s->cases->closing->len && run_closing(s, i, total, &array_case); i++)
        for (uint64_t row = 0; row < array_case.m; row++, rows++) {
            struct dot_case dot =
                dot_case_of(&(struct answered_case){s->sweep.check, &s->cases->domain, &array_case,
                                                    arena_arrays(&total->arena)},
                            row);
            eliminate(models, &dot);
        }
    return identity_of(models, rows);
}

static void add_witnesses(struct array_sweep *s, const struct outcome *before, struct share *total,
                          struct outcome *outcome) {
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        if (!total->tally.counts[bin])
            continue;
        struct array_case array_case = cases_at(s->cases, total->first_case[bin]);
        struct finding f = total->tally.first[bin];
        if (bin < CAUSE_COUNT && s->cases->count > 1 && s->sweep.source->any_input && before &&
            !before->failing[bin])
            case_shrink(s, bin, &array_case, &f, &total->arena);
        outcome->witnesses[outcome->witness_count++] = (struct witness){.index = f.place,
                                                                        .got = f.got,
                                                                        .want = f.want,
                                                                        .error = f.error,
                                                                        .cause = bin % CAUSE_COUNT,
                                                                        .within = bin >= CAUSE_COUNT,
                                                                        .array_case = array_case,
                                                                        .step = total->first_case[bin],
                                                                        .of_indices = f.of_indices};
    }
}

static void run_cases(struct array_sweep *s, struct span span, struct share *total) {
    // Each thread has an arena, and the largest take a gigabyte with their judging.
    int threads = MIN(s->sweep.crew.jobs, 8);
    g_autofree struct share *shares = g_new0(struct share, (gsize)threads);
    parallel_for(threads, span.end - span.start, run_case, &(struct team){s, span, shares});
    for (int i = 0; i < threads; i++) {
        merge(total, &shares[i].tally, shares[i].first_case, 1);
        arena_clear(&shares[i].arena);
    }
}

struct case_walk {
    struct walk walk;
    struct array_cases cases;
};

static uint64_t results_in(const struct walk *walk, struct span span) {
    return cases_size(&((const struct case_walk *)walk)->cases, span.start, span.end).results;
}

static uint64_t elements_in(const struct walk *walk, struct span span) {
    return cases_size(&((const struct case_walk *)walk)->cases, span.start, span.end).elements;
}

static uint64_t begin(struct walk *walk, struct sweep sweep, GError **error) {
    (void)walk, (void)sweep, (void)error;
    return 1 << 26;
}

static enum sweep_end judge_cases(struct walk *walk, struct sweep sweep, struct part part, GError **error) {
    const struct array_cases *cases = &((struct case_walk *)walk)->cases;
    uint64_t results = results_in(walk, part.span);
    guint closing = part.span.end == cases->count ? cases->closing->len : 0;
    int64_t began = g_get_monotonic_time();
    struct array_sweep s = {sweep, cases, .error = NULL};
    struct share total = {0};
    struct outcome judged = {0};
    if (!choose_instruction_set(&s.isa, error))
        return SWEEP_UNSOUND;
    g_mutex_init(&s.lock);
    run_cases(&s, part.span, &total);
    if (closing)
        probe_sameness(&s, &total, &judged);
    if (closing > REPEATS)
        judged.identity = identify_unit(&s, &total);
    add_witnesses(&s, part.so_far, &total, &judged);
    if (check_block(sweep.check))
        gather_blocks(&s, &total.tally.blocks, part.so_far, &judged);
    arena_clear(&total.arena);
    g_mutex_clear(&s.lock);
    if (s.error) {
        g_propagate_error(error, s.error);
        return s.unsound ? SWEEP_UNSOUND : SWEEP_SOURCE_FAILED;
    }
    judged.audited = total.tally.audited;
    judged.digest = total.tally.digest;
    memcpy(judged.histogram, total.tally.histogram, sizeof judged.histogram);
    judged.max_ulp = total.tally.worst_error;
    judged.bound_used = total.tally.bound_used;
    outcome_conclude(&judged, total.tally.exact, total.tally.counts, began);
    outcome_settle_scale_rule(&judged);
    if (outcome_inputs(&judged) != results) {
        fail(error, FAULT_SYSTEM, "internal error: %ju results were checked, of %ju",
             (uintmax_t)outcome_inputs(&judged), (uintmax_t)results);
        return SWEEP_UNSOUND;
    }
    *part.outcome = judged;
    return SWEEP_JUDGED;
}

static bool choose_for_blocks(struct walk *walk, struct sweep sweep, const struct outcome *outcome,
                              struct diagnosis *diagnosis, GError **error) {
    return choose_block_model(&((struct case_walk *)walk)->cases, sweep, outcome, diagnosis, error);
}

static bool count_for_blocks(struct walk *walk, struct sweep sweep, struct span span,
                             struct diagnosis *diagnosis, GError **error) {
    return count_block_matches(&((struct case_walk *)walk)->cases, sweep, span, diagnosis, error);
}

static bool choose_for_bounds(struct walk *walk, struct sweep sweep, const struct outcome *outcome,
                              struct diagnosis *diagnosis, GError **error) {
    return case_diagnosis_choose(&((struct case_walk *)walk)->cases, sweep, outcome, diagnosis, error);
}

static bool count_for_bounds(struct walk *walk, struct sweep sweep, struct span span,
                             struct diagnosis *diagnosis, GError **error) {
    return case_diagnosis_count(&((struct case_walk *)walk)->cases, sweep, span, diagnosis, error);
}

static void clear(void *walk) {
    cases_clear(&((struct case_walk *)walk)->cases);
}

struct walk *case_walk_new(struct array_cases cases) {
    static const struct walk_kind kind = {results_in, elements_in, begin, judge_cases, .clear = clear};
    static const struct walk_kind of_blocks = {results_in,        elements_in,      begin, judge_cases,
                                               choose_for_blocks, count_for_blocks, clear};
    static const struct walk_kind of_bounds = {results_in,        elements_in,      begin, judge_cases,
                                               choose_for_bounds, count_for_bounds, clear};
    struct case_walk *w = g_rc_box_new(struct case_walk);
    *w = (struct case_walk){
        {cases.domain.has_fault_models ? &of_bounds : &kind, cases.count, 1, .rising = true}, cases};
    if (cases.domain.maker == &quantize_cases || cases.domain.maker == &dequantize_cases)
        w->walk.kind = &of_blocks;
    w->walk.factored = cases.factoring;
    return &w->walk;
}
