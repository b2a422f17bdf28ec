// The keys `formula` and `params` of a suite file.
#pragma once
#include "kernels/suite_scope.h"

// A group's `formula` replaces an outer `op`, and its `op` an outer `formula`.
bool take_formula(struct keys keys, struct scope *scope);

// Gives the subject its formula, or its operation's parameters, once the axes have been set.
bool define_operation(struct reader *r, struct scope *scope);
