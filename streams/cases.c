#include "streams/cases.h"
#include "checks/family.h"
#include "enumerators/elements.h"
#include "streams/header.h"
#include "streams/template.h"

enum { MOST_TITLES = 8, MOST_FLAGS = 31, FLAGS = CASE_COLUMNS, NO_RUN = LONGEST_TEMPLATE };

struct title {
    uint64_t line;
    char text[LONGEST_LINE + 1];
};

struct case_reader {
    const struct check *check;
    int arity;
    uint32_t result_bytes;
    uint64_t most[CASE_COLUMNS];
    struct columns columns;
    struct domain domain;
    uint64_t cases, outside; // the second are those that the domain leaves out
    size_t case_length;      // of the last case's line
    bool ragged;             // not every case has had that length
    struct template template;
    uint32_t runs[CASE_COLUMNS + 1];       // the template's for each column, and for TestFloat's flags
    uint64_t values[LONGEST_TEMPLATE + 1]; // of the runs; NO_RUN's stays 0
    int title_count;
    struct title titles[MOST_TITLES];
    struct cells cells;
    struct lines lines;
};

#define refuse(r, ...) lines_refuse(&(r)->lines, __VA_ARGS__)
#define QUOTED(cell) (int)MIN(span_length((cell).text), 40), (cell).text.start

struct case_reader *case_reader_new(FILE *in, const char *name, const struct check *check) {
    struct case_reader *r = g_new0(struct case_reader, 1);
    lines_begin(&r->lines, in, name);
    r->check = check;
    r->domain = check_domain(check, 0);
    r->arity = (int)check_arity(check);
    r->result_bytes = storage_bytes(check_result(check));
    r->columns = usual_columns(r->arity);
    for (uint32_t i = 0; i < MOST_VALUES; i++)
        r->most[i] = all_bits(operand_encoding(check, i));
    r->most[COLUMN_RESULT] = all_bits(check_result(check));
    return r;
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
        if (!cell_in_column(r, k).is_hex)
            return false;
    return true;
}

static bool refuse_value(const struct case_reader *r, struct cell cell, int column, GError **error) {
    const char *what = (const char *[]){"a", "b", "c", "the result"}[column];
    if (cell_is_empty(cell))
        return refuse(r, error, "%s is missing", what);
    return refuse(r, error,
                  cell.is_hex ? "%s, '%.*s', has more bits than its format"
                              : "%s, '%.*s', is not a bit pattern in hex",
                  what, QUOTED(cell));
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
            "%s needs %d operand%s and a result, then TestFloat's flags or nothing; this line has %d column%s",
            r->check->op->name, r->arity, plural(r->arity), count, plural(count));
    struct cell last = r->cells.at[count - 1];
    return count == needed || (last.is_hex && span_length(last.text) <= 4 && last.value <= MOST_FLAGS) ||
           refuse(r, error, "the last column, '%.*s', is not TestFloat's flags; is --op %s right?",
                  QUOTED(last), r->check->op->name);
}

