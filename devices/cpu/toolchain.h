// Whether what a compiler builds follows from its preprocessed source and from files that can be named. That
// is so for gcc and clang themselves, and unknown for anything that stands in for them or adds to them.
#pragma once
#include <glib.h>
#include <stdbool.h>

// Whether the flags, and the environment, leave it so.
bool toolchain_is_plain(const char *program, const char *const *flags);

// `commands` is what the compiler prints for -###. Appends each of them, but for words that mention `folder`,
// with the programs that they run and the files that they read.
bool toolchain_describe(const char *commands, const char *folder, GString *material);

// Whether preprocessed text may have the assembler read a file.
bool may_assemble_a_file(const char *text);
