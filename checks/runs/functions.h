// Models of the smooth functions that formulas call.
#pragma once
#include "checks/runs/model.h"
#include "operations/formula/formula.h"

// The operands are numbers or exponentials. `y` is NULL for a function of one.
model_ref model_of_function(struct expansion *e, enum step_kind kind, model_ref x, model_ref y);
