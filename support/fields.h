// A struct's members by name and as text, so that a file's reader, its writer and the command line share one
// table.
#pragma once
#include "support/error.h"
#include <stdint.h>

struct field;

struct field_type {
    bool (*parse)(const struct field *, const char *text, void *member, GError **);
    char *(*print)(const struct field *, const void *member); // the caller frees it
};

// A table of these ends with a null name.
struct field {
    const char *name;
    size_t offset;
    const struct field_type *type;
    uint64_t most;              // of a count
    const char *const *choices; // of a choice
};

// Their members are a uint64_t, a uint32_t and a bool.
extern const struct field_type count_field, choice_field, flag_field;

// Its member is an interned string, or NULL for an empty one.
extern const struct field_type code_field;

static inline bool field_parse(const struct field *field, const char *text, void *whole, GError **error) {
    return field->type->parse(field, text, (char *)whole + field->offset, error);
}

static inline char *field_print(const struct field *field, const void *whole) {
    return field->type->print(field, (const char *)whole + field->offset);
}

// Decimal, 0x and hex digits, or 2^k.
bool parse_count(const char *text, const char *what, uint64_t least, uint64_t most, uint64_t *count,
                 GError **error);

// True or false, yes or no, in any letter case.
bool parse_flag(const char *text, bool *flag, GError **error);

// "name=value name=value". Printing leaves out what is 0 or false.
bool fields_parse(const struct field *table, const char *text, void *whole, GError **error);
char *fields_print(const struct field *table, const void *whole);
