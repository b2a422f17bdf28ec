// A .npy array of one column, of any shape, or with its columns along its last or its first axis.
#include "enumerators/elements.h"
#include "streams/tables/npy.h"
#include "streams/tables/table.h"
#include "streams/values.h"

struct npy_table {
    struct table table;
    struct values values;
    struct npy array;
    uint64_t row, rows, row_step, column_step;
    int place[ALL_COLUMNS]; // of each of the request's columns in turn, and then of the flags or -1
};

// Floats are numbers. Integers and raw bytes of a float's own size are its bit patterns.
static bool holds_bits(const struct npy_table *t, int column) {
    struct encoding e = t->values.encodings[column];
    const struct npy *a = &t->array;
    enum notation notation = t->values.notation;
    if (a->kind == 'V' || (a->kind == 'f' && a->item_bytes == 1))
        return true;
    if (a->kind == 'f')
        return e.kind == KIND_FLOAT && is_ieee(e) && e.width == 8 * a->item_bytes &&
               e.fraction_bits == (e.width == 16   ? 10
                                   : e.width == 32 ? 23
                                                   : 52);
    return notation ? notation < NOTATION_DECIMAL : e.kind == KIND_FLOAT;
}

static struct encoding encoding_of(const struct npy *a) {
    uint32_t width = 8 * a->item_bytes;
    if (a->kind != 'f')
        return (struct encoding){a->kind == 'i' ? KIND_SIGNED : KIND_UNSIGNED, width};
    return (struct encoding){KIND_FLOAT, width, width == 16 ? 10 : width == 32 ? 23 : 52};
}

static bool read_value(const struct npy_table *t, uint64_t bits, int column, struct value *value,
                       GError **error) {
    bool as_bits = holds_bits(t, column);
    *value =
        as_bits
            ? (struct value){bits > all_bits(t->values.encodings[column]) ? VALUE_TOO_WIDE : VALUE_READ, bits}
            : value_of_number(&t->values, real_decode(encoding_of(&t->array), bits), column);
    if (value->kind == VALUE_READ)
        return true;
    char text[REAL_TEXT_SIZE];
    real_print(as_bits ? (struct encoding){KIND_UNSIGNED, 64} : encoding_of(&t->array), bits, text);
    // No notation would help, and rounding a result could mend the very fault.
    struct values plain = values_for(t->values.check, NOTATION_CODES);
    g_autofree char *problem =
        value_problem(&plain, (struct cell){{text, strchr(text, 0)}}, column, value->kind);
    return fail(error, FAULT_INPUT, "%s: row %ju: %s", t->table.request.name, (uintmax_t)t->row + 1, problem);
}

static bool next(struct table *table, struct table_row *row, GError **error) {
    struct npy_table *t = (struct npy_table *)table;
    const struct table_request *r = &table->request;
    if (t->row == t->rows)
        return false;
    for (int k = 0; k < request_width(r) + r->has_result && t->place[k] >= 0; k++) {
        struct value value;
        uint64_t bits = npy_element(&t->array, t->row * t->row_step + (uint64_t)t->place[k] * t->column_step);
        if (!read_value(t, bits, request_column(r, k), &value, error))
            return false;
        table_row_set(row, request_column(r, k), value);
    }
    row->address = t->row++;
    row->line = t->row;
    return true;
}

static bool axis_fits(const struct table_request *r, const struct npy *a, int axis) {
    uint64_t width = (uint64_t)request_width(r);
    return a->axes > 1 && (a->shape[axis] == width || (r->has_result && a->shape[axis] == width + 1));
}

bool npy_table_fits(const struct table_request *r, const struct npy *a) {
    return axis_fits(r, a, 0) || axis_fits(r, a, a->axes - 1);
}

static bool is_numbered(const struct table_request *r) {
    for (int k = 0; k < request_width(r) + r->has_result; k++)
        if (r->reading->names[request_column(r, k)])
            return true;
    return false;
}

// --columns counts along the last axis.
static bool number_columns(struct npy_table *t, uint64_t columns, GError **error) {
    const struct table_request *r = &t->table.request;
    for (int k = 0; k < request_width(r) + r->has_result; k++) {
        int column = request_column(r, k);
        const char *name = r->reading->names[column];
        guint64 number = 0;
        if (!(name ? g_ascii_string_to_unsigned(name, 10, 1, MIN(columns, INT32_MAX), &number, NULL)
                   : column == COLUMN_FLAGS))
            return fail(error, FAULT_INPUT,
                        "%s: for this array, --columns must give %s a number from 1 to %ju", r->name,
                        column_names[column], (uintmax_t)columns);
        t->place[k] = (int)number - 1;
    }
    return true;
}

static bool lay_out(struct npy_table *t, GError **error) {
    const struct table_request *r = &t->table.request;
    const struct npy *a = &t->array;
    int width = request_width(r);
    bool numbered = is_numbered(r), flat = (width == 1 && !numbered) || !a->axes;
    bool first = !numbered && !flat && axis_fits(r, a, 0);
    if (!numbered && width > 1 && first == axis_fits(r, a, a->axes - 1))
        return fail(
            error, FAULT_INPUT,
            first ? "%s: the %d values of a case may lie along its first axis or its last; for the last, "
                    "number them, as in --columns a=1,b=2,result=3"
                  : "%s: neither its first axis nor its last has the %d values of a case; number the "
                    "columns, as in --columns a=1,b=2,result=3, or name other files with --inputs",
            r->name, width);
    uint64_t columns = flat ? 1 : a->shape[first ? 0 : a->axes - 1];
    t->rows = a->count / columns;
    t->row_step = first ? 1 : columns;
    t->column_step = first ? t->rows : 1;
    for (int k = 0; k < ALL_COLUMNS; k++)
        t->place[k] = (uint64_t)k < columns ? k : -1;
    if (numbered && !number_columns(t, columns, error))
        return false;
    t->place[width] = r->reading->ignores_flags ? -1 : t->place[width];
    return true;
}

static bool check_type(const struct npy_table *t, GError **error) {
    const struct table_request *r = &t->table.request;
    uint32_t widest = 0;
    bool has_bits = false, raw = t->array.kind != 'i' && t->array.kind != 'u';
    for (int k = 0; k < request_width(r); k++) {
        widest = MAX(widest, element_bytes(t->values.encodings[request_column(r, k)]));
        has_bits |= holds_bits(t, request_column(r, k));
    }
    if (!has_bits || (t->array.kind == 'f' && t->array.item_bytes > 1))
        return true;
    if (t->array.kind != 'b' && (t->array.item_bytes == widest || (!raw && t->values.notation)))
        return true;
    return fail(error, FAULT_INPUT, "%s: its elements, of dtype %c%u, %s", r->name, t->array.kind,
                t->array.item_bytes,
                raw ? "cannot be values of this format"
                    : "may be bit patterns or numbers; give --values codes or --values decimal");
}

struct table *npy_table_new(struct table_request request, const struct npy *array, GError **error) {
    struct npy_table t = {{next, request}, values_for(request.check, request.reading->notation), *array};
    return lay_out(&t, error) && check_type(&t, error) ? g_memdup2(&t, sizeof t) : NULL;
}
