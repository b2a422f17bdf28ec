// Greedy descent: any smaller case that still fails for the same cause takes the case's place.
#include "sweep/array/case_run.h"

// A long case is costly to try, so the budget is in elements, and each try counts for some at least,
// as does each row.
enum { BUDGET = 1 << 27, LEAST_COST = 1 << 18, ROW_COST = 32 };

struct search {
    struct array_sweep *sweep;
    int bin;
    struct array_case *best;
    struct finding *finding;
    struct arena *arena;
    int64_t budget;
};

static bool try(struct search *s, struct array_case t) {
    const struct array_domain *d = &s->sweep->cases->domain;
    struct array_tally tally;
    t.k = takes_k(d) ? MIN(t.k, t.n) : t.k;
    t.blocks = grid_of(d) == GRID_ANY ? t.blocks : fewest_blocks(d, &t);
    if (s->budget <= 0 || !case_validate(d, &t, NULL))
        return false;
    s->budget -= MAX((int64_t)(case_cost(d, &t) + t.m * ROW_COST), LEAST_COST);
    if (!case_judge(s->sweep, &t, s->arena, &tally) || !tally.counts[s->bin])
        return false;
    *s->best = t;
    *s->finding = tally.first[s->bin];
    return true;
}

// Tries the least value, then steps down by halves of the way there.
static bool lower(struct search *s, size_t member, uint64_t least, uint64_t unit) {
    struct array_case t = *s->best;
    uint64_t *value = (uint64_t *)((char *)&t + member), start = *value, kept = start;
    for (uint64_t step = start > least ? (start - least) / unit : 0; step; step /= 2) {
        if (kept < least + step * unit)
            continue;
        *value = kept - step * unit;
        // A spike near the end stays there.
        t.position = s->best->position < t.n || has_kinds(t.pattern) || t.m > 1 ? s->best->position : t.n - 1;
        kept = try(s, t) ? *value : kept;
        step += step > 1 && step & 1;
    }
    return kept < start;
}

void case_shrink(struct array_sweep *sweep, int bin, struct array_case *array_case, struct finding *finding,
                 struct arena *arena) {
    struct search s = {sweep, bin, array_case, finding, arena, BUDGET};
    struct isolated isolated =
        check_family(sweep->sweep.check)->isolate(&sweep->cases->domain, *array_case, *finding);
    uint64_t step = MAX(sweep->cases->domain.length_step, 1);
    if (!try(&s, isolated.alone))
        try(&s, isolated.with_earlier);
    for (bool smaller = true; smaller;) {
        smaller = lower(&s, offsetof(struct array_case, blocks), 1, 1);
        smaller |= lower(&s, offsetof(struct array_case, threads), 32, 32);
        smaller |= lower(&s, offsetof(struct array_case, n), step, step);
        smaller |= lower(&s, offsetof(struct array_case, m), 1, 1);
        smaller |= lower(&s, offsetof(struct array_case, k), 1, 1);
        for (size_t member = offsetof(struct array_case, batch); member < sizeof *array_case;
             member += sizeof(uint64_t))
            smaller |= lower(&s, member, 0, 1);
        smaller |= lower(&s, offsetof(struct array_case, misalign), 0, 1);
    }
}
