// A symptom says on which inputs a subject fails, and how, in terms that hold across lanes and formats.
// Failures on ordinary numbers have none unless a fault model gives them all, because "some results are an
// ulp off" is true of too many faults.
#pragma once
#include "record/groups/part.h"

typedef struct symptom {
    char *key;   // equal for equal symptoms; NULL if there is none
    char *title; // such as "an infinite operand gives 57344"
} Symptom;

// Of all a row's failures.
struct symptom model_symptom(const struct row *row);

// Of a part with one cause.
struct symptom cause_symptom(struct failure_part part);

void symptom_clear(struct symptom *symptom);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Symptom, symptom_clear)
