// The table of number formats and the names of the rounding modes.
#pragma once
#include "formats/encoding.h"

struct format {
    const char *name;
    const char *aliases[5];
    struct encoding encoding;
};

extern const struct format formats[]; // ends with a null name
extern const char *const rounding_names[ROUNDING_COUNT + 1];

// By name or alias, in any letter case; NULL when there is none.
const struct format *format_find(const char *name);

// The formats that conform exists to check, as opposed to those that it converts from and to.
bool format_is_narrow(const struct format *format);
