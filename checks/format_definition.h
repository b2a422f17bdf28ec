// Formats that users define. A definition is text, "exponent_bits=3 fraction_bits=4 bias=2", whether it comes
// from a suite's table, an option or a record.
#pragma once
#include "formats/format.h"
#include "support/error.h"

// Gives the name its meaning in the innermost scope of formats/format.h. NULL is an error.
const struct format *format_define(const char *name, const char *definition, GError **error);

// The same for "name(definition)".
const struct format *format_define_spelled(const char *spelling, GError **error);

// The same for any number of those, with blanks or commas between.
bool formats_define(const char *spellings, GError **error);

// With no setting left out. The caller frees it.
char *format_definition(const struct format *format);
