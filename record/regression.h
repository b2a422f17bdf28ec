// Whether two records show that a subject got no worse. What they cannot show is never taken for granted.
#pragma once
#include "record/record.h"

// A subject that ran, in its record.
struct side {
    const struct record *record;
    const struct row *row;
};

// `text` is NULL where nothing got worse. Otherwise it says what did or, if that is not `certain`, why it
// cannot be told. The caller frees it.
struct loss {
    char *text;
    bool certain;
};

// Inputs that the old run checked and the new one did not.
struct loss lost_coverage(struct side old, struct side new);

// Results that are worse, given that no coverage was lost.
struct loss worse_results(const struct row *old, const struct row *new);

// The causes that a ticket waives now and did not in the old run, a bit for each. Waiving a fault is a way to
// accept it.
uint32_t newly_waived(const struct row *old, const struct row *new);
