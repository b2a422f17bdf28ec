#include "reports/changes.h"
#include "reports/words.h"

const char *const change_names[] = {
    "newly failing", "no longer run", "changed for the worse", "cannot be compared", "changed", "newly fixed",
    "added",         "environment"};

static void append_outcome(GString *text, const struct row *row) {
    g_autofree char *extent = has_run(&row->outcome) ? extent_text(row) : g_strdup(row->outcome.message);
    g_autofree char *diagnosis = row->outcome.diagnosis.model ? diagnosis_text(row) : NULL;
    g_string_append_printf(text, "%s, %s%s%s", status_names[row->outcome.status], extent,
                           diagnosis ? "; " : "", diagnosis ? diagnosis : "");
}

char *difference_text(const struct diff *diff, enum change change, guint i) {
    const struct difference *d = &g_array_index(diff->differences[change], struct difference, i);
    const struct row *row = d->new ? d->new : d->old;
    if (!row)
        return g_strdup(d->reason);
    g_autoptr(GString) detail = g_string_new(d->reason);
    if (!d->new) {
        g_string_append_printf(detail, "was %s", status_names[row->outcome.status]);
    } else if (d->in_outcome) {
        append_outcome(g_string_append(detail, d->reason ? ": " : ""), d->new);
        if (d->old) {
            append_outcome(g_string_append(detail, " (was "), d->old);
            g_string_append_c(detail, ')');
        }
    }
    g_autofree char *name = printable(row->subject, 200);
    g_autofree char *label = row_label(row);
    g_autofree char *line = printable(detail->str, 400);
    return g_strdup_printf("%s  [%s]  %s", name, label, line);
}
