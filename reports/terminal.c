#include "reports/terminal.h"
#include "checks/array/judge.h"
#include "formats/real.h"
#include <inttypes.h>
#include <unistd.h>

enum { WIDEST_NAME = 60, MESSAGE_LINES = 8, LISTED_PASSES = 12, LINE_WIDTH = 100 };

const char *count_text(uint64_t count, char text[COUNT_TEXT_SIZE]) {
    char *end = text + COUNT_TEXT_SIZE - 1;
    *end = '\0';
    for (int digits = 0; !digits || count; digits++, count /= 10) {
        if (digits && digits % 3 == 0)
            *--end = ',';
        *--end = (char)('0' + count % 10);
    }
    return end;
}

const char *duration_text(double seconds, char text[COUNT_TEXT_SIZE]) {
    long whole = (long)seconds;
    if (seconds < 1)
        g_snprintf(text, COUNT_TEXT_SIZE, "%.0f ms", seconds * 1e3);
    else if (seconds < 60)
        g_snprintf(text, COUNT_TEXT_SIZE, "%.1f s", seconds);
    else if (seconds < 3600)
        g_snprintf(text, COUNT_TEXT_SIZE, "%ld min %02ld s", whole / 60, whole % 60);
    else
        g_snprintf(text, COUNT_TEXT_SIZE, "%ld h %02ld min", whole / 3600, whole / 60 % 60);
    return text;
}

char *check_label(const struct check *check) {
    enum rounding round = check->contract.round;
    return g_strconcat(check->op->name, " ", check->from ? check->from->name : "", check->from ? ">" : "",
                       check->format->name, check->packed ? "x2" : "", check->widened ? ">f32" : "",
                       round ? " " : "", round ? rounding_names[round] : "", NULL);
}

// One line, with nothing that a terminal would act on.
static char *printable(const char *raw, glong widest) {
    g_autofree char *valid = g_utf8_make_valid(raw, -1);
    for (char *c = valid; *c; c++)
        *c = g_ascii_iscntrl(*c) ? ' ' : *c;
    if (g_utf8_strlen(valid, -1) <= widest)
        return g_steal_pointer(&valid);
    g_autofree char *start = g_utf8_substring(valid, 0, widest - 3);
    return g_strconcat(start, "...", NULL);
}

static void print_tag(FILE *out, enum status status) {
    static const char *const tags[] = {"ERROR", "FAIL ", "PASS ", "SKIP "}, *const colours[] = {
                                                                                "1;35", "1;31", "1;32", "33"};
    bool colour = isatty(fileno(out)) && !g_getenv("NO_COLOR") && g_strcmp0(g_getenv("TERM"), "dumb");
    fprintf(out, colour ? "\033[%2$sm%1$s\033[0m " : "%1$s%2$.0s ", tags[status], colours[status]);
}

static void print_name(FILE *out, const struct row *row) {
    g_autofree char *name = printable(row->subject, WIDEST_NAME);
    g_autofree char *label = check_label(&row->check);
    print_tag(out, row->outcome.status);
    fprintf(out, "%s  [%s]", name, label);
}

void print_device(FILE *out, const struct device_info *d) {
    fprintf(out, "%s: %s (%s%s%s)\n", d->id, d->name, d->target, *d->driver ? ", driver " : "", d->driver);
}

void print_heading(FILE *out, const struct record *record) {
    const struct device_info *d = &record->device;
    g_autofree char *flags = g_strjoinv(" ", (char **)record->flags);
    print_device(out, d);
    fprintf(out, "suite %s, %zu subject%s; %s%s%s%s%s\n", record->suite, record->row_count,
            record->row_count == 1 ? "" : "s", d->toolkit, *d->toolkit ? "; " : "", d->compiler,
            *flags ? " " : "", flags);
    fflush(out);
}

// The high lane comes first in the brackets, as it does in the bits.
static void print_value(FILE *out, const char *before, struct shape shape, uint64_t bits) {
    char hex[BITS_TEXT_SIZE], decimal[REAL_TEXT_SIZE];
    if (shape.lane.width == 1) {
        fprintf(out, "%s%" PRIu64, before, bits);
        return;
    }
    fprintf(out, "%s%s (", before, bits_text(shape, bits, hex));
    for (uint32_t lane = shape.lanes; lane--;) {
        real_print(shape.lane, bits >> lane * shape.lane.width & all_bits(shape.lane), decimal);
        fprintf(out, "%s%s", decimal, lane ? ", " : ")");
    }
}

static void print_array_witness(FILE *out, const struct check *check, const struct witness *w) {
    g_autofree char *trial = fields_print(trial_fields, &w->trial);
    if ((int)w->cause != ARRAY_CHANGED_INPUT) {
        fprintf(out, "%s[%" PRId64 "]", w->of_indices ? "indices" : "out", (int64_t)w->index);
        print_value(out, " is ", result_shape(check, w), w->got);
        if ((int)w->cause != ARRAY_WROTE_OUTSIDE)
            print_value(out, ", want ", result_shape(check, w), w->want);
        fputs(", ", out);
    }
    fprintf(out, "with --case '%s'\n", trial);
}

