// The parts of a check by name, for the command line and suite files alike. An unknown name is an error that
// gives the nearest known one.
#pragma once
#include "checks/check.h"

bool parse_format(const char *name, const struct format **format, GError **error);
bool parse_operation(const char *name, const struct operation **op, GError **error);

// A name or a formula, with any parameters. If both are NULL, `op` must be set already.
bool parse_definition(const char *name, const char *formula, const char *params, const struct operation **op,
                      GError **error);

// Those of the table, and then the built-in formulas.
GPtrArray *operation_names(void);

bool parse_rounding(const char *name, enum rounding *round, GError **error);
bool parse_bound(const char *text, double *bound, GError **error);

// Whether the check's operands or result have one of a null-ended list of formats. NULL matches all.
bool has_any_format(char **names, const struct check *check);
