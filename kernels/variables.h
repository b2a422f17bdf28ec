// The variables that a subject's code sees, from its signature. Wrappers and reproducers both declare them
// here, so that the code means the same in each.
#pragma once
#include "checks/check.h"

struct variable {
    struct argument argument;
    const char *type; // the subject's own, or NULL where it works on bits
    bool is_operand;
    bool is_spare;      // the signature lacks it, but code that serves several operations may name it
    const char *memory; // what a pointer to it starts with, as in "__global "; may be NULL
};

// The signature's operands, then its results, then the spare ones.
struct variables {
    uint32_t operand_count, used_count, count;
    struct variable list[2 * (MOST_OPERANDS + MOST_RESULTS)];
};

struct variables variables_of(const struct check *check, const char *const *operand_types,
                              const char *result_type);

void variables_place(struct variables *all, const char *memory);

static inline const char *variable_memory(const struct variable *v) {
    return v->memory ? v->memory : "";
}

static inline const char *variable_name(const struct variable *v) {
    return v->argument.parameter.name;
}

// With no type of its own, a value is its bits in an integer that C does not promote.
const char *value_type(const struct variable *v);

// Declares a variable that has the bits of `place`, an integer as wide as the value.
void append_value(GString *text, const char *indent, const struct variable *v, const char *place);

// Declares a pointer to an array that starts `skip` elements past an address. With no type of its own, a
// 16-bit float is its bits, and a complex number is two parts.
void append_array(GString *text, const struct variable *v, uint32_t skip, const char *address_format, ...)
    G_GNUC_PRINTF(4, 5);

static inline const char *scalar_type(struct scalar scalar) {
    return scalar_is_float(scalar) ? "float" : "size_t";
}
