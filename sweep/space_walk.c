// An operation on single values walks a space, a tile at a step.
#include "sweep/diagnosis.h"
#include "sweep/judge_range.h"
#include "sweep/walk.h"

enum { TILES_WORTH_A_STRIPE = 1 << 11 };

struct space_walk {
    struct walk walk;
    struct space space;
    uint32_t passes;
    bool detailed;
    struct screen *screen;
};

static uint64_t results_in(const struct walk *walk, struct span span) {
    const struct space_walk *w = (const struct space_walk *)walk;
    return (MIN(span.end * TILE, w->space.count) - span.start * TILE) * w->passes;
}

static struct sweep aimed(const struct space_walk *w, struct sweep sweep, struct span span) {
    sweep.space = &w->space;
    return sweep_part(&sweep, span.start * TILE, MIN(span.end * TILE, w->space.count) - span.start * TILE);
}

static void clear(void *walk) {
    g_clear_pointer(&((struct space_walk *)walk)->screen, screen_free);
}

static uint64_t begin(struct walk *walk, struct sweep sweep, GError **error) {
    struct space_walk *w = (struct space_walk *)walk;
    clear(w);
    sweep.space = &w->space;
    w->screen = screen_open(&sweep, 0, error);
    return w->screen ? w->screen->second : 0;
}

static enum sweep_end judge_tiles(struct walk *walk, struct sweep sweep, struct part part, GError **error) {
    const struct space_walk *w = (struct space_walk *)walk;
    return judge_range(w->screen, aimed(w, sweep, part.span), w->detailed, part.outcome, part.failures,
                       error);
}

static bool choose_model(struct walk *walk, struct sweep sweep, const struct outcome *outcome,
                         struct diagnosis *diagnosis, GError **error) {
    sweep.space = &((struct space_walk *)walk)->space;
    return diagnosis_choose(sweep, outcome, diagnosis, error);
}

static bool count_matches(struct walk *walk, struct sweep sweep, struct span span,
                          struct diagnosis *diagnosis, GError **error) {
    const struct space_walk *w = (struct space_walk *)walk;
    return diagnosis_count(w->screen, aimed(w, sweep, span), diagnosis, error);
}

struct walk *space_walk_new(const struct check *check, enum convention convention, struct space space,
                            bool detailed) {
    static const struct walk_kind kind = {results_in,   results_in,    begin, judge_tiles,
                                          choose_model, count_matches, clear};
    // A fault model explains a subject's errors, and not how it differs from another.
    static const struct walk_kind comparison = {results_in, results_in, begin, judge_tiles, .clear = clear};
    struct space_walk *w = g_rc_box_new(struct space_walk);
    *w = (struct space_walk){{check->against ? &comparison : &kind, (space.count + TILE - 1) / TILE,
                              TILES_WORTH_A_STRIPE,
                              .exhaustive = space_is_exhaustive(&space) && !check->packed},
                             space,
                             passes_of(check, convention),
                             detailed};
    return &w->walk;
}
