// The keys `formula` and `params` of a suite file.
#pragma once
#include "support/tree.h"

struct formula_keys {
    const struct node *formula, *params;
};

// A group's `formula` replaces an outer `op`, and its `op` an outer `formula`.
bool take_formula(struct keys keys, struct formula_keys *taken, const struct node **ops);

// From a table of names and values, or from "NAME=VALUE" once or in a list. The caller frees it.
char *params_text(const struct node *params, GError **error);
