#include "reports/terminal.h"
#include "operations/formula/defined.h"
#include "record/blocks/words.h"
#include "record/severity.h"
#include "reports/changes.h"
#include "reports/groups.h"
#include "reports/ranges.h"
#include "support/shell.h"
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
    g_autofree char *flags = shell_line(record->flags);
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

// The row may have only some of its subject's failures.
static void print_entry(FILE *out, const struct row *row, bool whole) {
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
    if (o->status == STATUS_FAIL && whole)
        print_fact(out, "holds for:", holding_text(row, RANGES_SHOWN));
    if (o->status == STATUS_FAIL || row->check.profile)
        print_fact(out, "contract:", printable(row->source, 2L * LINE_WIDTH));
    print_message(out, o->message);
}

void print_row(FILE *out, const struct row *row) {
    print_entry(out, row, true);
}

static bool same_note(const struct row *a, const struct row *b) {
    return a->outcome.status == b->outcome.status && !strcmp(a->outcome.message, b->outcome.message);
}

// Names each once, but for the first. The rest of a long list is left to results.csv.
static void print_other_names(FILE *out, const struct row *first, const GPtrArray *rows) {
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(named, (char *)first->subject);
    int column = 0, lines = 0;
    for (guint i = 0; i < rows->len && lines < MESSAGE_LINES; i++) {
        const struct row *row = rows->pdata[i];
        if (!g_hash_table_add(named, (char *)row->subject))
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
        g_autoptr(GPtrArray) others = g_ptr_array_new();
        for (const struct row *other = row + 1; other < end; other++)
            if (same_note(other, row))
                g_ptr_array_add(others, (void *)other);
        print_name(out, row);
        if (others->len)
            fprintf(out, " and %u more", others->len);
        fputc('\n', out);
        print_message(out, row->outcome.message);
        print_other_names(out, row, others);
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

// The formats that its members have and its leader lacks, each once.
static char *other_formats_text(const struct group *group) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i <= group->parts->len; i++) {
        const struct check *check = &(i ? group_part(group, i - 1) : group->leader).row->check;
        const char *own[] = {operand_format(check, 0)->name, check->format->name};
        for (size_t k = 0; k < G_N_ELEMENTS(own); k++)
            if (!i || !g_ptr_array_find_with_equal_func(names, own[k], g_str_equal, NULL))
                g_ptr_array_add(names, (char *)own[k]);
    }
    g_ptr_array_add(names, NULL);
    return g_strjoinv(", ", (char **)names->pdata + 2);
}

// A note may say why a waiver does not hold, so each different line is told.
static void gather_note(char *all, size_t size, const char *note) {
    g_auto(GStrv) lines = g_strsplit(note, "\n", -1);
    for (char **line = lines; *line; line++)
        if (!strstr(all, *line)) {
            g_strlcat(all, *all ? "\n" : "", size);
            g_strlcat(all, *line, size);
        }
}

static void print_group(FILE *out, const struct group *group) {
    g_autofree struct row *leader = part_as_row(group->leader);
    g_autofree char *heading = group_text(group);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < group->parts->len; i++) {
        const struct row *row = group_part(group, i).row;
        g_ptr_array_add(rows, (void *)row);
        gather_note(leader->outcome.message, sizeof leader->outcome.message, row->outcome.message);
    }
    fprintf(out, "group %s\n", heading);
    print_entry(out, leader, part_is_whole(group->leader));
    print_fact(out, "also in:", other_formats_text(group));
    print_other_names(out, leader, rows);
    fputc('\n', out);
}

static void print_failures(FILE *out, const struct record *record, const struct groups *groups) {
    for (guint i = 0; groups->shared && i < groups->list->len; i++)
        print_group(out, groups->list->pdata[i]);
    for (enum status status = STATUS_FAIL; !groups->shared && status <= STATUS_WAIVED; status++) {
        g_autoptr(GPtrArray) rows = rows_worst_first(record, status);
        for (guint i = 0; i < rows->len; i++)
            print_row(out, rows->pdata[i]);
    }
}

void print_summary(FILE *out, const struct record *record) {
    g_auto(Groups) groups = groups_of(record);
    fputc('\n', out);
    print_failures(out, record, &groups);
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
    g_autofree char *grouping = grouping_text(&groups);
    fprintf(out, groups.shared ? "\n%s\n" : "\n%.0s", grouping);
    print_tag(out, record_status(record));
    if (record_inputs(record))
        fprintf(out, "%s; %s results checked in %s\n", tally, COUNT_TEXT(record_inputs(record)),
                DURATION_TEXT(record->seconds));
    else
        fprintf(out, "%s; nothing ran\n", tally);
}

// Tells each group that several of these subjects share, through one of them. `told` gains the causes of each
// row that need no line of their own.
static void print_changed_groups(FILE *out, const struct diff *diff, enum change change, GHashTable *told) {
    const GArray *differences = diff->differences[change];
    g_auto(Groups) groups = groups_of(change == NEWLY_FIXED ? diff->old : diff->new);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < differences->len; i++) {
        struct difference *d = &g_array_index(differences, struct difference, i);
        g_hash_table_insert(places, (void *)(change == NEWLY_FIXED ? d->old : d->new), d);
    }
    for (guint i = 0; i < groups.list->len; i++) {
        const struct group *group = groups.list->pdata[i];
        g_autoptr(GPtrArray) rows = g_ptr_array_new();
        for (guint k = 0; k < group->parts->len; k++)
            if (g_hash_table_contains(places, group_part(group, k).row))
                g_ptr_array_add(rows, (void *)group_part(group, k).row);
        if (rows->len < 2)
            continue;
        const struct row *first =
            g_hash_table_contains(places, group->leader.row) ? group->leader.row : rows->pdata[0];
        const struct difference *d = g_hash_table_lookup(places, first);
        g_autofree char *title = group_title(group);
        g_autofree char *line =
            difference_text(diff, change, (guint)(d - (struct difference *)differences->data));
        fprintf(out, "  group %s, %u of its %u subjects: %s\n      %s\n", group->id, rows->len,
                group->parts->len, title, line);
        print_other_names(out, first, rows);
        for (guint k = 0; k < rows->len; k++) {
            uint32_t causes = GPOINTER_TO_UINT(g_hash_table_lookup(told, rows->pdata[k]));
            g_hash_table_insert(told, rows->pdata[k],
                                GUINT_TO_POINTER(causes | group_causes(group, rows->pdata[k])));
        }
    }
}

// Under the other headings each subject has a reason of its own, which a group would hide.
static void print_differences(FILE *out, const struct diff *diff, enum change change) {
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    if (change == NEWLY_FAILING || change == NEWLY_FIXED)
        print_changed_groups(out, diff, change, told);
    for (guint i = 0; i < diff->differences[change]->len; i++) {
        const struct difference *d = &g_array_index(diff->differences[change], struct difference, i);
        const struct row *row = change == NEWLY_FIXED ? d->old : d->new;
        uint32_t causes = GPOINTER_TO_UINT(g_hash_table_lookup(told, row));
        if (causes && causes == failing_causes(row))
            continue;
        g_autofree char *line = difference_text(diff, change, i);
        fprintf(out, "  %s\n", line);
    }
}

void print_diff(FILE *out, const struct diff *diff) {
    bool any = false;
    for (enum change change = 0; change < CHANGE_KINDS; change++) {
        guint count = diff->differences[change]->len;
        if (!count)
            continue;
        fprintf(out, "%s (%u):\n", change_names[change], count);
        print_differences(out, diff, change);
        any = true;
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
