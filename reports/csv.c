#include "checks/family.h"
#include "record/groups/groups.h"
#include "reports/files.h"
#include "reports/words.h"
#include <inttypes.h>

// Ends with a comma. A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text.
static void cell(GString *out, const char *raw) {
    g_autofree char *valid = g_utf8_make_valid(raw, -1);
    g_autoptr(GString) text = g_string_new(valid);
    if (*valid && strchr("=+-@\t\r", *valid))
        g_string_prepend_c(text, '\'');
    g_string_replace(text, "\"", "\"\"", 0);
    g_string_append_printf(out, strpbrk(valid, ",;\t\"\r\n") ? "\"%s\"," : "%s,", text->str);
}

static void end_line(GString *out) {
    g_string_append(g_string_truncate(out, out->len - 1), "\r\n");
}

static void name_cells(GString *out, const struct record *record, const struct row *row) {
    // No column names the device, and these rows must not pass for a GPU's.
    g_autofree char *suite = g_strconcat(record->suite, record->device.emulated ? " (emulated)" : "", NULL);
    cell(out, suite);
    cell(out, row->subject);
    cell(out, row->check.op->name);
    cell(out, row->check.format->name);
    g_autofree char *operands = operand_formats_text(&row->check);
    cell(out, row->check.from || row->check.operands[0] ? operands : "");
    cell(out, rounding_names[row->check.contract.round]);
}

char *results_csv(const struct record *record) {
    GString *out = g_string_new(
        "suite,subject,op,format,from,round,coverage,inputs,exact,within_ulp,failing,max_ulp,"
        "status,seconds,note,lanes,source,across_runs,across_launches,diagnosis,bound_used,distinct_failing,domain,undecided,formula,params,groups\r\n");
    g_auto(Groups) groups = groups_of(record);
    for (const struct row *row = record->rows; row < record->rows + record->row_count; row++) {
        const struct outcome *o = &row->outcome;
        name_cells(out, record, row);
        g_string_append_printf(out, "%s,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%.9g,%s,%.6f,",
                               coverage_name(row), outcome_inputs(o), o->exact, sum_of_causes(o->within),
                               sum_of_causes(o->failing), o->max_ulp, status_names[o->status], o->seconds);
        cell(out, o->message);
        cell(out, row->check.packed ? "2" : "1");
        cell(out, row->source);
        cell(out, sameness_names[o->across_runs]);
        cell(out, sameness_names[o->across_launches]);
        g_autofree char *diagnosis = diagnosis_text(row);
        cell(out, diagnosis);
        struct distinct distinct = distinct_failures(row);
        g_string_append_printf(out, row_bound_used(row) > 0 ? "%.9g," : ",", row_bound_used(row));
        g_string_append_printf(out, distinct.kind && !check_has_cases(&row->check) ? "%" PRIu64 "," : ",",
                               distinct.count);
        cell(out, row->check.domain ? row->check.domain : "");
        g_string_append_printf(out, "%" PRIu64 ",", o->undecided);
        cell(out, row->check.op->formula ? row->check.op->text : "");
        cell(out, row->check.op->formula ? row->check.op->params : "");
        g_autofree char *ids = group_ids(&groups, row, CAUSE_BITS);
        cell(out, ids);
        end_line(out);
    }
    return g_string_free(out, false);
}

char *failures_csv(const struct record *record) {
    GString *out = g_string_new(
        "suite,subject,op,format,from,round,a,b,c,got,want,cause,ulp,lane,case,place,right,group\r\n");
    g_auto(Groups) groups = groups_of(record);
    for (const struct row *row = record->rows; row < record->rows + record->row_count; row++)
        for (const struct witness *w = row->outcome.witnesses;
             w < row->outcome.witnesses + row->outcome.witness_count; w++) {
            if (w->within)
                continue;
            char fields[WITNESS_FIELDS][BITS_TEXT_SIZE];
            witness_fields(row, w, fields);
            name_cells(out, record, row);
            for (int i = 0; i < WITNESS_FIELDS; i++)
                cell(out, fields[i]);
            cell(out, row_cause_name(row, w->cause));
            if (w->error > 0)
                g_string_append_printf(out, "%.9g", w->error);
            g_string_append(out, !row->check.packed ? ",," : w->lane ? ",1," : ",0,");
            g_auto(WitnessView) view = witness_view(row, w);
            if (view.place && !w->line)
                g_string_append_printf(out, "%s,%s,", view.array_case, view.place);
            else if (w->line)
                g_string_append_printf(out, ",line %" PRIu64 ",", w->line);
            else
                g_string_append(out, ",,");
            cell(out, right_side_names[w->right]);
            g_autofree char *id = group_ids(&groups, row, 1u << w->cause);
            cell(out, id);
            end_line(out);
        }
    return g_string_free(out, false);
}
