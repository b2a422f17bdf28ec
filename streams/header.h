// Which columns hold a case, and how to tell a line of names from a line of values.
#pragma once
#include "streams/cells.h"
#include "streams/reading.h"

// The names that a header must have.
struct naming {
    int arity;
    const struct reading *reading;
};

struct columns {
    int place[CASE_COLUMNS]; // of a, b, c and the result; -1 for an operand that the operation lacks
    int count;               // 0 until a header or the first case has set it
    int most;                // with empty ones at the end
    char separator;          // of a table that may hold free text; 0 where lines are bare values
    bool tabs_align;
    enum { NO_HEADER, COMMENTED_HEADER, HEADER } named_by;
    int flags;    // their place, or -1
    char missing; // an operand that the header lacks
    bool doubled; // it has two columns for one thing
};

// The operands, then the result.
struct columns usual_columns(int arity);
bool columns_are_usual(const struct columns *columns, int arity);

// A header names the result and `a`.
bool header_find_columns(struct columns *columns, struct naming naming, const struct cells *cells);
bool header_names_result(const struct cells *cells, const struct reading *reading);
bool cell_names_column(struct cell cell, const struct reading *reading, int column);

// Tries each separator. The line grows where a quoted name has a line end in it.
bool header_read(struct columns *columns, struct naming naming, const struct lines *lines, struct span *line,
                 struct cells *cells);

// Whether cells that are all hex digits may be names instead, as in a,b,c.
bool may_be_names(const struct cells *cells, int arity, uint32_t operand_width);

// The same for a recorded dot product, and whether the names are in the order of a recording.
bool are_dot_names(const struct cells *cells);
bool dot_names_in_order(const struct cells *cells);
