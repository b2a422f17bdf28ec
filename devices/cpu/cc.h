// The CPU's compiler, run as a program and never through a shell.
#pragma once
#include "devices/device.h"

// The first line of its --version.
char *cc_identify(const char *program, GError **error);

// A shared object.
GBytes *cc_compile(const char *program, const struct unit *unit, GError **error);

// A shared object, from the text of LLVM's IR. The program is clang.
GBytes *cc_compile_ir(const char *program, const char *ir, const char *const *flags, GError **error);

// The routine of the compiler's own runtime library that a message of the linker misses, or NULL.
char *cc_missing_routine(const char *message);

// Where the compiler would find a library of its own, or NULL.
char *cc_find_file(const char *program, const char *name);

// All that is printed, in English, on linking only what the unit's flags name, with one more option.
char *cc_link_alone(const char *program, const struct unit *unit, const char *option);
