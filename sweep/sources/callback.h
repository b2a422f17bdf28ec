// Calling the caller's own function, in this process and in its own modes.
#pragma once
#include "include/conform.h"
#include "kernels/call.h"
#include "support/error.h"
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
