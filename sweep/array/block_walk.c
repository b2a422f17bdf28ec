#include "sweep/array/block_walk.h"
#include "checks/blocks/quantizer.h"
#include "support/parallel.h"

// Under the contract that requires the rule, its miss is a failure like any other.
static void shrink_miss(struct array_sweep *s, enum scale_rule rule, struct scale_miss *miss) {
    const struct check *check = s->sweep.check;
    struct check strict = *check;
    struct finding f = {miss->place, miss->got, miss->want, .of_indices = true};
    struct arena arena = {0};
    strict.array.block.scale_rule = rule;
    s->sweep.check = &strict;
    case_shrink(s, QUANTIZE_WRONG_SCALE, &miss->array_case, &f, &arena);
    s->sweep.check = check;
    arena_clear(&arena);
    *miss = (struct scale_miss){miss->array_case, miss->step, f.place, f.got, f.want};
}

void gather_blocks(struct array_sweep *s, const struct block_evidence *evidence, const struct outcome *before,
                   struct outcome *o) {
    o->factoring = s->cases->factoring;
    o->scales = evidence->scales;
    for (size_t row = 0; row < SCALE_CELLS && evidence->has_failures; row++)
        memcpy(o->map + row * MAP_SIDE, evidence->map[row], sizeof evidence->map[row]);
    for (enum scale_rule rule = 0; rule < SCALE_RULES; rule++) {
        struct scale_miss *miss = &o->scales.of[rule].first;
        if (!o->scales.of[rule].missed)
            continue;
        miss->array_case = cases_at(s->cases, miss->step);
        if (!o->scales.required && s->cases->count > 1 && s->sweep.source->any_input && before &&
            !before->scales.of[rule].missed)
            shrink_miss(s, rule, miss);
    }
}

// How many results a model cannot have given, apart from scales; and how many scales under each rule.
struct misfits {
    uint64_t others, scales[SCALE_RULES];
};

static void add_misfits(const struct array_sweep *s, const struct array_case *array_case,
                        const struct arena *arena, uint32_t model, struct misfits *misfits) {
    struct check check = block_model_check(s->sweep.check, model);
    struct answered_case answered = {&check, &s->cases->domain, array_case, arena_arrays(arena),
                                     s->isa.screens};
    struct array_tally tally = {0};
    int cause = 0;
    struct finding damage;
    check.array.block.scale_rule = SCALE_ANY;
    if (arena_find_damage(arena, &check, &cause, &damage) ||
        !check_family(&check)->judge(&answered, &tally, NULL)) {
        misfits->others += case_results(answered.domain, array_case);
        return;
    }
    misfits->others += sum_of_causes(tally.counts);
    for (enum scale_rule rule = 0; rule < SCALE_RULES; rule++)
        misfits->scales[rule] += tally.blocks.scales.of[rule].missed;
}

// The contract's own rule wins among equals. A dequantiser has none.
static enum scale_rule fittest_rule(const struct check *check, const struct misfits *misfits) {
    enum scale_rule best = check->array.block.scale_rule;
    for (enum scale_rule rule = 0; rule < SCALE_RULES && check->op->kind == OPERATION_QUANTIZE; rule++)
        if (check_block(check)->rules >> rule & 1 && (!best || misfits->scales[rule] < misfits->scales[best]))
            best = rule;
    return best;
}

static uint64_t total_of(const struct check *check, const struct misfits *misfits) {
    return misfits->others + misfits->scales[fittest_rule(check, misfits)];
}

// The cases where each cause was first met, and short ones from all over the list.
static GArray *sample_of(const struct array_cases *cases, const struct outcome *o) {
    enum { SPREAD = 48, SHORTEST = 24, LONGEST = 1 << 13, BUDGET = 1 << 16 };
    GArray *steps = g_array_new(false, false, sizeof(uint64_t));
    for (const struct witness *w = o->witnesses; w < o->witnesses + o->witness_count; w++)
        if (!w->within && w->step < cases->count)
            g_array_append_val(steps, w->step);
    for (uint64_t i = 0, spent = 0; i < SHORTEST + SPREAD && spent < BUDGET; i++) {
        uint64_t step = i < SHORTEST ? i : (i - SHORTEST) * cases->count / SPREAD;
        if (step >= cases->count || cases_at(cases, step).n > LONGEST)
            continue;
        spent += cases_at(cases, step).n;
        g_array_append_val(steps, step);
    }
    return steps;
}

