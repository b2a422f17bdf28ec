// The phrases that every report shares. The caller frees what is returned as char *.
#pragma once
#include "record/describe.h"

// Such as "add bf16" or "convert f32>f16 rz".
char *check_label(const struct check *check, enum convention convention);

static inline char *row_label(const struct row *row) {
    return check_label(&row->check, row->convention);
}

// "1.5", and "0x3fc0 (1.5)". The high lane comes first, as it does in the bits.
char *decimal_text(struct shape shape, uint64_t bits);
char *value_text(struct shape shape, uint64_t bits);

// A float's sign, exponent and fraction in binary: "0 01111111 1000000".
char *fields_text(struct shape shape, uint64_t bits);

// "0x3f80 (1), 0x3f80 (1) gave 0x4001 (2.016), want 0x4000 (2)"
char *witness_text(const struct row *row, const struct witness *w);

// "all 65,536 inputs: 12 failing, worst 0.75 ulp"
char *extent_text(const struct row *row);

// "|a| in [2^-14, 2^-9)". Empty where the cause is found at every exponent.
char *reach_text(const struct row *row, enum cause cause);

// "2 failed, 0 errors, 40 passed, 3 skipped"
char *tally_text(const struct record *record);

// Such as "the subject is right".
const char *right_side_text(enum right_side right);
