// A subject that is the caller's own function, in this process.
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

struct external {
    conform_function *function;
    void *context;
    struct modes *modes;             // the caller's, as the function's last call left them
    struct other_calls *other_calls; // NULL for an array operation
};

bool external_call(const struct external *external, struct conform_batch *batch, GError **error);
struct conform_batch batch_of(struct conform_arrays call);
