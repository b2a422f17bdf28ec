// Turns the text of a module of LLVM's IR for an AMD GPU into one for the host.
#pragma once
#include "support/error.h"

// A function that holds an instruction which is not modelled, or that reaches one, is left out. A string
// named with UNMODELLED_SUFFIX takes its place.
char *retarget(const char *ir, GError **error);
