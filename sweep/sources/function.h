// A subject that is the caller's own function, in this process.
#pragma once
#include "checks/screen/isa.h"
#include "sweep/source.h"
#include "sweep/sources/other_calls.h"

struct function {
    struct callback callback;
    struct other_calls *other_calls; // NULL for an array operation
};

// On the CPU. The function stays the caller's.
struct source *function_source_new(struct function *function, struct instruction_set isa);
