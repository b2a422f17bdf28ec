// A slower way to enclose a formula, for where following it step by step overflows or cancels.
#pragma once
#include "checks/interval/emit.h"

enum { NO_VALUE = -1 };

// `inputs` has the value of each step that the program is given, and NO_VALUE for the others. Returns the
// result's value, which is that of the step-by-step way if there is no better.
int emit_second_way(struct emitter *e, const int *inputs);