static bool check_case(const struct case_reader *r, GError **error) {
    if (!(r->columns.named_by ? check_row_shape : check_bare_shape)(r, error))
        return false;
    for (int k = 0; k < CASE_COLUMNS; k++)
        if (r->columns.place[k] >= 0 &&
            (!cell_in_column(r, k).is_hex || cell_in_column(r, k).value > r->most[k]))
            return refuse_value(r, cell_in_column(r, k), k, error);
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

static bool refuse_title(struct case_reader *r, GError **error) {
    struct columns header;
    struct span text = {r->titles->text, strchr(r->titles->text, '\0')};
    r->lines.number = r->titles->line;
    cells_of_values(&r->cells, text, true);
    if (header_find_columns(&header, r->arity, &r->cells) && header.missing)
        return refuse(r, error, "the header has no column '%c', and %s takes %d operands", header.missing,
                      r->check->op->name, r->arity);
    return refuse(r, error,
                  "this is neither a case in hex nor a header such as '%.*s,result'; a comment starts with #",
                  2 * r->arity - 1, "a,b,c");
}

static bool take_header(struct case_reader *r, struct columns header, GError **error) {
    if (header.doubled)
        return refuse(r, error, "the header has two columns for one operand, or for the result");
    if (r->cases && !r->columns.named_by && !columns_are_usual(&header, r->arity))
        return refuse(r, error, "this header has cases above it, in an order that is unknown; put it first");
    r->columns = header;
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
    bool found = header_read(header, r->arity, &r->lines, &whole, &r->cells) && !header->missing;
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
        (!header.separator && header.count > r->arity + 1) ||
        (!r->columns.named_by && columns_are_usual(&header, r->arity)))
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

static void add_case(struct case_reader *r, struct cases *cases, struct operands x, uint64_t result) {
    r->cases++;
    if (r->domain.limited && !domain_holds(&r->domain, x)) {
        r->outside++;
        return;
    }
    cases->operands[cases->count] = x;
    cases->lines[cases->count] = r->lines.number;
    store_bits(cases->results, r->result_bytes, cases->count++, result);
}

static void make_template(struct case_reader *r, struct span line) {
    template_make(&r->template, (struct span){r->lines.at, line.end + 1 + (*line.end == '\r')});
    for (int k = 0; k < CASE_COLUMNS; k++)
        r->runs[k] = r->columns.place[k] < 0 ? NO_RUN : run_of_cell(&r->cells, r->columns.place[k]);
    r->runs[FLAGS] =
        !r->columns.named_by && r->columns.count > r->arity + 1 ? (uint32_t)r->arity + 1 : NO_RUN;
}

static bool take_case(struct case_reader *r, struct span line, struct cases *cases, GError **error) {
    bool like_last = span_length(line) == r->case_length;
    if (r->title_count)
        return refuse_title(r, error);
    if ((r->cases ? !r->ragged && !like_last : !r->columns.named_by) &&
        may_be_names(&r->cells, r->arity, operand_encoding(r->check, 0).width))
        return refuse(
            r, error,
            "this may be a header or a case; name the result's column 'result', or write 0x before values");
    if (!check_length(r, line, error) || !check_case(r, error))
        return false;
    r->columns.count = r->columns.count ? r->columns.count : r->cells.count;
    if (like_last && line.end < r->lines.end && line.end == r->lines.at + strcspn(r->lines.at, "\r\n"))
        make_template(r, line);
    add_case(r, cases,
             operands_of(cell_in_column(r, 0).value, cell_in_column(r, 1).value, cell_in_column(r, 2).value),
             cell_in_column(r, COLUMN_RESULT).value);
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
    split_values(r, *line);
    return true;
}

// Files may have been joined, so a header can come anywhere.
static bool take_line(struct case_reader *r, struct span *line, struct cases *cases, GError **error) {
    struct span first = *line;
    struct columns header;
    if (span_starts(first, "```"))
        return refuse(r, error, "remove the ``` lines around the text");
    bool quoted_row =
        r->columns.separator && span_starts(first, "\"") && split_row(r, line, NULL) && r->cells.filled > 1;
    *line = first;
    if (!quoted_row && starts_with_comment(first))
        return take_comment(r, first, error);
    bool is_split = split(r, line, NULL), is_case = is_split && check_case(r, NULL);
    if (is_split && (!r->cells.filled || (r->cells.filled == 1 && starts_with_comment(r->cells.at[0].text))))
        return true;
    if (is_case && !(cell_starts_with_letter(cell_in_column(r, 0)) && header_names_result(&r->cells)))
        return take_case(r, *line, cases, error);
    bool is_title = !r->columns.count && !is_all_hex(&r->cells);
    *line = first;
    if (read_header(r, line, &header))
        return is_case ? refuse(r, error, "this may be a header or a case; write 0x before values")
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
        r->values[r->runs[FLAGS]] > MOST_FLAGS)
        return false;
    add_case(r, cases, x, result);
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
            return check_not_empty(r, error);
        if (read_like_last(r, cases))
            continue;
        if (!lines_peek(&r->lines, &line, error) || !take_line(r, &line, cases, error))
            return false;
        lines_pass(&r->lines, line);
    }
    return true;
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
            return refuse_value(r, cells[i], i < 2 * n ? i / n : i - 2 * n + 2, error);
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
