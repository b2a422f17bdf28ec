// Named constants, written as "beta=2, threshold=10". A value is a formula with no variable.
#pragma once
#include "support/error.h"

// Names and values by turns, in the order given and with the names in lower case. NULL gives none. Commas,
// semicolons or spaces may part the constants.
char **params_split(const char *params, GError **error);

char *params_join(char *const *pairs);

// NULL if there is none.
const char *params_value(char *const *pairs, const char *name);
