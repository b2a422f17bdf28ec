#include "streams/cases.h"
#include "checks/family.h"
#include "enumerators/elements.h"
#include "streams/header.h"
#include "streams/memory.h"
#include "streams/template.h"
#include "streams/values.h"

enum { MOST_TITLES = 8, NO_RUN = LONGEST_TEMPLATE };

struct title {
    uint64_t line;
    char text[LONGEST_LINE + 1];
};

struct case_reader {
    const struct check *check;
    const struct reading *reading;
    struct values notation;
    int arity;
    uint32_t result_bytes;
    uint64_t most[CASE_COLUMNS];
    struct columns columns;
    struct domain domain;
    uint64_t cases, outside; // the second are those that the domain leaves out
    size_t case_length;      // of the last case's line
    bool ragged;             // not every case has had that length
    struct template template;
    uint32_t runs[ALL_COLUMNS];            // the template's for each column, and for TestFloat's flags
    uint64_t values[LONGEST_TEMPLATE + 1]; // of the runs; NO_RUN's stays 0
    uint8_t template_mark;
    bool row_since_header;
    struct memory memory;
    int title_count;
    struct title titles[MOST_TITLES];
    struct cells cells;
    struct value row[CASE_COLUMNS]; // of the cells, once they have been found to be a case
    struct lines lines;
};

#define refuse(r, ...) lines_refuse(&(r)->lines, __VA_ARGS__)
#define QUOTED(cell) (int)MIN(span_length((cell).text), 40), (cell).text.start

struct case_reader *case_reader_new(FILE *in, const char *name, const struct check *check,
                                    const struct reading *reading) {
    struct case_reader *r = g_new0(struct case_reader, 1);
    lines_begin(&r->lines, in, name);
    r->check = check;
    r->reading = reading;
    r->notation = values_for(check, check_has_cases(check) ? NOTATION_HEX : reading->notation);
    r->domain = check_domain(check, 0);
    r->arity = (int)check_arity(check);
    r->result_bytes = storage_bytes(check_result(check));
    r->columns = usual_columns(r->arity);
    for (uint32_t i = 0; i < MOST_VALUES; i++)
        r->most[i] = all_bits(operand_encoding(check, i));
    r->most[COLUMN_RESULT] = all_bits(check_result(check));
    return r;
}

static struct naming naming_of(const struct case_reader *r) {
    return (struct naming){r->arity, r->reading};
}

static const char *plural(int count) {
    return count == 1 ? "" : "s";
}

static struct cell cell_in_column(const struct case_reader *r, int column) {
    int place = r->columns.place[column];
    return place >= 0 && place < r->cells.count ? r->cells.at[place]
                                                : (struct cell){{r->cells.texts, r->cells.texts}};
}

static bool has_operands(const struct case_reader *r) {
    for (int k = 0; k < r->arity; k++)
        if (value_of_cell(&r->notation, cell_in_column(r, k), k).kind == VALUE_MALFORMED ||
            (values_are_hex(&r->notation) && !cell_in_column(r, k).is_hex))
            return false;
    return true;
}

static bool refuse_value(const struct case_reader *r, struct cell cell, int column, enum value_kind kind,
                         GError **error) {
    g_autofree char *problem = error ? value_problem(&r->notation, cell, column, kind) : NULL;
    return problem && refuse(r, error, "%s", problem);
}

// -1 if the line has none to judge.
static int place_of_flags(const struct case_reader *r) {
    if (r->columns.named_by)
        return r->columns.flags < r->cells.count ? r->columns.flags : -1;
    return r->cells.count > r->arity + 1 && !r->reading->ignores_flags ? r->arity + 1 : -1;
}

// A header's last name may be x or z. After an operand with no 0x, the 0x of 0x12 is two digits.
static struct value value_in_column(const struct case_reader *r, int column) {
    struct cell cell = cell_in_column(r, column), a = cell_in_column(r, 0);
    struct value value = value_of_cell(&r->notation, cell, column);
    if (value.kind == VALUE_UNKNOWN && cell_is(a, "a") && span_length(cell.text) == 1 && !r->columns.count)
        return (struct value){VALUE_MALFORMED};
    if (!prefix_may_be_digits(&r->notation, cell, column))
        return value;
    for (int k = 0; k < CASE_COLUMNS; k++) {
        struct cell other = cell_in_column(r, k);
        if (!cell_has_prefix(other) && (k < COLUMN_RESULT || span_length(other.text) > 1) &&
            span_length(other.text) == (r->notation.encodings[k].width + 3) / 4)
            return (struct value){VALUE_UNKNOWN};
    }
    return value;
}

