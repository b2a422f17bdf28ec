#include "reports/terminal.h"
#include "operations/formula/defined.h"
#include "record/blocks/words.h"
#include "record/severity.h"
#include "reports/changes.h"
#include "reports/ranges.h"
#include <unistd.h>

enum { WIDEST_NAME = 60, MESSAGE_LINES = 8, LISTED_PASSES = 12, LISTED_INEXACT = 100, LINE_WIDTH = 100 };
enum { RANGES_SHOWN = 3 };

static void print_tag(FILE *out, enum status status) {
    static const char *const tags[] = {"ERROR", "FAIL ", "WAIVED", "PASS ", "SKIP "};
    static const char *const colours[] = {"1;35", "1;31", "1;33", "1;32", "33"};
    bool colour = isatty(fileno(out)) && !g_getenv("NO_COLOR") && g_strcmp0(g_getenv("TERM"), "dumb");
    fprintf(out, colour ? "\033[%2$sm%1$s\033[0m " : "%1$s%2$.0s ", tags[status], colours[status]);
}

static void print_name(FILE *out, const struct row *row) {
    g_autofree char *name = printable(row->subject, WIDEST_NAME);
    g_autofree char *label = row_label(row);
    print_tag(out, row->outcome.status);
    fprintf(out, "%s  [%s]", name, label);
}

void print_device(FILE *out, const struct device_info *d) {
    fprintf(out, "%s: %s", d->id, d->name);
    if (*d->target)
        fprintf(out, " (%s%s%s)", d->target, *d->driver ? ", driver " : "", d->driver);
    fputc('\n', out);
}

void print_heading(FILE *out, const struct record *record) {
    const struct device_info *d = &record->device;
    g_autofree char *flags = g_strjoinv(" ", (char **)record->flags);
    print_device(out, d);
    fprintf(out, "suite %s, %zu subject%s%s%s%s%s%s%s\n", record->suite, record->row_count,
            record->row_count == 1 ? "" : "s", *d->toolkit ? "; " : "", d->toolkit, *d->compiler ? "; " : "",
            d->compiler, *flags ? " " : "", flags);
    if (record->second)
        fprintf(out, "against %s\n", record->second);
    fflush(out);
}

static void print_message(FILE *out, const char *message) {
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (int i = 0; lines[i] && i < MESSAGE_LINES; i++) {
        g_autofree char *line = printable(lines[i], 3L * LINE_WIDTH);
        fprintf(out, "      %s\n", line);
    }
}

// Frees the text.
static void print_fact(FILE *out, const char *name, char *text) {
    if (*text)
        fprintf(out, "      %13s %s\n", name, text);
    g_free(text);
}

void print_row(FILE *out, const struct row *row) {
    const struct outcome *o = &row->outcome;
    g_autofree char *extent = extent_text(row);
    enum cause causes[CAUSE_COUNT];
    int count = causes_by_count(o, causes);
    print_name(out, row);
    fprintf(out, "  %s\n", outcome_inputs(o) ? extent : "");
    print_fact(out, "walked:", walked_text(row));
    print_fact(out, "scale rule:", scale_rule_text(row));
    if (operation_is_users_formula(row->check.op))
        print_fact(out, "formula:", printable(row->check.op->text, 2L * LINE_WIDTH));
    if (row->check.op->formula)
        print_fact(out, "params:", printable(row->check.op->params, 2L * LINE_WIDTH));
    print_fact(out, "unit:", identity_text(&o->identity));
    print_fact(out, "diagnosis:", diagnosis_text(row));
    for (int i = 0; i < count && o->status != STATUS_WAIVED; i++) {
        g_autofree char *witness = witness_text(row, first_witness(o, causes[i]));
        fprintf(out, "      %13s %s: %s\n", COUNT_TEXT(o->failing[causes[i]]), row_cause_name(row, causes[i]),
                witness);
        g_autofree char *reach = reach_text(row, causes[i]);
        if (*reach)
            fprintf(out, "      %13s   only for %s\n", "", reach);
    }
    print_fact(out, "worst:", worst_text(row));
    if (o->status == STATUS_FAIL)
        print_fact(out, "holds for:", holding_text(row, RANGES_SHOWN));
    if (o->status == STATUS_FAIL || row->check.profile)
        print_fact(out, "contract:", printable(row->source, 2L * LINE_WIDTH));
    print_message(out, o->message);
}

static bool same_note(const struct row *a, const struct row *b) {
    return a->outcome.status == b->outcome.status && !strcmp(a->outcome.message, b->outcome.message);
}

