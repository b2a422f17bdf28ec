// Designed rows narrow the models down, and random ones then confirm what is left.
#include "runner/array_trial.h"

enum { ROW_LENGTH = 2 * LARGEST_BLOCK, ROWS = 4096 };

struct identity identify_subject(struct array_sweep *s, struct arena *arena) {
    static const enum pattern patterns[] = {PATTERN_probe, PATTERN_uniform, PATTERN_spread};
    const struct array_domain *d = &s->trials->domain;
    uint64_t n = d->limits.longest ? MIN(ROW_LENGTH, d->limits.longest) : ROW_LENGTH,
             rows = d->limits.aligned ? 1 : ROWS;
    g_autoptr(GArray) models = all_models(n);
    for (uint64_t first = 0; first < G_N_ELEMENTS(patterns) * ROWS && models->len; first += rows) {
        struct trial t = trial_placed(
            s->trials, (struct trial){patterns[first / ROWS], .m = rows, .n = n, .position = first}, 0);
        if (!trial_call(s, &t, arena))
            break;
        for (uint64_t row = 0; row < rows; row++) {
            struct dot_case dot = dot_case_of(s->sweep.check, d, &t, arena_arrays(arena), row);
            eliminate(models, &dot);
        }
        sweep_advance(&(struct sweep){.checked = s->sweep.rechecked}, rows);
    }
    return identity_of(models, G_N_ELEMENTS(patterns) * ROWS);
}
