// A line as cells: a row of a table, which libcsv reads, or bare values.
#pragma once
#include "streams/lines.h"

// Blanks and quotes around its text are left out.
struct cell {
    struct span text;
    bool is_hex;
    uint64_t value;
};

struct cells {
    int count, filled; // `filled` leaves out the empty ones at the end
    struct cell at[LONGEST_LINE + 1];
    char *spare, texts[LONGEST_LINE];
};

// False where the quotation marks are not those of a CSV row. Only a quoted cell may hold a line end.
bool cells_of_row(struct cells *cells, struct span row, char separator);

// The same for the line at `at`, which grows to the end of a quoted cell.
bool cells_of_lines(struct cells *cells, const struct lines *lines, struct span *line, char separator);

// For a line with no free text, in which blanks part values too. An empty cell keeps its place, unless tabs
// only align the values.
void cells_of_values(struct cells *cells, struct span line, bool tabs_align);

// The first # or //, or the end of the text.
const char *comment_in(struct span text);

struct span span_trimmed(struct span text);
bool cell_is(struct cell cell, const char *name);

static inline bool cell_is_empty(struct cell cell) {
    return cell.text.start == cell.text.end;
}

static inline bool cell_starts_with_letter(struct cell cell) {
    return !cell_is_empty(cell) && g_ascii_isalpha(*cell.text.start);
}