// A cell more or less may have moved another column's value into the result's place. Empty cells at the end
// show no such thing where the case's own columns come first.
static bool check_row_shape(const struct case_reader *r, GError **error) {
    const struct columns *c = &r->columns;
    int count = r->cells.count, last = 0;
    for (int k = 0; k < CASE_COLUMNS; k++)
        last = MAX(last, c->place[k]);
    if (count == c->place[COLUMN_RESULT] && has_operands(r))
        return refuse(r, error, "the result is missing");
    return (count >= c->count && r->cells.filled <= c->count && (count <= c->most || last == r->arity)) ||
           refuse(r, error, "there %s %d column%s, and the header has %d", count == 1 ? "is" : "are", count,
                  plural(count), c->count);
}

static bool check_bare_shape(const struct case_reader *r, GError **error) {
    int count = r->cells.count, needed = r->arity + 1;
    if (r->columns.count && count != r->columns.count)
        return refuse(r, error, "there %s %d column%s, and the lines before have %d",
                      count == 1 ? "is" : "are", count, plural(count), r->columns.count);
    if (count < needed || count > needed + 1)
        return refuse(
            r, error,
            "%s needs %d operand%s and a result, then TestFloat's flags or nothing; this line has %d column%s%s",
            r->check->op->name, r->arity, plural(r->arity), count, plural(count),
            count == 1 ? ". Join a word's fields with _, or name the operands' file with --inputs" : "");
    struct cell last = r->cells.at[count - 1];
    return count == needed ||
           (value_will_do(value_of_cell(&r->notation, last, COLUMN_FLAGS), COLUMN_FLAGS) &&
            (!values_are_hex(&r->notation) || span_length(last.text) <= 4)) ||
           refuse(r, error, "the last column, '%.*s', is not TestFloat's flags; is --op %s right?",
                  QUOTED(last), r->check->op->name);
}

static bool check_case(struct case_reader *r, GError **error) {
    if (!(r->columns.named_by ? check_row_shape : check_bare_shape)(r, error))
        return false;
    for (int k = 0; k < CASE_COLUMNS; k++) {
        r->row[k] = r->columns.place[k] < 0 ? (struct value){VALUE_READ} : value_in_column(r, k);
        if (!value_will_do(r->row[k], k))
            return refuse_value(r, cell_in_column(r, k), k, r->row[k].kind, error);
    }
    return true;
}

// Tabs only align values where the first line cannot be a row with an empty cell.
static void split_values(struct case_reader *r, struct span line) {
    const struct cells *cells = &r->cells;
    line.end = comment_in(line);
    cells_of_values(&r->cells, line, r->columns.count && r->columns.tabs_align);
    if (r->columns.count || !cells->count)
        return;
    bool may_be_row = check_has_cases(r->check)
                          ? cells->count % 2 == 0
                          : cells->count == r->arity + 1 || (cells->count == r->arity + 2 &&
                                                             span_length(cells->at[r->arity + 1].text) <= 2);
    int count = cells->count;
    if (!may_be_row || span_has(span_trimmed(line), ' '))
        cells_of_values(&r->cells, line, true);
    r->columns.tabs_align = cells->count != count;
}

// In a table, a # or // is text unless the row is a case only without what follows.
static bool split_row(struct case_reader *r, struct span *line, GError **error) {
    struct span first = *line;
    char separator = r->columns.separator;
    if (cells_of_lines(&r->cells, &r->lines, line, separator) && check_case(r, NULL))
        return true;
    struct span whole = *line;
    *line = first;
    for (const char *c = first.start; (c = comment_in((struct span){c, first.end})) < first.end; c++)
        if (cells_of_row(&r->cells, (struct span){first.start, c}, separator) && check_case(r, NULL))
            return true;
    *line = whole;
    return cells_of_row(&r->cells, whole, separator) ||
           refuse(r, error, "a quotation mark here is not closed as CSV needs, within %d bytes",
                  LONGEST_LINE);
}

