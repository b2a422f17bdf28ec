// A formula's model over a run.
#pragma once
#include "checks/runs/model.h"
#include "operations/formula/formula.h"

// It is unknown where the run holds a kink, a pole, a branch or a step of some inner rounding.
model_ref expand_formula(struct expansion *e, const struct formula *formula, model_ref variable);
