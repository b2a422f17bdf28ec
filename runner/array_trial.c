#include "runner/array_trial.h"

// From here on, a GPU checks a fill itself. Only one that it finds fault with is fetched.
enum { LONG_FILL = 1 << 25 };

static bool trial_call(struct array_sweep *s, const struct trial *trial, struct arena *arena) {
    arena_fill(arena, s->sweep.check, trial, s->trials->domain.seed);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&s->lock);
    return !s->error && s->engine->call_array(s->engine, &s->sweep, trial, arena, &s->error);
}

static bool is_exact_on_device(struct array_sweep *s, const struct trial *trial) {
    bool exact = false;
    if (!s->engine->screen_fill || s->trials->domain.op != ARRAY_FILL || trial->n < LONG_FILL)
        return false;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&s->lock);
    return !s->error && s->engine->screen_fill(s->engine, &s->sweep, trial, &exact, &s->error) && exact;
}

static bool judge_elements(struct array_sweep *s, const struct trial *trial, const void *out,
                           struct array_tally *tally) {
    g_autoptr(GError) error = NULL;
    if (judge_fill(s->sweep.check, s->isa.screens, trial, out, tally, &error))
        return true;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&s->lock);
    s->unsound = true;
    if (!s->error)
        s->error = g_steal_pointer(&error);
    return false;
}

bool trial_judge(struct array_sweep *s, const struct trial *trial, struct arena *arena,
                 struct array_tally *tally) {
    const struct check *check = s->sweep.check;
    enum array_op op = check->op->array;
    *tally = (struct array_tally){0};
    if (is_exact_on_device(s, trial)) {
        tally->exact = trial->n;
        return true;
    }
    if (!trial_call(s, trial, arena))
        return false;
    int cause = 0;
    struct finding damage;
    if (arena_find_damage(arena, check, &cause, &damage)) {
        array_count(tally, cause, false, damage);
        tally->counts[cause] = tally->histogram[0] = trial_results(op, trial);
        return true;
    }
    if (family_of(op) == FAMILY_OF_FILLS)
        return judge_elements(s, trial, arena_arrays(arena).out, tally);
    if (family_of(op) == FAMILY_OF_SUMS)
        judge_sums(check, &s->trials->domain, trial, arena_arrays(arena), tally);
    else
        judge_orders(check, trial, arena_arrays(arena), tally);
    return true;
}
