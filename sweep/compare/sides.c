#include "sweep/compare/sides.h"
#include "sweep/judge_range.h"
#include "sweep/sources/replay.h"

enum { BATCH = 1 << 19 };

struct side_judge {
    struct check check;
    struct domain domain;
    struct crew crew;
    struct sides *sides;
    struct screen *screen; // for whole tiles; NULL until there is one
    uint64_t count;
    struct operands *inputs;
    char *results[2];
};

struct side_judge *side_judge_new(const struct sweep *sweep, struct sides *sides) {
    struct side_judge j = {.domain = sweep->space->domain,
                           .crew = {sweep->crew.jobs, sweep->crew.rechecked, sweep->crew.rechecked},
                           .sides = sides};
    j.domain.packed = false;
    return check_for_sides(sweep->check, &j.check) ? g_memdup2(&j, sizeof j) : NULL;
}

void side_judge_free(struct side_judge *j) {
    g_clear_pointer(&j->screen, screen_free);
    g_free(j->inputs);
    g_free(j->results[0]);
    g_free(j->results[1]);
    g_free(j);
}

static enum sweep_end judge_inputs(struct side_judge *j, struct screen **screen, uint64_t first,
                                   uint64_t count, GError **error) {
    struct space space = space_of_list(j->domain, j->inputs + first, count);
    g_autofree struct outcome *outcome = g_new(struct outcome, 1);
    for (int side = 0; side < 2 && count; side++) {
        struct replay replay =
            replay_of(j->results[side] + first * storage_bytes(check_result(&j->check)), 0);
        struct sweep sweep = {.check = &j->check, &replay.source, .crew = j->crew, &space, .count = count};
        g_autoptr(GArray) failures = NULL;
        *screen = *screen ? *screen : screen_open(&sweep, 0, error);
        enum sweep_end end =
            *screen ? judge_range(*screen, sweep, false, outcome, &failures, error) : SWEEP_SOURCE_FAILED;
        if (end != SWEEP_JUDGED)
            return end;
        j->sides->exact[side] += outcome->exact;
        j->sides->failing[side] += sum_of_causes(outcome->failing);
    }
    j->sides->judged += count;
    return SWEEP_JUDGED;
}

// The screens take whole tiles, and MPFR what is left.
enum sweep_end side_judge_finish(struct side_judge *j, GError **error) {
    g_autoptr(Screen) for_the_rest = NULL;
    uint64_t tiled = j->count / TILE * TILE, rest = j->count - tiled;
    j->count = 0;
    enum sweep_end end = judge_inputs(j, &j->screen, 0, tiled, error);
    return end == SWEEP_JUDGED ? judge_inputs(j, &for_the_rest, tiled, rest, error) : end;
}

enum sweep_end side_judge_add(struct side_judge *j, const GArray *differences, GError **error) {
    uint32_t bytes = storage_bytes(check_result(&j->check));
    if (!j->inputs) {
        j->inputs = g_new(struct operands, BATCH);
        j->results[0] = g_malloc_n(BATCH, bytes);
        j->results[1] = g_malloc_n(BATCH, bytes);
    }
    enum sweep_end end = SWEEP_JUDGED;
    for (guint i = 0; i < differences->len && end == SWEEP_JUDGED; i++) {
        const struct difference *d = &g_array_index(differences, struct difference, i);
        j->inputs[j->count] = d->x;
        store_bits(j->results[0], bytes, j->count, d->got);
        store_bits(j->results[1], bytes, j->count, d->other);
        end = ++j->count == BATCH ? side_judge_finish(j, error) : end;
    }
    return end;
}
