// What the user has said about a file of results.
#pragma once
#include "support/error.h"
#include <stdint.h>

enum { COLUMN_RESULT = 3, CASE_COLUMNS, COLUMN_FLAGS = CASE_COLUMNS, ALL_COLUMNS };

enum notation {
    NOTATION_UNSTATED,
    NOTATION_HEX, // these three are bit patterns
    NOTATION_BINARY,
    NOTATION_CODES,
    NOTATION_DECIMAL, // these two are numbers, and take hex floats too
    NOTATION_ROUNDED,
};

enum tininess { TININESS_EITHER, TININESS_BEFORE, TININESS_AFTER };

// All zero is the default.
struct reading {
    enum notation notation;
    const char *names[ALL_COLUMNS]; // interned, or NULL for the usual ones
    char *const *inputs;            // the files that have the operands; NULL if the results' file does
    enum tininess tininess;
    bool ignores_flags;
};

// "a", "b", "c", "result", "flags" and NULL.
extern const char *const column_names[];

bool reading_set_notation(struct reading *reading, const char *text, GError **error);
bool reading_set_tininess(struct reading *reading, const char *text, GError **error);

// As in "a=lhs,result=sum".
bool reading_set_names(struct reading *reading, const char *text, GError **error);
bool reading_has_names(const struct reading *reading);

// Differs wherever one file could be judged differently, and is 0 for the default.
uint64_t reading_digest(const struct reading *reading);
