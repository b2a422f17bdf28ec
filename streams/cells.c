#include "streams/cells.h"
#include <csv.h>

// The last two are the bytes of a non-breaking space.
static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '"' || c == '\'' || c == '\xc2' || c == '\xa0';
}

struct span span_trimmed(struct span text) {
    while (text.start < text.end && is_blank(*text.start))
        text.start++;
    while (text.start < text.end && is_blank(text.end[-1]))
        text.end--;
    return text;
}

bool cell_is(struct cell cell, const char *name) {
    return strlen(name) == span_length(cell.text) &&
           !g_ascii_strncasecmp(cell.text.start, name, strlen(name));
}

static void add_cell(struct cells *cells, struct span text) {
    const char *c = text.start + (span_starts(text, "0x") || span_starts(text, "0X") ? 2 : 0);
    struct cell cell = {text, c < text.end && text.end - c <= 16, 0};
    for (; c < text.end && cell.is_hex; c++) {
        cell.is_hex = g_ascii_isxdigit(*c);
        cell.value = cell.value << 4 | (uint64_t)((*c & 15) + (*c > '9' ? 9 : 0));
    }
    cells->at[cells->count++] = cell;
    cells->filled = cell_is_empty(cell) ? cells->filled : cells->count;
}

static void add_words(struct cells *cells, struct span text) {
    for (text = span_trimmed(text); text.start < text.end; text = span_trimmed(text)) {
        struct span word = {text.start, text.start};
        while (word.end < text.end && !is_blank(*word.end))
            word.end++;
        add_cell(cells, word);
        text.start = word.end;
    }
}

// libcsv's own copy lasts only for the call.
static struct span keep(struct cells *cells, const void *text, size_t length) {
    const char *start = cells->spare;
    cells->spare = length ? mempcpy(cells->spare, text, length) : cells->spare;
    return span_trimmed((struct span){start, cells->spare});
}

static void take_cell(void *text, size_t length, void *cells) {
    add_cell(cells, keep(cells, text, length));
}

static void take_values(void *text, size_t length, void *cells) {
    struct span kept = keep(cells, text, length);
    (span_length(kept) ? add_words : add_cell)(cells, kept);
}

static void clear(struct cells *cells) {
    cells->count = cells->filled = 0;
    cells->spare = cells->texts;
}

// A stray quotation mark, as in 5" disk, is harmless in one line. Over several it could hide rows.
static bool parse(struct cells *cells, struct span row, char separator,
                  void (*take)(void *, size_t, void *)) {
    struct csv_parser parser;
    clear(cells);
    csv_init(&parser, span_has(row, '\n') || span_has(row, '\r') ? CSV_STRICT : 0);
    csv_set_delim(&parser, (unsigned char)separator);
    bool parsed = csv_parse(&parser, row.start, span_length(row), take, NULL, cells) == span_length(row) &&
                  !csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI) &&
                  !csv_fini(&parser, take, NULL, cells);
    csv_free(&parser);
    return parsed;
}

bool cells_of_row(struct cells *cells, struct span row, char separator) {
    return parse(cells, row, separator, take_cell);
}

bool cells_of_lines(struct cells *cells, const struct lines *lines, struct span *line, char separator) {
    return cells_of_row(cells, *line, separator) ||
           (lines_peek_quoted(lines, line) && cells_of_row(cells, *line, separator));
}

void cells_of_values(struct cells *cells, struct span line, bool tabs_align) {
    // A comma beside semicolons is a decimal one, and must not part a number into two that look like hex.
    const char *separator = tabs_align ? ";|," : ";|,\t";
    while (*separator && !span_has(line, *separator))
        separator++;
    if (!*separator || !parse(cells, line, *separator, take_values)) {
        clear(cells);
        add_words(cells, line);
    }
    cells->count = cells->filled;
}

// A spreadsheet writes these in place of a value.
static bool is_error_value(struct span text) {
    static const char *const values[] = {"#N/A", "#NAME?", "#NUM!", "#VALUE!", "#REF!", "#DIV/0!", "#NULL!"};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        if (span_starts(text, values[i]))
            return true;
    return false;
}

const char *comment_in(struct span text) {
    while (text.start < text.end && !(*text.start == '#' && !is_error_value(text)) &&
           !span_starts(text, "//"))
        text.start++;
    return text.start;
}
