// Instructions that the host's code generator would compute otherwise than an AMD GPU does, because LLVM's IR
// leaves a case open or because the host has no 16-bit arithmetic. Each becomes a call of a function in IR.
#pragma once
#include <glib.h>

// `needed` maps names to text, and gets the definitions and declarations that the new code refers to.
char *apply_models(const char *ir, GHashTable *needed);
