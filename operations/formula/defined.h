// Operations that a formula defines. Each is made once and lives as long as the process, so two that are
// alike have one address, as the rows of the table of operations do.
#pragma once
#include "operations/formula/formula.h"
#include "operations/operation.h"

#define FORMULA_OPERATION "formula"

static inline bool operation_is_users_formula(const struct operation *op) {
    return op->formula && g_str_equal(op->name, FORMULA_OPERATION);
}

// `params` is NULL, or text such as "beta=2, threshold=10".
const struct operation *operation_from_formula(const char *text, const char *params, GError **error);

// The same operation with other values for its parameters. It is an error to name one that it lacks.
const struct operation *operation_with_params(const struct operation *op, const char *params, GError **error);

// What its name does not say: "formula k * a; params k=2", either part, or nothing. The caller frees it.
char *operation_definition(const struct operation *op);

// A built-in formula, in any letter case; NULL when there is none.
const struct operation *operation_find_builtin(const char *name);

// Any operation on single values as a formula in a, b and c, such as exp(a). NULL for arrays, cmadd and
// bitcast. It needs no Arb. The format is the result's, whose largest number nan_to_num gives.
const struct formula *operation_formula(const struct operation *op, const struct format *format);