// Holds the sample against the model, in place 0, and against the model with each trait more.
static bool try_traits(struct array_sweep *s, const GArray *steps, uint32_t model,
                       struct misfits misfits[BLOCK_TRAITS]) {
    struct arena arena = {0};
    for (guint i = 0; i < steps->len && !s->error; i++) {
        struct array_case array_case = cases_at(s->cases, g_array_index(steps, uint64_t, i));
        if (!case_call(s, &array_case, &arena))
            break;
        add_misfits(s, &array_case, &arena, model, &misfits[0]);
        for (uint32_t trait = SCALE_RULES; trait < BLOCK_TRAITS; trait++)
            if (block_trait_applies(s->sweep.check, model, trait))
                add_misfits(s, &array_case, &arena, model | 1u << trait, &misfits[trait]);
    }
    arena_clear(&arena);
    return !s->error;
}

static bool finish(struct array_sweep *s, GError **error) {
    g_mutex_clear(&s->lock);
    if (s->error)
        g_propagate_error(error, s->error);
    return !s->error;
}

// Greedy: the trait that explains most joins the model, until none explains more.
bool choose_block_model(const struct array_cases *cases, struct sweep sweep, const struct outcome *outcome,
                        struct diagnosis *diagnosis, GError **error) {
    const struct check *check = sweep.check;
    struct array_sweep s = {sweep, cases, .error = NULL};
    g_autoptr(GArray) steps = sample_of(cases, outcome);
    uint32_t model = 0;
    enum scale_rule rule = SCALE_ANY;
    if (!choose_instruction_set(&s.isa, error))
        return false;
    g_mutex_init(&s.lock);
    for (bool improving = true; improving;) {
        struct misfits misfits[BLOCK_TRAITS] = {0};
        uint32_t best = 0;
        if (!try_traits(&s, steps, model, misfits))
            break;
        for (uint32_t trait = SCALE_RULES; trait < BLOCK_TRAITS; trait++)
            if (block_trait_applies(check, model, trait) &&
                total_of(check, &misfits[trait]) < total_of(check, &misfits[best]))
                best = trait;
        model |= best ? 1u << best : 0;
        rule = fittest_rule(check, &misfits[best]);
        improving = best && total_of(check, &misfits[best]);
    }
    bool differs = model || (check->array.block.scale_rule && rule != check->array.block.scale_rule);
    *diagnosis = (struct diagnosis){.sought = true, .model = differs ? model | (rule ? 1u << rule : 0) : 0};
    return finish(&s, error);
}

struct counting {
    struct array_sweep *sweep;
    uint64_t start;
    uint32_t model;
    struct arena *arenas;
    struct misfits *misfits; // like the arenas, one for each thread
};

static void count_case(void *context, int thread, uint64_t item) {
    const struct counting *c = context;
    struct array_case array_case = cases_at(c->sweep->cases, c->start + item);
    if (case_call(c->sweep, &array_case, &c->arenas[thread]))
        add_misfits(c->sweep, &array_case, &c->arenas[thread], c->model, &c->misfits[thread]);
    sweep_advance(&c->sweep->sweep, case_results(&c->sweep->cases->domain, &array_case));
}

bool count_block_matches(const struct array_cases *cases, struct sweep sweep, struct span span,
                         struct diagnosis *diagnosis, GError **error) {
    enum { MOST_COUNTING = 8 };
    struct array_sweep s = {sweep, cases, .error = NULL};
    struct arena arenas[MOST_COUNTING] = {0};
    struct misfits misfits[MOST_COUNTING] = {0};
    enum scale_rule rule = block_model_check(sweep.check, diagnosis->model).array.block.scale_rule;
    uint64_t results = cases_size(cases, span.start, span.end).results;
    if (!choose_instruction_set(&s.isa, error))
        return false;
    g_mutex_init(&s.lock);
    parallel_for(MIN(sweep.crew.jobs, MOST_COUNTING), span.end - span.start, count_case,
                 &(struct counting){&s, span.start, diagnosis->model, arenas, misfits});
    diagnosis->held += results;
    diagnosis->matches += results;
    for (int i = 0; i < MOST_COUNTING; i++) {
        diagnosis->matches -= misfits[i].others + misfits[i].scales[rule];
        arena_clear(&arenas[i]);
    }
    return finish(&s, error);
}
