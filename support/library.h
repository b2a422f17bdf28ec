// Vendors' libraries and Arb are opened at run time, so that conform builds and starts without them.
#pragma once
#include "support/error.h"
#include <stddef.h>

// A back end lists its functions once, as X(field, "symbol", parameters), and gets a struct and a table from
// it.
#define LIBRARY_FIELD(field, symbol, parameters) int(*field) parameters; // NOLINT(bugprone-macro-parentheses)

struct binding {
    const char *symbol;
    size_t offset;
};

// Gives a null library, and no error, where none is installed. `what` names it in a message.
bool library_open_if_installed(const char *name, const char *what, void **library, GError **error);

// Fills the struct at `functions`. The table ends with a null symbol.
bool library_bind(void *library, const char *name, const struct binding *table, void *functions,
                  GError **error);

// The release in the name of the file that holds a function, as in libcuda.so.580.178.04; empty if there is
// none.
char *library_release(void *function);
