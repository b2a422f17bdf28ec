#include "checks/matrix/products.h"

// A strip of rows should stay in the cache, but every strip reads all the columns again.
enum { CACHED_NUMBERS = 1 << 16, FEWEST_ROWS = 64, MOST_NUMBERS = 1 << 21 };

struct products products_new(const struct arithmetic *arithmetic, const struct array_loops *loops,
                             struct lines_of rows, struct lines_of columns, uint64_t length) {
    struct products p = {arithmetic, loops, rows, columns, length, padded_length(length)};
    uint64_t widest = MAX(p.stride, columns.count);
    p.capacity = MIN(rows.count, MIN(MAX(CACHED_NUMBERS / widest, FEWEST_ROWS), MOST_NUMBERS / widest));
    uint64_t numbers = (p.capacity + 1) * p.stride, sums = p.capacity * columns.count;
    p.values = g_new0(double, 2 * numbers);
    p.drifts = p.values + numbers;
    p.sums = g_new(double, 3 * sums + 2 * p.capacity + p.stride);
    p.sizes = p.sums + sums;
    p.moved = p.sizes + sums;
    p.spare = p.moved + sums;
    p.row_facts = g_new(struct line_facts, p.capacity + columns.count);
    p.column_facts = p.row_facts + p.capacity;
    return p;
}

void products_clear(struct products *p) {
    g_clear_pointer(&p->values, g_free);
    g_clear_pointer(&p->sums, g_free);
    g_clear_pointer(&p->row_facts, g_free);
}

struct line_facts facts_of_line(const struct arithmetic *a, struct encoding encoding, const double *values,
                                uint64_t n, double *drifts) {
    double most_drift = operand_drifts(a, encoding, values, n, drifts), least = INFINITY,
           normal = least_normal(encoding);
    struct line_facts f = {.unit = INFINITY, .drifts = most_drift > 0};
    uint64_t nonzero = 0;
    for (uint64_t i = 0; i < n; i++) {
        double size = fabs(values[i]);
        if (size == 0 || !isfinite(size))
            continue;
        nonzero++;
        f.unit = MIN(f.unit, last_bit_of(size));
        f.largest = MAX(f.largest, size);
        least = MIN(least, size);
    }
    const struct format *via = a->check->array.stage.operands_via;
    normal = via ? MAX(normal, least_normal(via->encoding)) : normal;
    f.largest += most_drift;
    f.nonzero = (double)nonzero;
    f.growth = sum_growth(a, n, nonzero);
    f.leading = power_below(MAX(f.largest, normal));
    f.has_subnormal = least < normal;
    return f;
}

static struct line_facts read_line(const struct products *p, const struct lines_of *lines, uint64_t line,
                                   uint64_t slot) {
    double *values = p->values + slot * p->stride;
    lines->read(lines->context, line, values);
    return facts_of_line(p->arithmetic, lines->encoding, values, p->length, p->drifts + slot * p->stride);
}

// A product x y moves by at most dx (|y| + dy) + |x| dy.
static void find_drifts(const struct products *p, double *moved) {
    const double *column = p->values + p->capacity * p->stride, *drifts = p->drifts + p->capacity * p->stride;
    double *unused = p->spare, *second = unused + p->capacity, *upper = second + p->capacity;
    for (uint64_t i = 0; i < p->stride; i++)
        upper[i] = fabs(column[i]) + drifts[i];
    p->loops->dots(p->drifts, p->strip, p->stride, upper, unused, moved);
    p->loops->dots(p->values, p->strip, p->stride, drifts, unused, second);
    for (uint64_t i = 0; i < p->strip; i++)
        moved[i] += second[i];
}

void products_reach(struct products *p, uint64_t row) {
    if (row >= p->first && row - p->first < p->strip)
        return;
    bool rows_drift = false;
    p->first = row;
    p->strip = MIN(p->capacity, p->rows.count - row);
    for (uint64_t i = 0; i < p->strip; i++) {
        p->row_facts[i] = read_line(p, &p->rows, row + i, i);
        rows_drift |= p->row_facts[i].drifts;
    }
    for (uint64_t j = 0, at = 0; j < p->columns.count; j++, at += p->strip) {
        p->column_facts[j] = read_line(p, &p->columns, j, p->capacity);
        p->loops->dots(p->values, p->strip, p->stride, p->values + p->capacity * p->stride, p->sums + at,
                       p->sizes + at);
        if (rows_drift || p->column_facts[j].drifts)
            find_drifts(p, p->moved + at);
        else
            memset(p->moved + at, 0, p->strip * sizeof *p->moved);
    }
}

// A product is its rounding to binary64 plus what an fma recovers.
void products_true_sum(const struct products *p, uint64_t row, uint64_t column, mpfr_ptr sum) {
    const double *x = p->values + (row - p->first) * p->stride;
    double *y = p->values + p->capacity * p->stride;
    MPFR_DECL_INIT(term, 53);
    p->columns.read(p->columns.context, column, y);
    mpfr_set_zero(sum, 1);
    for (uint64_t i = 0; i < p->length; i++) {
        double product = x[i] * y[i], parts[] = {product, isfinite(product) ? fma(x[i], y[i], -product) : 0};
        for (int j = 0; j < 2 && parts[j] != 0; j++) {
            mpfr_set_d(term, parts[j], MPFR_RNDN);
            mpfr_add(sum, sum, term, MPFR_RNDN);
        }
    }
}

void decode_apart(const struct array_loops *loops, struct encoding e, const void *codes, uint64_t start,
                  uint64_t step, uint64_t count, double *values) {
    enum { PIECE = 1024 };
    uint32_t bytes = element_bytes(e);
    if (step == 1) {
        loops->decode(e, (const char *)codes + start * bytes, count, values);
        return;
    }
    union {
        uint8_t narrow[PIECE];
        uint16_t middle[PIECE];
        uint32_t wide[PIECE];
    } piece;
    for (uint64_t done = 0; done < count; done += PIECE) {
        uint64_t some = MIN(count - done, PIECE);
        for (uint64_t i = 0; i < some; i++)
            store_bits(&piece, bytes, i, load_bits(codes, bytes, start + (done + i) * step));
        loops->decode(e, &piece, some, values + done);
    }
}
