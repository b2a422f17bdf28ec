// Calling the caller's own function, in this process and in its own modes.
#pragma once
#include "include/conform.h"
#include "sweep/array/arena.h"
#include "sweep/sweep.h"
#include <fenv.h>
#include <mpfr.h>

// What a thread's arithmetic depends on, and a function may change.
struct modes {
    femode_t floating;
    mpfr_exp_t emin, emax;
};

// Sets the defaults, which the judge needs, and keeps what there was.
void modes_set_aside(struct modes *modes);
void modes_restore(const struct modes *modes);

struct callback {
    conform_function *function;
    void *context;
    struct modes *modes; // the caller's, as the function's last call left them
};

bool callback_call(const struct callback *callback, struct conform_batch *batch, GError **error);
struct conform_batch batch_of(struct conform_arrays call);

// Calls the function, and may do more around that.
typedef bool batch_caller(const struct sweep *sweep, struct conform_batch *batch, GError **error);
// Copies a result from where the function left it.
typedef bool result_copier(const struct sweep *sweep, void *to, const void *from, size_t size,
                           GError **error);

// Calls a function on a case whose arrays lie at `base`, and leaves its results in the arena.
bool callback_answer_case(const struct sweep *sweep, const struct array_case *array_case, struct arena *arena,
                          uint64_t base, batch_caller *call, result_copier *copy, GError **error);
