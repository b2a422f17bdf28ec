// Keeps the state that a CPU's subject sets apart from the judge's, on the threads that run both. A process
// has one subject, so this state is the process's.
#pragma once
#include "devices/device.h"

// These go around every call. A thread's call meets the floating-point modes that its last call left. Until a
// thread has set any, it gets the latest that another has set, or else those from loading.
void subject_enter(const struct module *module);
void subject_leave(void);

// A subject that links MPFR gets its own, but it can come by the judge's through dlopen. Leaving does this.
void restore_mpfr_range(void);

// Whether a call after the first one changed a mode.
bool subject_changed_mode_late(void);

// In a process that the subject has forked, which then ends if it returns from the call.
void subject_note_fork(void);
