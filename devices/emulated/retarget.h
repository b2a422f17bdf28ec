// Turns the text of a module of LLVM's IR for an AMD GPU into one for the host.
#pragma once
#include "support/error.h"

// In place of a function that cannot be run exactly, a module has a string that says why. Its name is the
// function's with this ending.
#define UNMODELLED_SUFFIX ".unmodelled"

// A function that holds an instruction which is not modelled, or that reaches one, is left out.
char *retarget(const char *ir, GError **error);
