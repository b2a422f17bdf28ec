// Text that has operands alone, or results alone.
#include "streams/header.h"
#include "streams/memory.h"
#include "streams/tables/table.h"
#include "streams/values.h"

struct text_table {
    struct table table;
    struct values values;
    int place[ALL_COLUMNS]; // of each of the request's columns in turn, and then of the flags or -1
    int count;              // of a row's cells; 0 before the first line
    char separator;         // of a table that may hold free text
    bool named, has_bare, ragged;
    uint64_t rows, address, doubtful_line, title_line;
    size_t length; // of the last row
    struct memory memory;
    struct cells cells;
    struct lines lines;
};

#define refuse(t, ...) lines_refuse(&(t)->lines, __VA_ARGS__)

static bool find_places(struct text_table *t) {
    const struct table_request *r = &t->table.request;
    int width = request_width(r), place[ALL_COLUMNS] = {-1, -1, -1, -1, -1};
    for (int k = 0; k < width + r->has_result; k++) {
        int found = 0, column = request_column(r, k);
        for (int i = 0; i < t->cells.filled; i++)
            if (cell_names_column(t->cells.at[i], r->reading, column)) {
                place[k] = i;
                found++;
            }
        if (found > 1 || (!found && (k < width || r->reading->names[column])))
            return false;
    }
    memcpy(t->place, place, sizeof place);
    return true;
}

static bool read_header(struct text_table *t, struct span line) {
    line.end = comment_in(line);
    for (const char *separator = ",;\t| "; *separator; separator++) {
        if (*separator == ' ')
            cells_of_values(&t->cells, line, true);
        else if (!cells_of_row(&t->cells, line, *separator))
            continue;
        if (!find_places(t))
            continue;
        t->separator = (char)(*separator == ' ' || t->cells.filled == 1 ? 0 : *separator);
        t->count = t->cells.filled;
        return t->named = true;
    }
    return false;
}

// In a file of one column, a _ may only group the digits of a value, as in 3F80_0000.
static bool joins_fields(const struct text_table *t, struct cell word) {
    const struct table_request *r = &t->table.request;
    const char *joint = memchr(word.text.start, '_', span_length(word.text));
    size_t digit_bits = t->values.notation == NOTATION_BINARY ? 1 : 4;
    return joint && (request_width(r) > 1 || (size_t)(joint - word.text.start) * digit_bits >=
                                                 t->values.encodings[request_column(r, 0)].width);
}

static void split(struct text_table *t, struct span line) {
    struct span words = memory_words(&t->memory, line, t->lines.number);
    words.end = comment_in(words);
    cells_of_values(&t->cells, words, true);
    if (t->cells.count == 1 && joins_fields(t, t->cells.at[0])) {
        memory_part_fields(&t->memory);
        cells_of_values(&t->cells, words, true);
    }
}

static bool check_shape(struct text_table *t, GError **error) {
    const struct table_request *r = &t->table.request;
    int width = request_width(r), count = t->cells.filled;
    if (t->count)
        return (t->cells.count >= t->count && count <= t->count) ||
               refuse(t, error, "there are %d columns, and the lines before have %d", count, t->count);
    for (int k = 0; k < width; k++)
        if (r->reading->names[request_column(r, k)])
            return refuse(t, error, "there is no header with the column '%s' of --columns",
                          r->reading->names[request_column(r, k)]);
    if (count != width && !(r->has_result && count == width + 1))
        return refuse(t, error, "this line has %d columns, and each line of this file must have %s", count,
                      r->has_result ? "a result, then TestFloat's flags or nothing"
                      : width == 1  ? "one operand"
                                    : "all the operands; or give --inputs for each of them");
    for (int k = 0; k < ALL_COLUMNS; k++)
        t->place[k] = k < count ? k : -1;
    t->count = count;
    return true;
}

// Among values with no 0x, the 0x of 0x12 is two digits.
static bool weigh_prefix(struct text_table *t, struct cell cell, int column, struct value *value,
                         GError **error) {
    if (prefix_may_be_digits(&t->values, cell, column) && t->has_bare)
        *value = (struct value){VALUE_UNKNOWN};
    else if (prefix_may_be_digits(&t->values, cell, column) && !t->doubtful_line)
        t->doubtful_line = t->lines.number;
    t->has_bare |= !cell_has_prefix(cell);
    if (!t->has_bare || !t->doubtful_line)
        return true;
    t->lines.number = t->doubtful_line;
    return refuse(t, error, "0x here may be a prefix or an x digit, since later values have no 0x");
}

