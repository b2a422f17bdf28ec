// A contract as one line of text, the way that reports print it: "round rz; ulp 1; flush_inputs".
#pragma once
#include "checks/names.h"

// Names and values in turn. A flag's value is empty.
GStrv split_terms(const char *text);

// Refuses a name that has two values among the terms that split_terms gave.
bool terms_agree(char *const *terms, GError **error);

bool check_set_term(struct check *check, const char *name, const char *value, GError **error);
bool check_set_terms(struct check *check, const char *text, GError **error);