// Whether a comment or a title would be a row under the header.
static bool reads_as_row(struct case_reader *r, struct span line) {
    if (r->columns.separator)
        cells_of_row(&r->cells, line, r->columns.separator);
    else
        cells_of_values(&r->cells, line, r->columns.tabs_align);
    bool names = true;
    for (int k = 0; k < r->arity; k++)
        names &= cell_is(cell_in_column(r, k), (char[]){(char)('a' + k), '\0'});
    return has_operands(r) && !(names && !cell_in_column(r, COLUMN_RESULT).is_hex);
}

static bool is_meant_for_value(const struct case_reader *r, struct cell cell) {
    return !cell_starts_with_letter(cell) || cell_is_number(cell) ||
           (span_length(cell.text) > 2 && value_of_cell(&r->notation, cell, 0).kind != VALUE_MALFORMED);
}

static bool refuse_title(struct case_reader *r, GError **error) {
    struct columns header;
    struct span text = {r->titles->text, strchr(r->titles->text, '\0')};
    r->lines.number = r->titles->line;
    cells_of_values(&r->cells, text, true);
    if (reading_has_names(r->reading))
        return refuse(r, error, "this is not a header with every column that --columns and %s need",
                      r->check->op->name);
    if (header_find_columns(&header, naming_of(r), &r->cells) && header.missing)
        return refuse(r, error, "the header has no column '%c', and %s takes %d operands", header.missing,
                      r->check->op->name, r->arity);
    // A line that starts with a value was meant for a case.
    r->memory.comment_line = 0;
    text = memory_words(&r->memory, text, r->lines.number);
    memory_part_fields(&r->memory);
    cells_of_values(&r->cells, (struct span){text.start, comment_in(text)}, true);
    if (r->cells.count > r->arity && is_meant_for_value(r, r->cells.at[0]) && !r->columns.named_by &&
        !check_case(r, error))
        return false;
    return refuse(r, error,
                  "this is neither a case nor a header such as '%.*s,result'; a comment starts with #, and "
                  "--columns gives a header's own names",
                  2 * r->arity - 1, "a,b,c");
}

static bool take_header(struct case_reader *r, struct columns header, GError **error) {
    if (header.doubled)
        return refuse(r, error, "the header has two columns for one operand, or for the result");
    if (r->cases && !r->columns.named_by && !columns_are_usual(&header, r->arity))
        return refuse(r, error, "this header has cases above it, in an order that is unknown; put it first");
    if (r->reading->names[COLUMN_FLAGS] && header.flags < 0)
        return refuse(r, error, "the header has no column '%s'", r->reading->names[COLUMN_FLAGS]);
    r->columns = header;
    r->row_since_header = false;
    r->template.length = 0;
    for (const struct title *title = r->titles; title < r->titles + r->title_count; title++) {
        struct span text = {title->text, strchr(title->text, '\0')};
        bool is_row = reads_as_row(r, text) && !cell_is_empty(cell_in_column(r, COLUMN_RESULT));
        if (is_row && r->cells.filled <= header.count) {
            r->lines.number = title->line;
            return refuse(r, error,
                          "this looks like a case, and it is above the header; put the header first");
        }
    }
    r->title_count = 0;
    return true;
}

static bool read_header(struct case_reader *r, struct span *line, struct columns *header) {
    struct span whole = *line;
    bool found = header_read(header, naming_of(r), &r->lines, &whole, &r->cells) && !header->missing;
    *line = found ? whole : *line;
    return found;
}

static bool take_comment(struct case_reader *r, struct span line, GError **error) {
    struct span text = span_trimmed(line);
    struct columns header;
    bool starts_with_text = true;
    for (int k = 0; k < CASE_COLUMNS; k++)
        starts_with_text &= r->columns.place[k] != 0;
    if (starts_with_text && reads_as_row(r, line) && (r->columns.separator || !cell_is(r->cells.at[0], "#")))
        return refuse(
            r, error,
            "this may be a comment, or a row whose first cell is '%.*s'; delete the line, or rename the cell",
            QUOTED(r->cells.at[0]));
    // numpy.savetxt writes its header as a comment, and a column of numbers may be called #.
    text =
        (struct span){*line.start == '"' ? line.start : text.start + (*text.start == '#' ? 1 : 2), line.end};
    if (r->columns.named_by == HEADER || !read_header(r, &text, &header) || text.end != line.end ||
        (!reading_has_names(r->reading) && ((!header.separator && header.count > r->arity + 1) ||
                                            (!r->columns.named_by && columns_are_usual(&header, r->arity)))))
        return true;
    header.named_by = COMMENTED_HEADER;
    return take_header(r, header, error);
}

