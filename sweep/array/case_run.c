#include "sweep/array/case_run.h"

// From here on, a GPU checks a fill itself. Only one that it finds fault with is fetched.
enum { LONG_FILL = 1 << 25 };

bool case_call(struct array_sweep *s, const struct array_case *array_case, struct arena *arena) {
    arena_fill(arena, s->sweep.check, array_case, s->cases->domain.seed);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&s->lock);
    return !s->error && s->sweep.source->call(&s->sweep, array_case, arena, &s->error);
}

static bool is_exact_on_device(struct array_sweep *s, const struct array_case *array_case) {
    bool exact = false;
    if (!s->sweep.source->screen_fill || !s->cases->domain.prototype->keyed || array_case->n < LONG_FILL)
        return false;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&s->lock);
    return !s->error && s->sweep.source->screen_fill(&s->sweep, array_case, &exact, &s->error) && exact;
}

static bool judge_answer(struct array_sweep *s, const struct array_case *array_case,
                         const struct arena *arena, struct array_tally *tally) {
    g_autoptr(GError) error = NULL;
    struct answered_case answered = {s->sweep.check, &s->cases->domain, array_case, arena_arrays(arena),
                                     s->isa.screens};
    if (check_family(answered.check)->judge(&answered, tally, &error))
        return true;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&s->lock);
    s->unsound = true;
    if (!s->error)
        s->error = g_steal_pointer(&error);
    return false;
}

bool case_judge(struct array_sweep *s, const struct array_case *array_case, struct arena *arena,
                struct array_tally *tally) {
    const struct check *check = s->sweep.check;
    *tally = (struct array_tally){0};
    if (is_exact_on_device(s, array_case)) {
        tally->exact = array_case->n;
        return true;
    }
    if (!case_call(s, array_case, arena))
        return false;
    int cause = 0;
    struct finding damage;
    if (arena_find_damage(arena, check, &cause, &damage)) {
        array_count(tally, cause, false, damage);
        tally->counts[cause] = tally->histogram[0] = case_results(&s->cases->domain, array_case);
        return true;
    }
    return judge_answer(s, array_case, arena, tally);
}
