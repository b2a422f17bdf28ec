#include "reports/files.h"
#include "reports/markup.h"

static void append_failure(GString *out, const struct row *row) {
    enum cause causes[CAUSE_COUNT];
    int count = causes_by_count(&row->outcome, causes);
    g_autofree char *extent = extent_text(row);
    g_autofree char *diagnosis = diagnosis_text(row);
    markup(out, "<failure type=\"%s\" message=\"%s\">", row_cause_name(row, causes[0]), extent);
    for (int i = 0; i < count; i++) {
        g_autofree char *witness = witness_text(row, first_witness(&row->outcome, causes[i]));
        markup(out, "%s %s: %s\n", COUNT_TEXT(row->outcome.failing[causes[i]]),
               row_cause_name(row, causes[i]), witness);
    }
    markup(out, "contract: %s\n%s\n%s</failure>", row->source, diagnosis, row->outcome.message);
}

// JUnit has no waived status, and a skipped test is the usual stand-in for an expected failure.
char *junit_xml(const struct record *record) {
    GString *out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    g_autofree char *date = date_text(record->started);
    g_auto(GStrv) environment = environment_of(record);
    markup(
        out,
        "<testsuite name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\" timestamp=\"%.19s\">\n<properties>\n",
        record->suite, record->row_count, record_count(record, STATUS_FAIL),
        record_count(record, STATUS_ERROR),
        record_count(record, STATUS_SKIPPED) + record_count(record, STATUS_WAIVED), record->seconds, date);
    for (char **pair = environment; *pair; pair += 2)
        markup(out, "<property name=\"%s\" value=\"%s\"/>\n", pair[0], pair[1]);
    g_string_append(out, "</properties>\n");
    for (const struct row *row = record->rows; row < record->rows + record->row_count; row++) {
        const struct outcome *o = &row->outcome;
        g_autofree char *label = row_label(row);
        g_autofree char *summary = printable(o->message, 200);
        g_autoptr(GString) opening = g_string_new(NULL);
        markup(opening, "<testcase classname=\"%s.%s\" name=\"%s [%s]\" time=\"%.3f\">", record->suite,
               row->check.op->name, row->subject, label, o->seconds);
        // In an attribute, a parser would turn these into spaces.
        g_string_replace(opening, "\n", "&#10;", 0);
        g_string_replace(opening, "\t", "&#9;", 0);
        g_string_append(out, opening->str);
        if (o->status == STATUS_FAIL)
            append_failure(out, row);
        else if (o->status == STATUS_ERROR)
            markup(out, "<error message=\"%s\">%s</error>", summary, o->message);
        else if (o->status != STATUS_PASS)
            markup(out, "<skipped message=\"%s\"/>", summary);
        g_string_append(out, "</testcase>\n");
    }
    return g_string_free(g_string_append(out, "</testsuite>\n</testsuites>\n"), false);
}
