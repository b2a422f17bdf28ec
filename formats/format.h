// The table of number formats and the names of the rounding modes.
#pragma once
#include "formats/encoding.h"

struct format {
    const char *name;
    const char *aliases[5];
    struct encoding encoding;
    const struct block_format *block; // NULL for a scalar format
};

extern const struct format formats[];       // ends with a null name
extern const struct format block_formats[]; // likewise; each has its element's encoding
extern const char *const rounding_names[];

// By name or alias, in any letter case; NULL when there is none. It knows those that this thread has defined.
const struct format *format_find(const char *name);
bool format_is_named(const struct format *format, const char *name);

// The formats that conform exists to check, as opposed to those that it converts from and to.
bool format_is_narrow(const struct format *format);

// Users define formats by name: checks/format_definition.h. A name lasts until its scope closes, so that two
// records, or two calls of the library, may mean different things by it. The format itself lasts for good.
enum { MOST_DEFINED = 256 }; // in one scope

struct format_scope {
    size_t first;
};
struct format_scope format_scope_open(void);
void format_scope_close(const struct format_scope *outer);
#define FORMAT_SCOPE                                                                                         \
    __attribute__((unused, cleanup(format_scope_close))) struct format_scope outer_scope = format_scope_open()

// If the innermost scope has the name already, it keeps that format and returns it. NULL if the scope is
// full.
const struct format *format_bind(const char *name, struct encoding encoding);

bool format_is_defined(const struct format *format);

// The innermost scope's, up to a NULL. The caller frees the list with g_free.
const struct format **formats_in_scope(void);
