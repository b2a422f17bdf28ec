#include "record/severity.h"
#include "checks/family.h"

static const double UNMEASURED = 1e300;

// About how many ulps a row's worst failure is off. A result of the wrong kind outranks any finite error, and
// a wrong sign of zero or NaN is below all of them. A flush loses only a subnormal, however many ulps that
// is.
double severity_among(const struct row *row, uint32_t causes) {
    const struct outcome *o = &row->outcome;
    const uint32_t wrong_kind = causes & (CAUSE_BIT(NAN_LOST) | CAUSE_BIT(NAN_INVENTED) |
                                          CAUSE_BIT(NAN_COMPARE) | CAUSE_BIT(OVERFLOW)),
                   flushes = causes & (CAUSE_BIT(INPUT_FLUSHED) | CAUSE_BIT(RESULT_FLUSHED)),
                   near = causes & (CAUSE_BIT(TIE) | CAUSE_BIT(NEIGHBOUR));
    if (check_has_cases(&row->check))
        return row_bound_used(row) > 1 ? row_bound_used(row) : UNMEASURED;
    if (failing_among(o, wrong_kind))
        return UNMEASURED * (1 + (double)failing_among(o, wrong_kind) / (double)outcome_inputs(o));
    if (failing_among(o, causes & CAUSE_BIT(GROSS)))
        return o->max_ulp > 0 ? MAX(o->max_ulp, 2) : UNMEASURED;
    return failing_among(o, flushes) ? 1.5 : failing_among(o, near) ? 1 : 0;
}

static int worse_first(const void *a, const void *b) {
    double x = severity_among(*(const struct row *const *)a, CAUSE_BITS),
           y = severity_among(*(const struct row *const *)b, CAUSE_BITS);
    return (x < y) - (x > y);
}

GPtrArray *rows_worst_first(const struct record *record, enum status status) {
    GPtrArray *rows = g_ptr_array_new();
    for (struct row *row = record->rows; row < record->rows + record->row_count; row++)
        if (row->outcome.status == status)
            g_ptr_array_add(rows, row);
    if (status == STATUS_FAIL || status == STATUS_WAIVED)
        g_ptr_array_sort(rows, worse_first);
    return rows;
}
