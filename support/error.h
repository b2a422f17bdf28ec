// Errors travel as GError. The code says whose fault it is, which decides the exit status.
#pragma once
#include <glib.h>
#include <stdbool.h>

enum fault {
    FAULT_INPUT,   // the user's arguments or files
    FAULT_COMPILE, // a compiler ran and rejected the code
    FAULT_SYSTEM,  // the device, the toolchain, or conform itself
};

// Sets the error and returns false.
bool fail(GError **error, enum fault fault, const char *format, ...) G_GNUC_PRINTF(3, 4);

// An error that GLib itself raised is the system's fault.
enum fault error_fault(const GError *error);

// Fails with "unknown WHAT 'NAME'", the nearest of the choices, and the list if it is short.
bool fail_unknown(GError **error, const char *what, const char *name, const char *const *choices);

// The choice with the fewest edits from `name`, ignoring letter case; NULL if there are no choices.
const char *nearest_choice(const char *name, const char *const *choices);