static bool take_title(struct case_reader *r, struct span line, GError **error) {
    if (r->title_count == MOST_TITLES)
        return refuse_title(r, error);
    struct title *title = &r->titles[r->title_count++];
    title->line = r->lines.number;
    *(char *)mempcpy(title->text, line.start, span_length(line)) = '\0';
    return true;
}

// A last line with no line end may have been cut short.
static bool check_length(struct case_reader *r, struct span line, GError **error) {
    size_t length = span_length(line);
    if (line.end == r->lines.end && r->cases > 1 && !r->ragged && length < r->case_length)
        return refuse(r, error, "the text ends in the middle of this line");
    r->ragged |= r->cases && length != r->case_length;
    r->case_length = length;
    return true;
}

static void add_case(struct case_reader *r, struct cases *cases, struct operands x, uint64_t result,
                     uint8_t mark) {
    r->cases++;
    if (r->domain.limited && !domain_holds(&r->domain, x)) {
        r->outside++;
        return;
    }
    cases->operands[cases->count] = x;
    cases->lines[cases->count] = r->lines.number;
    cases->marks[cases->count] = mark;
    store_bits(cases->results, r->result_bytes, cases->count++, result);
}

static void make_template(struct case_reader *r, struct span line) {
    template_make(&r->template, (struct span){r->lines.at, line.end + 1 + (*line.end == '\r')});
    for (int k = 0; k < CASE_COLUMNS; k++)
        r->runs[k] = r->columns.place[k] < 0 ? NO_RUN : run_of_cell(&r->cells, r->columns.place[k]);
    // The last of bare values must look like flags, even where they are not judged.
    int flags = !r->columns.named_by && r->columns.count > r->arity + 1 ? r->arity + 1 : place_of_flags(r);
    r->runs[COLUMN_FLAGS] = flags < 0 ? NO_RUN : run_of_cell(&r->cells, flags);
    r->template_mark = place_of_flags(r) < 0 ? 0 : MARK_HAS_FLAGS;
}

// Whether each of the case's values is one run of hex digits.
static bool suits_template(const struct case_reader *r) {
    bool suits = values_are_hex(&r->notation) && !values_in_doubt(&r->notation) && !r->memory.has_address &&
                 !r->memory.has_comment;
    for (int k = 0; k < CASE_COLUMNS; k++)
        suits &= r->columns.place[k] < 0 || (cell_in_column(r, k).is_hex && r->row[k].kind == VALUE_READ);
    return suits && (r->columns.named_by ? place_of_flags(r) < 0 || r->cells.at[r->columns.flags].is_hex
                                         : r->cells.at[r->cells.count - 1].is_hex);
}

// A column that is called flags and starts with something else is only a note.
static bool read_mark(struct case_reader *r, uint8_t *mark, GError **error) {
    int place = place_of_flags(r);
    bool first = !r->row_since_header;
    r->row_since_header = true;
    *mark = mark_of(r->row[COLUMN_RESULT], COLUMN_RESULT);
    if (place < 0)
        return true;
    struct value flags = value_of_cell(&r->notation, r->cells.at[place], COLUMN_FLAGS);
    if (value_will_do(flags, COLUMN_FLAGS))
        *mark |= mark_of(flags, COLUMN_FLAGS);
    else if (first && flags.kind == VALUE_MALFORMED && !r->reading->names[COLUMN_FLAGS])
        r->columns.flags = -1;
    else
        return refuse_value(r, r->cells.at[place], COLUMN_FLAGS, flags.kind, error);
    return true;
}

