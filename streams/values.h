// From a cell's text, or a number, to the bits of an operand, a result or its flags.
#pragma once
#include "checks/check.h"
#include "formats/real.h"
#include "streams/cells.h"
#include "streams/reading.h"
#include "streams/value.h"

struct values {
    const struct check *check;
    enum notation notation;
    struct encoding encodings[ALL_COLUMNS];
    // Where no notation is stated, what the cells so far leave open.
    bool may_be_decimal, may_be_binary, has_short, has_long;
};

struct values values_for(const struct check *check, enum notation notation);
struct value value_of_cell(const struct values *values, struct cell cell, int column);
struct value value_of_number(const struct values *values, struct real x, int column);

// Whether it can only be a number, as 1.5 and -3 can.
bool cell_is_number(struct cell cell);

// Whether 0x12 may be four digits, of which a simulator did not know the second.
bool prefix_may_be_digits(const struct values *values, struct cell cell, int column);
bool cell_has_prefix(struct cell cell);

// Why a value will not do, and the option that would read it. The caller frees the text.
char *value_problem(const struct values *values, struct cell cell, int column, enum value_kind kind);

// Text is taken for hex while it is read. At its end, this says whether it could as well be something else.
void values_note(struct values *values, struct cell cell, int column);
bool values_check_notation(const struct values *values, const char *name, GError **error);

static inline bool values_are_hex(const struct values *values) {
    return values->notation <= NOTATION_HEX;
}

static inline bool values_in_doubt(const struct values *values) {
    return !values->notation && (values->may_be_decimal || values->may_be_binary);
}

// A result or its flags may be unknown, which is a failure. An unknown operand leaves nothing to judge.
static inline bool value_will_do(struct value value, int column) {
    return value.kind == VALUE_READ || (value.kind == VALUE_UNKNOWN && column >= COLUMN_RESULT);
}
