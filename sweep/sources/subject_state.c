#include "sweep/sources/subject_state.h"
#include <mpfr.h>
#include <stdatomic.h>
#include <unistd.h>

static struct {
    GMutex lock;
    femode_t mode; // the latest that a call set
    atomic_uint changes;
    atomic_bool called, changed_late, forked;
} process;

static _Thread_local struct {
    femode_t mode, entered;
    unsigned changes; // those of the process that `mode` has caught up with
    bool started, sets_its_own;
} thread;

void subject_enter(const struct module *module) {
    // A second C library has not set up the threads that the first one started, and <ctype.h> would crash.
    if (!thread.started && module->use_locale)
        module->use_locale(LC_GLOBAL_LOCALE);
    thread.started = true;
    if (!thread.sets_its_own && thread.changes != process.changes) {
        g_mutex_lock(&process.lock);
        thread.mode = process.mode;
        thread.changes = process.changes;
        g_mutex_unlock(&process.lock);
    }
    fesetmode(thread.changes ? &thread.mode : &module->mode);
    fegetmode(&thread.entered);
}

static bool is_same(const femode_t *a, const femode_t *b) {
    return !memcmp(a, b, sizeof *a); // NOLINT(bugprone-suspicious-memory-comparison): both began as zeros
}

// On x86 a femode_t also holds exception flags, which setting one leaves as they are.
static void keep_if_changed(const femode_t *left) {
    fesetmode(&thread.entered);
    fegetmode(&thread.entered);
    if (is_same(left, &thread.entered))
        return;
    g_mutex_lock(&process.lock);
    thread.mode = process.mode = *left;
    thread.changes = ++process.changes;
    thread.sets_its_own = true;
    process.changed_late = process.called;
    g_mutex_unlock(&process.lock);
}

void restore_mpfr_range(void) {
    mpfr_set_emin(MPFR_EMIN_DEFAULT);
    mpfr_set_emax(MPFR_EMAX_DEFAULT);
}

void subject_leave(void) {
    femode_t left = {0};
    if (process.forked)
        _exit(0);
    fegetmode(&left);
    if (!is_same(&left, &thread.entered))
        keep_if_changed(&left);
    fesetmode(FE_DFL_MODE);
    restore_mpfr_range();
    if (!process.called)
        process.called = true;
}

bool subject_changed_mode_late(void) {
    return process.changed_late;
}

void subject_note_fork(void) {
    process.forked = true;
}
