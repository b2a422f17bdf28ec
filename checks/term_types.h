// How the values of terms are read and printed. Counts, choices and flags are in support/fields.h.
#pragma once
#include "support/fields.h"

// What each prints reads back as the same value, to the last bit.
extern const struct field_type bound_field, rounding_field, format_field, formats_field, height_field,
    interval_field, threads_field, model_field;

// A number of a check's contract, or else the formula whose enum bound_kind is the field's `most`.
extern const struct field_type formula_bound_field;

// Interned, and NULL for none.
extern const struct field_type name_field;