// Only a header shows that the text above it was a title.
static bool check_title(struct text_table *t, GError **error) {
    t->lines.number = t->title_line ? t->title_line : t->lines.number;
    return !t->title_line ||
           refuse(
               t, error,
               "this is neither a value nor a header; --columns gives a header's own names, and --values says how values are written");
}

static bool take_row(struct text_table *t, struct table_row *row, GError **error) {
    const struct table_request *r = &t->table.request;
    if (!check_title(t, error) || !check_shape(t, error))
        return false;
    if (!t->rows && !t->values.notation && cell_is_number(t->cells.at[t->place[0]]))
        t->values.notation = NOTATION_DECIMAL;
    for (int k = 0; k < request_width(r) + r->has_result; k++) {
        int column = request_column(r, k);
        if (t->place[k] < 0 || (column == COLUMN_FLAGS && r->reading->ignores_flags))
            continue;
        struct cell cell = t->cells.at[t->place[k]];
        struct value value = value_of_cell(&t->values, cell, column);
        if (column < CASE_COLUMNS && !weigh_prefix(t, cell, column, &value, error))
            return false;
        if (!value_will_do(value, column)) {
            g_autofree char *problem = value_problem(&t->values, cell, column, value.kind);
            return refuse(t, error, "%s", problem);
        }
        if (column < CASE_COLUMNS)
            values_note(&t->values, cell, column);
        table_row_set(row, column, value);
    }
    row->line = t->lines.number;
    row->address = t->address++;
    t->rows++;
    return true;
}

// A last line with no line end may have been cut short.
static bool check_length(struct text_table *t, struct span line, GError **error) {
    if (line.end == t->lines.end && t->rows > 1 && !t->ragged && span_length(line) < t->length)
        return refuse(t, error, "the text ends in the middle of this line");
    t->ragged |= t->rows && span_length(line) != t->length;
    t->length = span_length(line);
    return true;
}

// Leaves no cells where the line has no row.
static bool split_line(struct text_table *t, struct span *line, GError **error) {
    if (t->separator)
        return cells_of_lines(&t->cells, &t->lines, line, t->separator) ||
               refuse(t, error, "a quotation mark here is not closed as CSV needs");
    split(t, *line);
    if (t->memory.late_address)
        return refuse(t, error, "an address must come first on its line");
    t->address = t->memory.has_address ? t->memory.address : t->address;
    if (t->count || !t->cells.filled || t->memory.has_comment || t->memory.has_address)
        return true;
    if (read_header(t, *line)) {
        t->cells.filled = 0;
        t->title_line = 0;
        return true;
    }
    split(t, *line);
    struct cell first = t->cells.at[0];
    if (t->cells.filled && cell_starts_with_letter(first) && !cell_is_number(first) &&
        value_of_cell(&t->values, first, request_column(&t->table.request, 0)).kind == VALUE_MALFORMED) {
        t->cells.filled = 0;
        t->title_line = t->title_line ? t->title_line : t->lines.number;
    }
    return true;
}

static bool next(struct table *table, struct table_row *row, GError **error) {
    struct text_table *t = (struct text_table *)table;
    for (bool found = false; !found;) {
        struct span line;
        if (!lines_fill(&t->lines, error))
            return false;
        if (t->lines.at == t->lines.end) {
            if (check_title(t, error) && memory_check_end(&t->memory, &t->lines, error) && t->rows)
                values_check_notation(&t->values, t->lines.name, error);
            return false;
        }
        if (!lines_peek(&t->lines, &line, error) || !split_line(t, &line, error))
            return false;
        found = t->cells.filled;
        if (found && !(check_length(t, line, error) && take_row(t, row, error)))
            return false;
        lines_pass(&t->lines, line);
    }
    return true;
}

struct table *text_table_new(struct table_request request, FILE *in) {
    struct text_table *t = g_new0(struct text_table, 1);
    t->table = (struct table){next, request};
    t->values = values_for(request.check, request.reading->notation);
    lines_begin(&t->lines, in, request.name);
    return &t->table;
}
