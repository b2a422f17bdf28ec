// The binary64 screen for sums of products: each of some rows with each of some columns. It works a strip of
// rows at a time, so that its memory does not grow with the matrices.
#pragma once
#include "checks/bounds/arithmetic.h"
#include "checks/screen/array_block.h"

// The rows or the columns, each a line of numbers.
struct lines_of {
    uint64_t count;
    struct encoding encoding; // that holds them
    void (*read)(const void *context, uint64_t line, double *values);
    const void *context;
};

// What bounds need to know of a line. Infinities and NaNs are left out.
struct line_facts {
    double unit;    // every number is a multiple of this power of two; infinite if all are 0
    double largest; // with its drift
    double nonzero;
    double growth;  // of a sum with that many terms
    double leading; // the least exponent that a matrix unit may see for its largest number, as a power of two
    bool drifts, has_subnormal;
};

// One sum. `size` adds the terms' sizes, and `drift` is how far the operands' drifts may move it.
struct product_sum {
    double sum, size, drift;
    const struct line_facts *row, *column;
};

struct products {
    const struct arithmetic *arithmetic;
    const struct array_loops *loops;
    struct lines_of rows, columns;
    uint64_t length, stride; // of a line, and of one that zeros pad to whole vectors

    uint64_t first, strip, capacity; // the rows at hand, and the most that there is room for
    double *values, *drifts;         // of those rows, and then of one column
    double *sums, *sizes, *moved;    // for each column, of each row at hand
    struct line_facts *row_facts, *column_facts;
    double *spare;
};

struct products products_new(const struct arithmetic *arithmetic, const struct array_loops *loops,
                             struct lines_of rows, struct lines_of columns, uint64_t length);
void products_clear(struct products *p);
typedef struct products Products;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Products, products_clear)

// Brings a row to hand. After the lines have changed, call products_forget first.
void products_reach(struct products *p, uint64_t row);

static inline void products_forget(struct products *p) {
    p->strip = 0;
}

static inline struct product_sum products_at(const struct products *p, uint64_t row, uint64_t column) {
    uint64_t i = column * p->strip + row - p->first;
    return (struct product_sum){p->sums[i], p->sizes[i], p->moved[i], &p->row_facts[row - p->first],
                                &p->column_facts[column]};
}

// Whether binary64 has found the sum, and its size, with no rounding.
static inline bool screened_exactly(struct product_sum s) {
    return s.size == 0 || s.size < 0x1p53 * s.row->unit * s.column->unit;
}

// Exact, in TRUE_PRECISION bits. The row must be at hand.
void products_true_sum(const struct products *p, uint64_t row, uint64_t column, mpfr_ptr sum);

// Gives each of n numbers its drift, and returns the facts of that line.
struct line_facts facts_of_line(const struct arithmetic *a, struct encoding encoding, const double *values,
                                uint64_t n, double *drifts);

// The greatest power of two that divides a number. It is infinite for 0.
static inline double last_bit_of(double x) {
    double size = fabs(x), rest = f64_of(f64_bits(size) & (f64_bits(size) - 1));
    return size == 0 ? INFINITY : f64_bits(size) << 12 ? size - rest : size;
}

// The greatest power of two that is not over a normal number.
static inline double power_below(double size) {
    return f64_of(f64_bits(size) & f64_bits(INFINITY));
}

// Decodes `count` codes that lie `step` elements apart.
void decode_apart(const struct array_loops *loops, struct encoding e, const void *codes, uint64_t start,
                  uint64_t step, uint64_t count, double *values);
