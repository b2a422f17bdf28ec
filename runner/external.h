// A subject that is the caller's own function, in this process.
#pragma once
#include "include/conform.h"
#include "kernels/call.h"
#include "support/error.h"
#include <fenv.h>

struct external {
    conform_function *function;
    void *context;
    femode_t mode;
};

bool external_call(const struct external *external, struct conform_batch *batch, GError **error);
struct conform_batch batch_of(struct conform_arrays call);
