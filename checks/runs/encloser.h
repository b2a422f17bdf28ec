// Encloses a function of one 32-bit operand by a polynomial for each run of neighbouring inputs.
#pragma once
#include "checks/check.h"
#include "checks/runs/polynomial.h"

// The fallback serves the inputs that no polynomial does, and now belongs to the result. Where the check is
// of another kind, or Arb cannot be opened, the result is the fallback itself.
struct encloser *run_encloser_new(const struct check *check, polynomial_function *evaluate,
                                  struct encloser *fallback);
