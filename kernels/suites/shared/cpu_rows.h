/* Row kernels as a CPU library writes them, for the cpu suite. Each works on one row of floats. */
#include <math.h>
#include <stdlib.h>

enum { ROW_WAYS = 16 };

/* Running sums in the lanes of a vector, then a tree over them. */
static inline float row_total(const float *x, size_t n) {
    float lanes[ROW_WAYS] = {0};
    size_t whole = n - n % ROW_WAYS;
    for (size_t start = 0; start < whole; start += ROW_WAYS)
        for (size_t way = 0; way < ROW_WAYS; way++)
            lanes[way] += x[start + way];
    for (size_t i = whole; i < n; i++)
        lanes[i - whole] += x[i];
    for (size_t half = ROW_WAYS / 2; half; half /= 2)
        for (size_t way = 0; way < half; way++)
            lanes[way] += lanes[way + half];
    return lanes[0];
}

static inline float row_max(const float *x, size_t n) {
    float max = x[0];
    for (size_t i = 1; i < n; i++)
        max = x[i] > max || x[i] != x[i] ? x[i] : max;
    return max;
}

/* An infinite maximum is not subtracted, so that a row of -inf has the sum 0. */
static inline float row_shift(const float *x, size_t n) {
    float max = row_max(x, n);
    return isinf(max) ? 0 : max;
}

static inline float row_exponentials(const float *x, size_t n, float shift, float *terms) {
    for (size_t i = 0; i < n; i++)
        terms[i] = expf(x[i] - shift);
    return row_total(terms, n);
}

static inline float row_mean_square(const float *x, size_t n, float centre, float *terms) {
    for (size_t i = 0; i < n; i++)
        terms[i] = (x[i] - centre) * (x[i] - centre);
    return row_total(terms, n) / (float)n;
}

/* Runs the statements on the row as floats, in `row`, with room for as many more in `terms`. */
#define WITH_ROW(widen, ...)                                                                                 \
    float *row = (float *)malloc(2 * n * sizeof *row), *terms = row + n;                                     \
    for (size_t i = 0; i < n; i++)                                                                           \
        row[i] = widen(x[i]);                                                                                \
    __VA_ARGS__;                                                                                             \
    (void)terms;                                                                                             \
    free(row)
#define EACH_OF_ROW for (size_t i = 0; i < n; i++)
