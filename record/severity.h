// Orders failing subjects by how wrong they are, so that an infinity in place of a number is not buried under
// errors in the last place.
#pragma once
#include "record/record.h"

// How bad a row's failures under these causes are, a bit for each. It is only for comparing.
double severity_among(const struct row *row, uint32_t causes);

// The rows with that status, worst first, and otherwise in the record's order. The caller unrefs the array.
GPtrArray *rows_worst_first(const struct record *record, enum status status);
