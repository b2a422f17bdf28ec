// The phrases that a record holds, or that records are compared by. The caller frees what is returned as char
// *.
#pragma once
#include "record/record.h"
#include "support/text.h"

// "behaves as rounding toward zero on all 4,294,967,296 inputs". Empty where none was sought.
char *diagnosis_text(const struct row *row);

// "correctly rounded (rn); flush_inputs"
char *contract_text(const struct check *check);

// Names and values in turn, leaving out what is empty.
GStrv environment_of(const struct record *record);
const char *environment_value(char **pairs, const char *name);