static bool take_case(struct case_reader *r, struct span line, struct cases *cases, GError **error) {
    bool like_last = span_length(line) == r->case_length;
    uint8_t mark = 0;
    if (r->title_count)
        return refuse_title(r, error);
    if (!r->columns.named_by && reading_has_names(r->reading))
        return refuse(r, error, "--columns gives the names in a header, and there is none above this line");
    if ((r->cases ? !r->ragged && !like_last : !r->columns.named_by) &&
        may_be_names(&r->cells, r->arity, operand_encoding(r->check, 0).width))
        return refuse(
            r, error,
            "this may be a header or a case; name the result's column 'result', or write 0x before values");
    if (!check_length(r, line, error) || !check_case(r, error) || !read_mark(r, &mark, error))
        return false;
    for (int k = 0; k < CASE_COLUMNS; k++)
        if (r->columns.place[k] >= 0)
            values_note(&r->notation, cell_in_column(r, k), k);
    r->columns.count = r->columns.count ? r->columns.count : r->cells.count;
    if (like_last && suits_template(r) && line.end < r->lines.end &&
        line.end == r->lines.at + strcspn(r->lines.at, "\r\n"))
        make_template(r, line);
    add_case(r, cases, operands_of(r->row[0].bits, r->row[1].bits, r->row[2].bits),
             r->row[COLUMN_RESULT].bits, mark);
    return true;
}

static bool is_all_hex(const struct cells *cells) {
    for (int i = 0; i < cells->count; i++)
        if (!cells->at[i].is_hex && !cell_is_empty(cells->at[i]))
            return false;
    return true;
}

static bool starts_with_comment(struct span text) {
    text = span_trimmed(text);
    return span_length(text) && comment_in(text) == text.start;
}

static bool split(struct case_reader *r, struct span *line, GError **error) {
    if (r->columns.separator)
        return split_row(r, line, error);
    split_values(r, r->columns.named_by ? *line : (struct span){r->memory.text, strchr(r->memory.text, 0)});
    return true;
}

// Only operands settle it, since a spreadsheet turns a lone 3E00 into 3.00E+00.
static bool starts_numbers(const struct case_reader *r) {
    bool numbers = !r->notation.notation && !r->cases && (r->columns.named_by || r->cells.count > r->arity);
    for (int k = 0; k < r->arity && numbers; k++)
        numbers = cell_is_number(cell_in_column(r, k));
    struct cell result = cell_in_column(r, COLUMN_RESULT);
    return numbers && (result.is_hex || cell_is_number(result) || operation_is_predicate(r->check->op));
}

// Text with no header may be a memory's. Returns whether anything is left of the line.
static bool strip_memory(struct case_reader *r, struct span line) {
    struct memory *m = &r->memory;
    m->has_address = m->has_comment = false;
    if (r->columns.named_by)
        return true;
    struct span words = memory_words(m, line, r->lines.number);
    memory_part_fields(m);
    r->template.length = m->comment_line ? 0 : r->template.length;
    words.end = comment_in(words);
    return !m->has_comment || span_length(span_trimmed(words));
}

// Files may have been joined, so a header can come anywhere.
static bool take_line(struct case_reader *r, struct span *line, struct cases *cases, GError **error) {
    struct span first = *line;
    struct columns header;
    if (!strip_memory(r, first))
        return true;
    if (span_starts(first, "```"))
        return refuse(r, error, "remove the ``` lines around the text");
    bool quoted_row =
        r->columns.separator && span_starts(first, "\"") && split_row(r, line, NULL) && r->cells.filled > 1;
    *line = first;
    if (!quoted_row && !r->memory.has_comment && starts_with_comment(first))
        return take_comment(r, first, error);
    bool is_split = split(r, line, NULL);
    if (is_split && starts_numbers(r)) {
        r->notation.notation = NOTATION_DECIMAL;
        *line = first;
        is_split = split(r, line, NULL);
    }
    bool is_case = is_split && check_case(r, NULL);
    if (is_split && (!r->cells.filled || (r->cells.filled == 1 && starts_with_comment(r->cells.at[0].text))))
        return true;
    if (is_case &&
        !(cell_starts_with_letter(cell_in_column(r, 0)) && header_names_result(&r->cells, r->reading)))
        return take_case(r, *line, cases, error);
    bool is_title = !r->columns.count && !is_all_hex(&r->cells);
    *line = first;
    if (!r->memory.comment_line && read_header(r, line, &header))
        return is_case && (r->cases || !r->reading->names[COLUMN_RESULT])
                   ? refuse(r, error, "this may be a header or a case; write 0x before values")
                   : take_header(r, header, error);
    return is_title ? take_title(r, first, error)
                    : split(r, line, error) && take_case(r, *line, cases, error);
}

