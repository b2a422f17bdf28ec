#include "streams/header.h"

static const char *const names[ALL_COLUMNS][5] = {
    {"a"}, {"b"}, {"c"}, {"result", "got", "out", "output"}, {"flags", "fflags"}};

static bool is_named(struct cell cell, int column) {
    for (const char *const *name = names[column]; *name; name++)
        if (cell_is(cell, *name))
            return true;
    return false;
}

bool cell_names_column(struct cell cell, const struct reading *reading, int column) {
    if (reading->names[column])
        return cell_is(cell, reading->names[column]);
    for (int k = 0; k < ALL_COLUMNS; k++)
        if (reading->names[k] && cell_is(cell, reading->names[k]))
            return false;
    return is_named(cell, column);
}

struct columns usual_columns(int arity) {
    return (struct columns){.place = {0, arity > 1 ? 1 : -1, arity > 2 ? 2 : -1, arity}, .flags = -1};
}

bool columns_are_usual(const struct columns *columns, int arity) {
    return !memcmp(columns->place, usual_columns(arity).place, sizeof columns->place);
}

bool header_find_columns(struct columns *columns, struct naming naming, const struct cells *cells) {
    *columns =
        (struct columns){{-1, -1, -1, -1}, cells->filled, cells->count, .named_by = HEADER, .flags = -1};
    for (int i = 0; i < cells->filled && !naming.reading->ignores_flags; i++)
        if (cell_names_column(cells->at[i], naming.reading, COLUMN_FLAGS)) {
            columns->doubled |= columns->flags >= 0;
            columns->flags = i;
        }
    for (int k = CASE_COLUMNS; k--;) {
        if (k >= naming.arity && k != COLUMN_RESULT)
            continue;
        for (int i = 0; i < cells->filled; i++)
            if (cell_names_column(cells->at[i], naming.reading, k)) {
                columns->doubled |= columns->place[k] >= 0;
                columns->place[k] = i;
            }
        if (columns->place[k] < 0)
            columns->missing = *names[k][0];
    }
    return columns->place[0] >= 0 && columns->place[COLUMN_RESULT] >= 0;
}

bool header_names_result(const struct cells *cells, const struct reading *reading) {
    for (int i = 0; i < cells->filled; i++)
        if (cell_names_column(cells->at[i], reading, COLUMN_RESULT))
            return true;
    return false;
}

// With no column but the case's own there is no free text, so the lines are bare values.
static bool read_bare_header(struct columns *columns, struct naming naming, struct span line,
                             struct cells *cells) {
    line.end = comment_in(line);
    cells_of_values(cells, line, true);
    // An empty first name is that of a column of row numbers.
    return !span_starts(line, "\t") && header_find_columns(columns, naming, cells) &&
           columns->count == naming.arity + 1;
}

bool header_read(struct columns *columns, struct naming naming, const struct lines *lines, struct span *line,
                 struct cells *cells) {
    struct span uncommented = {line->start, comment_in(*line)};
    bool has_separator = false;
    if (read_bare_header(columns, naming, *line, cells)) {
        cells_of_values(cells, uncommented, false);
        columns->tabs_align = cells->count != columns->count;
        return true;
    }
    for (const char *separator = ",;\t|"; *separator; separator++) {
        struct span whole = *line;
        has_separator |= span_has(span_trimmed(uncommented), *separator);
        bool found =
            cells_of_lines(cells, lines, &whole, *separator) && header_find_columns(columns, naming, cells);
        if (found ||
            (cells_of_row(cells, uncommented, *separator) && header_find_columns(columns, naming, cells))) {
            columns->separator = *separator;
            *line = found ? whole : *line;
            return true;
        }
    }
    cells_of_values(cells, uncommented, true);
    bool found = !has_separator && header_find_columns(columns, naming, cells);
    columns->tabs_align = span_starts(*line, "\t");
    return found;
}

bool may_be_names(const struct cells *cells, int arity, uint32_t operand_width) {
    int operands = 0;
    bool too_short = operand_width > 8;
    for (int i = 0; i < cells->count; i++) {
        struct cell cell = cells->at[i];
        if (!cell_starts_with_letter(cell) || !cell.is_hex)
            return false;
        for (int k = 0; k < i; k++)
            if (cells->at[k].value == cell.value)
                return false;
        for (int k = 0; k < arity; k++)
            operands += is_named(cell, k);
        too_short &= span_length(cell.text) <= 2;
    }
    return too_short || operands == arity;
}

// The last value is an f32, which has eight digits if the first is a letter, or else is subnormal.
bool are_dot_names(const struct cells *cells) {
    for (int i = 0; i < cells->count; i++)
        if (!cell_starts_with_letter(cells->at[i]))
            return false;
    return span_length(cells->at[cells->count - 1].text) < 8;
}

bool dot_names_in_order(const struct cells *cells) {
    int n = cells->count / 2 - 1;
    for (int i = 0; i < n; i++) {
        struct span a = cells->at[i].text, b = cells->at[n + i].text;
        if (g_ascii_tolower(*a.start) != 'a' || g_ascii_tolower(*b.start) != 'b' ||
            span_length(a) != span_length(b) || memcmp(a.start + 1, b.start + 1, span_length(a) - 1) != 0)
            return false;
    }
    struct cell last = cells->at[cells->count - 1];
    return cell_is(cells->at[cells->count - 2], "c") && (cell_is(last, "d") || is_named(last, COLUMN_RESULT));
}