// Names each once. The rest of a long list is left to results.csv.
static void print_other_names(FILE *out, const struct row *first, const struct row *end) {
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(named, (char *)first->subject);
    int column = 0, lines = 0;
    for (const struct row *row = first; row < end && lines < MESSAGE_LINES; row++) {
        if (!same_note(row, first) || !g_hash_table_add(named, (char *)row->subject))
            continue;
        g_autofree char *name = printable(row->subject, WIDEST_NAME);
        column += fprintf(out, "%s%s", column ? ", " : lines ? "        " : "      also ", name);
        if (column > LINE_WIDTH) {
            fputs(++lines < MESSAGE_LINES ? "\n" : ", .. (--out lists all)\n", out);
            column = 0;
        }
    }
    if (column)
        fputc('\n', out);
}

// Subjects that share a reason are told once.
static void print_notes(FILE *out, const struct record *record, enum status status) {
    const struct row *end = record->rows + record->row_count;
    for (const struct row *row = record->rows; row < end; row++) {
        const struct row *first = record->rows;
        while (!same_note(first, row))
            first++;
        if (row->outcome.status != status || first != row)
            continue;
        size_t others = 0;
        for (const struct row *other = row + 1; other < end; other++)
            others += same_note(other, row);
        print_name(out, row);
        if (others)
            fprintf(out, " and %zu more", others);
        fputc('\n', out);
        print_message(out, row->outcome.message);
        print_other_names(out, row, end);
    }
}

// With many passes, those that were exact throughout become one line. With very many, so do the others.
static void print_passes(FILE *out, const struct record *record) {
    bool brief = record_count(record, STATUS_PASS) > LISTED_PASSES;
    size_t folded = 0, sampled = 0, factored = 0, inexact = 0;
    for (const struct row *row = record->rows; row < record->rows + record->row_count; row++)
        inexact += row->outcome.status == STATUS_PASS && sum_of_causes(row->outcome.within);
    bool briefest = inexact > LISTED_INEXACT;
    for (const struct row *row = record->rows; row < record->rows + record->row_count; row++) {
        if (row->outcome.status != STATUS_PASS)
            continue;
        if (!brief || (!briefest && sum_of_causes(row->outcome.within)) || row->outcome.identity.sought ||
            row->outcome.scales.rules) {
            print_row(out, row);
        } else {
            folded++;
            factored += row_is_factored(row);
            sampled += !row->exhaustive && !row_is_factored(row);
        }
    }
    if (folded) {
        print_tag(out, STATUS_PASS);
        fprintf(out, "%zu subjects %s: %zu on every input, %zu on a sample", folded,
                briefest ? "exact or within their bounds" : "exact", folded - sampled - factored, sampled);
        fprintf(out, factored ? ", %zu on every code under every scale\n" : "\n", factored);
    }
}

void print_summary(FILE *out, const struct record *record) {
    fputc('\n', out);
    for (enum status status = STATUS_FAIL; status <= STATUS_WAIVED; status++) {
        g_autoptr(GPtrArray) rows = rows_worst_first(record, status);
        for (guint i = 0; i < rows->len; i++)
            print_row(out, rows->pdata[i]);
    }
    for (const struct row *row = record->rows; row < record->rows + record->row_count; row++)
        if (row->outcome.status == STATUS_ERROR && sum_of_causes(row->outcome.failing))
            print_row(out, row);
    print_notes(out, record, STATUS_ERROR);
    print_passes(out, record);
    print_notes(out, record, STATUS_SKIPPED);
    for (guint i = 0; record->notices && i < record->notices->len; i++) {
        g_autofree char *line = printable(record->notices->pdata[i], 4L * LINE_WIDTH);
        fprintf(out, "NOTE  %s\n", line);
    }
    g_autofree char *tally = tally_text(record);
    fputc('\n', out);
    print_tag(out, record_status(record));
    if (record_inputs(record))
        fprintf(out, "%s; %s results checked in %s\n", tally, COUNT_TEXT(record_inputs(record)),
                DURATION_TEXT(record->seconds));
    else
        fprintf(out, "%s; nothing ran\n", tally);
}

void print_diff(FILE *out, const struct diff *diff) {
    bool any = false;
    for (enum change change = 0; change < CHANGE_KINDS; change++) {
        guint count = diff->differences[change]->len;
        if (count)
            fprintf(out, "%s (%u):\n", change_names[change], count);
        for (guint i = 0; i < count; i++) {
            g_autofree char *line = difference_text(diff, change, i);
            fprintf(out, "  %s\n", line);
        }
        any = any || count;
    }
    print_tag(out, diff->regressed ? STATUS_FAIL : STATUS_PASS);
    bool shown = diff->differences[NEWLY_FAILING]->len || diff->differences[NO_LONGER_RUN]->len ||
                 diff->differences[WORSE]->len;
    fputs(shown             ? "a regression, or lost coverage\n"
          : diff->regressed ? "these runs cannot show that nothing got worse\n"
          : any             ? "no regression\n"
                            : "no differences\n",
          out);
}

char *printed(void (*print)(FILE *, const void *), const void *what) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return g_strdup("");
    print(out, what);
    fclose(out);
    return text;
}
