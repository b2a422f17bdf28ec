// The phrases that every report shares. The caller frees what is returned as char *.
#pragma once
#include "reports/record.h"

// Such as "add bf16" or "convert f32>f16 rz".
char *check_label(const struct check *check);

// "4,294,967,296"
enum { COUNT_TEXT_SIZE = 28 };
const char *count_text(uint64_t count, char text[COUNT_TEXT_SIZE]);
#define COUNT_TEXT(count) count_text(count, (char[COUNT_TEXT_SIZE]){0})

// "250 ms", "12.5 s", "3 min 20 s", "2 h 05 min"
const char *duration_text(double seconds, char text[COUNT_TEXT_SIZE]);
#define DURATION_TEXT(seconds) duration_text(seconds, (char[COUNT_TEXT_SIZE]){0})

// "2026-12-26T06:47:23Z"
char *date_text(int64_t seconds);

// One line of valid UTF-8, with nothing that a terminal would act on, and cut to so many characters.
char *printable(const char *raw, glong widest);

// "1.5", and "0x3fc0 (1.5)". The high lane comes first, as it does in the bits.
char *decimal_text(struct shape shape, uint64_t bits);
char *value_text(struct shape shape, uint64_t bits);

// A float's sign, exponent and fraction in binary: "0 01111111 1000000".
char *fields_text(struct shape shape, uint64_t bits);

// "0x3f80 (1), 0x3f80 (1) gave 0x4001 (2.016), want 0x4000 (2)"
char *witness_text(const struct check *check, const struct witness *w);

// "all 65,536 inputs: 12 failing, worst 0.75 ulp"
char *extent_text(const struct row *row);

// "|a| in [2^-14, 2^-9)". Empty where the cause is found at every exponent.
char *reach_text(const struct row *row, enum cause cause);

// "behaves as rounding toward zero on all 4,294,967,296 inputs". Empty where none was sought.
char *diagnosis_text(const struct row *row);

// "correctly rounded (rn); flush_inputs"
char *contract_text(const struct check *check);

// "2 failed, 0 errors, 40 passed, 3 skipped"
char *tally_text(const struct record *record);

// Names and values in turn, leaving out what is empty.
GStrv environment_of(const struct record *record);
const char *environment_value(char **pairs, const char *name);