static bool read_like_last(struct case_reader *r, struct cases *cases) {
    if (!template_read(&r->template, (struct span){r->lines.at, r->lines.end}, r->values))
        return false;
    struct operands x = {r->values[r->runs[0]], r->values[r->runs[1]], r->values[r->runs[2]]};
    uint64_t result = r->values[r->runs[COLUMN_RESULT]];
    if (x.a > r->most[0] || x.b > r->most[1] || x.c > r->most[2] || result > r->most[COLUMN_RESULT] ||
        r->values[r->runs[COLUMN_FLAGS]] > ALL_FLAGS)
        return false;
    add_case(r, cases, x, result, r->template_mark | (uint8_t)r->values[r->runs[COLUMN_FLAGS]]);
    r->lines.at += r->template.length;
    r->lines.number++;
    return true;
}

static bool check_not_empty(struct case_reader *r, GError **error) {
    if (r->cases > r->outside)
        return true;
    r->lines.number = MAX(r->lines.number - 1, 1);
    if (r->cases)
        return refuse(r, error, "none of its cases lies in the domain %s", r->check->domain);
    return r->title_count ? refuse_title(r, error) : refuse(r, error, "there are no cases in it");
}

bool case_reader_next(struct case_reader *r, struct cases *cases, GError **error) {
    for (cases->count = 0; cases->count < MOST_CASES;) {
        struct span line;
        if (!lines_fill(&r->lines, error))
            return false;
        if (r->lines.at == r->lines.end)
            return memory_check_end(&r->memory, &r->lines, error) && check_not_empty(r, error);
        if (read_like_last(r, cases))
            continue;
        if (!lines_peek(&r->lines, &line, error) || !take_line(r, &line, cases, error))
            return false;
        lines_pass(&r->lines, line);
    }
    return true;
}

bool case_reader_check_notation(const struct case_reader *r, GError **error) {
    return values_check_notation(&r->notation, r->lines.name, error);
}

static bool check_dot_shape(struct case_reader *r, GError **error) {
    int count = r->cells.count;
    if (count % 2 || count < 4 || count > 2 * LONGEST_DOT + 2 ||
        (r->columns.count && count != r->columns.count))
        return refuse(
            r, error,
            "a dot product is k values of a, k of b, c and the result, with one k from 1 to %d; this line has %d columns",
            LONGEST_DOT, count);
    r->columns.count = count;
    return !are_dot_names(&r->cells) || dot_names_in_order(&r->cells) ||
           refuse(r, error, "a dot product's header has its columns in the order a0,a1,b0,b1,c,d");
}

static bool take_dot(struct case_reader *r, struct recorded_dot *dot, GError **error) {
    const struct cell *cells = r->cells.at;
    uint32_t bytes = element_bytes(operand_encoding(r->check, 0));
    int count = r->cells.count, n = count / 2 - 1;
    for (int i = 0; i < count; i++) {
        if (!cells[i].is_hex || cells[i].value > r->most[i < 2 * n ? 0 : COLUMN_RESULT])
            return refuse_value(r, cells[i], i < 2 * n ? i / n : i - 2 * n + 2,
                                cells[i].is_hex ? VALUE_TOO_WIDE : VALUE_MALFORMED, error);
        if (i < 2 * n)
            store_bits(i < n ? dot->x : dot->y, bytes, (uint64_t)(i % n), cells[i].value);
    }
    dot->c = (uint32_t)cells[count - 2].value;
    dot->d = (uint32_t)cells[count - 1].value;
    dot->n = (uint64_t)n;
    dot->line = r->lines.number;
    r->cases++;
    return true;
}

bool case_reader_next_dot(struct case_reader *r, struct recorded_dot *dot, GError **error) {
    for (bool found = false; !found;) {
        struct span line;
        if (!lines_fill(&r->lines, error))
            return false;
        if (r->lines.at == r->lines.end) {
            check_not_empty(r, error);
            return false;
        }
        if (!lines_peek(&r->lines, &line, error))
            return false;
        split_values(r, line);
        found = r->cells.count && !are_dot_names(&r->cells);
        if ((found && !check_length(r, line, error)) || (r->cells.count && !check_dot_shape(r, error)) ||
            (found && !take_dot(r, dot, error)))
            return false;
        lines_pass(&r->lines, line);
    }
    return true;
}
