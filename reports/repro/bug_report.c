#include "reports/groups.h"
#include "reports/repro/repro.h"

static size_t longest_ticks(const char *text) {
    size_t longest = 0;
    for (; (text = strchr(text, '`')); text += strspn(text, "`"))
        longest = MAX(longest, strspn(text, "`"));
    return longest;
}

// Text inside more backticks than it holds stays text in Markdown. Frees the text.
static void append_code(GString *out, const char *before, char *text, const char *after) {
    g_autofree char *line = printable(text, G_MAXLONG);
    g_autofree char *ticks = g_strnfill(longest_ticks(line) + 1, '`');
    g_string_append_printf(out, "%1$s%2$s%3$s%4$s%3$s%2$s%5$s", before, ticks, ticks[1] ? " " : "", line,
                           after);
    g_free(text);
}

static void append_block(GString *out, const char *language, const char *text) {
    g_autofree char *fence = g_strnfill(MAX(longest_ticks(text) + 1, 3), '`');
    g_string_append_printf(out, "%1$s%2$s\n%3$s%4$s%1$s\n\n", fence, language, text,
                           g_str_has_suffix(text, "\n") ? "" : "\n");
}

static void append_extent(GString *out, const struct row *row) {
    enum cause causes[CAUSE_COUNT];
    int count = causes_by_count(&row->outcome, causes);
    g_autofree char *extent = extent_text(row);
    g_autofree char *diagnosis = diagnosis_text(row);
    g_string_append_printf(out, "## Extent\n\nChecked against %s on %s.\n\n",
                           row->check.against       ? "a second implementation"
                           : row->check.op->formula ? "Arb"
                                                    : "MPFR",
                           extent);
    for (int i = 0; i < count; i++) {
        g_autofree char *reach = reach_text(row, causes[i]);
        g_string_append_printf(out, "- %s `%s`%s%s", COUNT_TEXT(row->outcome.failing[causes[i]]),
                               row_cause_name(row, causes[i]), *reach ? ", only for " : "", reach);
        append_code(out, ". First: ", witness_text(row, first_witness(&row->outcome, causes[i])), "\n");
    }
    g_string_append_printf(out, "\n## Diagnosis\n\n%s%s.\n\n",
                           row->outcome.diagnosis.model ? "It "
                           : row->outcome.sides.judged  ? "Judged by MPFR, "
                                                        : "None: ",
                           *diagnosis           ? diagnosis
                           : row->check.against ? "no operation was named"
                                                : "this operation has no fault models");
}

static void append_example(GString *out, const struct row *row, const struct witness *w) {
    g_auto(WitnessView) view = witness_view(row, w);
    g_string_append(out, "## Example\n\n");
    if (view.array_case)
        append_code(out, "- input: ", g_strdup(view.array_case), "\n");
    for (const struct shown_value *v = view.operands; v < view.operands + view.operand_count; v++) {
        g_string_append_printf(out, "- input %s: ", v->name);
        append_code(out, "", value_text(v->shape, v->bits), "\n");
    }
    append_code(out, "- got: ", value_text(view.got.shape, view.got.bits), "\n");
    append_code(out, "- want: ", value_text(view.want.shape, view.want.bits), "\n\n");
}

static void append_members(GString *out, const struct group *group) {
    g_autofree char *title = group_title(group);
    g_string_append_printf(out, "## Others that fail alike\n\nWhat these %u have in common: %s.\n\n",
                           group->parts->len, title);
    for (guint i = 0; i < group->parts->len; i++) {
        struct failure_part part = group_part(group, i);
        g_autofree char *label = row_label(part.row);
        append_code(out, "- ", g_strdup(part.row->subject), "");
        g_string_append_printf(out, " (%s): %s failing\n", label,
                               COUNT_TEXT(failing_among(&part.row->outcome, part.causes)));
    }
    g_string_append_c(out, '\n');
}

char *bug_report(const struct repro *r) {
    GString *out = g_string_new(NULL);
    const struct row *row = r->row;
    g_autofree char *label = row_label(row);
    g_auto(GStrv) environment = environment_of(r->record);
    append_code(out, "# ", g_strdup(row->subject),
                row->check.against ? " differs from a second implementation" : " gives wrong results");
    g_string_append_printf(out, " (%s)%s\n\n## Environment\n\n", label,
                           r->record->device.emulated ? ", in emulated device code and not yet on a GPU"
                                                      : "");
    for (char **pair = environment; *pair; pair += 2) {
        g_string_append_printf(out, "- %s: ", pair[0]);
        append_code(out, "", g_strdup(pair[1]), "\n");
    }
    append_code(out, "\n## Promise\n\n- source: ", g_strdup(row->source), "\n");
    append_code(out, "- terms: ", contract_text(&row->check), "\n\n");
    append_example(out, row, r->witness);
    append_extent(out, row);
    if (r->group && r->group->parts->len > 1)
        append_members(out, r->group);
    g_string_append_printf(
        out, "## To reproduce\n\nSave the program as `%s`%s. It exits with 1 while the fault is there.\n\n",
        r->source_name, r->inputs ? ", beside the attached `.bin` file" : "");
    append_block(out, "sh", r->command);
    append_block(out, languages[row->language].hosted ? "python" : "c++", r->program);
    return g_string_free(g_string_truncate(out, out->len - 1), false);
}
