// The phrases that a record holds, or that records are compared by. The caller frees each char *.
#pragma once
#include "checks/terms.h"
#include "record/witness.h"
#include "support/text.h"

// "behaves as rounding toward zero on all 4,294,967,296 inputs". Empty where none was sought.
char *diagnosis_text(const struct row *row);

// The terms under which the row's subject would pass, or NULL.
char *passing_terms(const struct row *row);

// Names and values in turn, leaving out what is empty.
GStrv environment_of(const struct record *record);
const char *environment_value(char **pairs, const char *name);
