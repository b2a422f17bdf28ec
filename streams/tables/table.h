// A table gives some of each case's columns, a row at a time. Cases come from one, or from several side by
// side.
#pragma once
#include "streams/cases.h"

struct table_row {
    uint64_t bits[CASE_COLUMNS];
    uint8_t mark;
    uint64_t line;    // for an array, the row's number from 1
    uint64_t address; // in a memory
};

// Its columns are those from `first` on, and flags may follow the result.
struct table_request {
    const char *name;
    const struct check *check;
    const struct reading *reading;
    int first, operands;
    bool has_result;
};

// Each kind has this as its first member, and is freed with g_free.
struct table {
    // Fills in its own columns. Returns false at its end, and on an error.
    bool (*next)(struct table *, struct table_row *, GError **);
    struct table_request request;
};

static inline int request_width(const struct table_request *r) {
    return r->operands + r->has_result;
}

// The column that is usual at a place in a row.
static inline int request_column(const struct table_request *r, int place) {
    return place < r->operands ? r->first + place : COLUMN_RESULT + place - r->operands;
}

static inline void table_row_set(struct table_row *row, int column, struct value value) {
    row->mark |= mark_of(value, column);
    if (column < CASE_COLUMNS)
        row->bits[column] = value.bits;
}

struct npy;

struct table *text_table_new(struct table_request request, FILE *in);
struct table *npy_table_new(struct table_request request, const struct npy *array, GError **error);

// Whether an array's shape lets it hold all that is asked for.
bool npy_table_fits(const struct table_request *request, const struct npy *array);