static void print_witness(FILE *out, const struct check *check, const struct witness *w) {
    const uint64_t operands[] = {w->operands.a, w->operands.b, w->operands.c};
    for (uint32_t i = 0; i < MIN(operation_arity(check->op), G_N_ELEMENTS(operands)); i++)
        print_value(out, i ? ", " : "", operand_shape(check), operands[i]);
    print_value(out, " gave ", result_shape(check, w), w->got);
    print_value(out, ", want ", result_shape(check, w), w->want);
    fputs(check_lanes(check) == 1 ? "\n" : w->lane ? " in the high lane\n" : " in the low lane\n", out);
}

// The commonest cause first, each with its first witness.
static void print_causes(FILE *out, const struct row *row) {
    const struct outcome *o = &row->outcome;
    uint64_t left[CAUSE_COUNT];
    memcpy(left, o->failing, sizeof left);
    while (sum_of_causes(left)) {
        enum cause top = 0;
        for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
            top = left[cause] > left[top] ? cause : top;
        const struct witness *w = o->witnesses;
        while (w->within || w->cause != top)
            w++;
        fprintf(out, "      %13s %s: ", COUNT_TEXT(left[top]), check_cause_name(&row->check, top));
        (row->check.op->array ? print_array_witness : print_witness)(out, &row->check, w);
        left[top] = 0;
    }
}

static void print_counts(FILE *out, const struct row *row) {
    const struct outcome *o = &row->outcome;
    uint64_t failing = sum_of_causes(o->failing), within = sum_of_causes(o->within);
    print_name(out, row);
    fprintf(out, "  %s %s %s: ", row->exhaustive ? "all" : "a sample of", COUNT_TEXT(outcome_inputs(o)),
            row->check.op->array >= ARRAY_SUM ? "rows" : "inputs");
    if (failing)
        fprintf(out, "%s failing%s", COUNT_TEXT(failing), within ? ", " : "");
    if (within)
        fprintf(out, "%s within-ulp", COUNT_TEXT(within));
    if (o->max_ulp > 0)
        fprintf(out, ", worst %.6g ulp", o->max_ulp);
    fprintf(out, "%s%s\n", failing || within ? "" : "exact",
            o->across_runs == OTHER_BITS       ? "; its bits differ from run to run"
            : o->across_launches == OTHER_BITS ? "; its bits depend on the launch or the alignment"
            : o->across_runs && within         ? "; the same bits in every run and launch"
                                               : "");
    print_causes(out, row);
    if (failing) {
        g_autofree char *source = printable(row->source, 2L * LINE_WIDTH);
        fprintf(out, "      %13s %s\n", "contract:", source);
    }
}

static void print_message(FILE *out, const char *message) {
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (int i = 0; lines[i] && i < MESSAGE_LINES; i++) {
        g_autofree char *line = printable(lines[i], 3L * LINE_WIDTH);
        fprintf(out, "      %s\n", line);
    }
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

// With many passes, those that were exact throughout become one line.
static void print_passes(FILE *out, const struct record *record) {
    bool brief = record_count(record, STATUS_PASS) > LISTED_PASSES;
    size_t folded = 0, sampled = 0;
    for (const struct row *row = record->rows; row < record->rows + record->row_count; row++) {
        if (row->outcome.status != STATUS_PASS)
            continue;
        if (!brief || sum_of_causes(row->outcome.within)) {
            print_counts(out, row);
        } else {
            folded++;
            sampled += !row->exhaustive;
        }
    }
    if (folded) {
        print_tag(out, STATUS_PASS);
        fprintf(out, "%zu subjects exact: %zu on every input, %zu on a sample\n", folded, folded - sampled,
                sampled);
    }
}

void print_summary(FILE *out, const struct record *record) {
    uint64_t inputs = 0;
    fputc('\n', out);
    for (const struct row *row = record->rows; row < record->rows + record->row_count; row++) {
        inputs += outcome_inputs(&row->outcome);
        if (row->outcome.status == STATUS_FAIL)
            print_counts(out, row);
    }
    print_notes(out, record, STATUS_ERROR);
    print_passes(out, record);
    print_notes(out, record, STATUS_SKIPPED);
    fputc('\n', out);
    print_tag(out, record_status(record));
    size_t errors = record_count(record, STATUS_ERROR);
    fprintf(out, "%zu failed, %zu error%s, %zu passed, %zu skipped; ", record_count(record, STATUS_FAIL),
            errors, errors == 1 ? "" : "s", record_count(record, STATUS_PASS),
            record_count(record, STATUS_SKIPPED));
    if (inputs)
        fprintf(out, "%s results checked in %s\n", COUNT_TEXT(inputs), DURATION_TEXT(record->seconds));
    else
        fputs("nothing ran\n", out);
}
