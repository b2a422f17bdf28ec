// One row kernel with run-time switches for its order, its algorithm, its arithmetic and its fault. It shares
// no code with conform.
#pragma once
#include "subjects.h"
#include <stdlib.h>

enum kernel_op { SOFTMAX, LOG_SOFTMAX, LOGSUMEXP, AMAX, CUMSUM, MEAN, VAR, RMS_NORM, LAYER_NORM, KERNEL_OPS };
enum kernel_format { IN_F32, IN_BF16, IN_F16, KERNEL_FORMATS };
enum kernel_order { FORWARD, BACKWARD, PAIRWISE, BLOCKED, LANES, LOPSIDED, KERNEL_ORDERS };

// An operation that a way means nothing for takes the plain one.
enum kernel_way {
    PLAIN,
    ONLINE,       // a running maximum, or Welford's variance
    BY_EXP2,      // or with the terms divided before they are summed, or with weighted means
    SCALED_FIRST, // exp2(x log2(e) - max log2(e)), or a norm as x * a + b
    BY_LOGSUMEXP, // exp(x - logsumexp(x)), and for logsumexp itself a chain of logaddexp
    KERNEL_WAYS
};

enum kernel_fault {
    NO_FAULT,
    // These change the terms of one reduction.
    SKIPS_A_PLACE,
    DOUBLES_A_PLACE,
    SKIPS_AT_A_LENGTH,
    DROPS_TAIL,
    DROPS_LONG_TAIL,
    DROPS_A_LANE,
    STOPS_EARLY,
    READS_PAST_THE_END,
    NARROWS_SUMS,
    // These change what is written.
    OFF_IN_A_COLUMN,
    CHOPS,
    LEAVES_TAIL,
    WRITES_PAST_THE_END,
    WRAPS_ROWS,
    // These are particular to some operations.
    NO_MAXIMUM,
    MAXIMUM_FROM_ZERO,
    MAXIMUM_MISSES_A_PLACE,
    UNGUARDED_MASK,
    COARSE_FUNCTION,
    PADDED_COUNT,
    SAMPLE_VARIANCE,
    ONE_PASS,
    EPS_OUTSIDE,
    OWN_EPS,
    WRAPS_WEIGHTS,
    NARROWS_STAGE,
    KERNEL_FAULTS
};

struct row_kernel {
    enum kernel_op op;
    enum kernel_format format;
    enum kernel_order order;
    enum kernel_way way;
    enum kernel_fault fault;
    size_t place, width; // of the fault
    enum kernel_format accumulator, operands_via;
    int function_ulps; // each function's result is moved by so many codes of the accumulator
};

static inline float kept_in(enum kernel_format format, float value) {
    return format == IN_BF16 ? bf(to_bf(value)) : format == IN_F16 ? hf(to_hf(value)) : value;
}

#define KEEP(value) kept_in(k->accumulator, (value))

static inline float kernel_function(const struct row_kernel *k, double exact) {
    float value = KEEP((float)exact);
    if (k->fault == COARSE_FUNCTION && isfinite(value))
        return from_bits(to_bits(value) >> k->place << k->place);
    if (!k->function_ulps || !isnormal(value) ||
        fabsf(value) < (k->accumulator == IN_F16 ? 0x1p-13f : 0x1p-125f))
        return value;
    // Moving away from zero could cross into a binade whose codes are twice as far apart.
    int exponent = ilogbf(value) - (k->accumulator == IN_F32 ? 23 : k->accumulator == IN_F16 ? 10 : 7);
    float moved = value + ldexpf((float)k->function_ulps, exponent);
    return KEEP(moved) == moved ? moved : value;
}

static const float KERNEL_LOG2_E = 1.44269504f;

static inline float exp_of_difference(const struct row_kernel *k, float x, float max) {
    float log2_e = KEEP(KERNEL_LOG2_E);
    if (k->way == SCALED_FIRST && fabsf(max) < 1e4f)
        return kernel_function(k, exp2((double)KEEP(KEEP(x * log2_e) - KEEP(max * log2_e))));
    return kernel_function(k, k->way == BY_EXP2 ? exp2((double)KEEP(KEEP(x - max) * log2_e))
                                                : exp((double)KEEP(x - max)));
}

// A sum is `value` alone. An online sum is scaled by exp(centre), and Welford's is of squares around it.
struct part {
    float value, centre, count;
};
typedef struct part part_joiner(const struct row_kernel *k, struct part a, struct part b);

static inline struct part join_sums(const struct row_kernel *k, struct part a, struct part b) {
    float sum = KEEP(a.value + b.value);
    return (struct part){k->fault == NARROWS_SUMS ? kept_in(k->format ? k->format : IN_F16, sum) : sum};
}

static inline struct part join_maxima(const struct row_kernel *k, struct part a, struct part b) {
    (void)k;
    return a.value > b.value || a.value != a.value ? a : b;
}

static inline struct part join_online(const struct row_kernel *k, struct part a, struct part b) {
    float max = fmaxf(a.centre, b.centre), shift = max == -INFINITY && k->fault != UNGUARDED_MASK ? 0 : max;
    a.value = KEEP(a.value * exp_of_difference(k, a.centre, shift));
    b.value = KEEP(b.value * exp_of_difference(k, b.centre, shift));
    return (struct part){join_sums(k, a, b).value, max};
}

static inline struct part join_logs(const struct row_kernel *k, struct part a, struct part b) {
    float max = join_maxima(k, a, b).value, min = fminf(a.value, b.value);
    if (!isfinite(max) || min == -INFINITY)
        return (struct part){max};
    return (struct part){KEEP(max + kernel_function(k, log1p((double)exp_of_difference(k, min, max))))};
}

static inline struct part join_welford(const struct row_kernel *k, struct part a, struct part b) {
    float count = a.count + b.count, step = KEEP(b.centre - a.centre), share = KEEP(b.count / count);
    float mean = k->way == BY_EXP2 ? KEEP(KEEP(KEEP(a.centre * a.count) + KEEP(b.centre * b.count)) / count)
                                   : KEEP(a.centre + KEEP(step * share));
    float between = b.count == 1 && k->way == ONLINE ? KEEP(step * KEEP(b.centre - mean))
                                                     : KEEP(KEEP(KEEP(step * step) * a.count) * share);
    return (struct part){join_sums(k, join_sums(k, a, b), (struct part){between}).value, mean, count};
}

static inline struct part fold(const struct row_kernel *k, part_joiner *join, const struct part *parts,
                               size_t n, enum kernel_order order) {
    struct part total = parts[order == BACKWARD ? n - 1 : 0];
    if (n > 1 && (order == PAIRWISE || order == LOPSIDED)) {
        size_t left = order == PAIRWISE ? n / 2 : 1 + n * 2654435761u % 251 * (n - 1) / 251;
        return join(k, fold(k, join, parts, left, order), fold(k, join, parts + left, n - left, order));
    }
    for (size_t start = 0; order == BLOCKED && start < n; start += 64) {
        struct part block = fold(k, join, parts + start, n - start < 64 ? n - start : 64, FORWARD);
        total = start ? join(k, total, block) : block;
    }
    for (size_t lane = 0; order == LANES && lane < 8 && lane < n; lane++) {
        struct part running = parts[lane];
        for (size_t i = lane + 8; i < n; i += 8)
            running = join(k, running, parts[i]);
        total = lane ? join(k, running, total) : running;
    }
    for (size_t i = 1; order <= BACKWARD && i < n; i++)
        total = join(k, total, parts[order == BACKWARD ? n - 1 - i : i]);
    return total;
}

// How many times the fault makes a reduction take element i of n.
static inline int times_taken(const struct row_kernel *k, size_t i, size_t n) {
    switch (k->fault) {
    case SKIPS_A_PLACE: return i != k->place;
    case DOUBLES_A_PLACE: return 1 + (i == k->place);
    case SKIPS_AT_A_LENGTH: return n != k->width || i != k->place;
    case DROPS_TAIL: return i < n - n % k->width;
    case DROPS_LONG_TAIL: return n <= k->place || i < n - n % k->width;
    case DROPS_A_LANE: return i % k->width != k->place;
    case STOPS_EARLY: return i < k->place;
    default: return 1;
    }
}

// `parts` has one past the end, which only a fault reads.
static inline struct part reduce(const struct row_kernel *k, part_joiner *join, struct part *parts, size_t n,
                                 struct part nothing) {
    size_t taken = 0;
    for (size_t i = 0; i < n + (k->fault == READS_PAST_THE_END && n % k->width); i++)
        if (times_taken(k, i, n))
            parts[taken++] = times_taken(k, i, n) > 1 ? join(k, parts[i], parts[i]) : parts[i];
    return taken ? fold(k, join, parts, taken, k->order) : nothing;
}

#define REDUCE(join, nothing, ...)                                                                           \
    __extension__({                                                                                          \
        for (size_t i = 0; i <= n; i++)                                                                      \
            parts[i] = (struct part){__VA_ARGS__};                                                           \
        reduce(k, join, parts, n, (struct part){nothing});                                                   \
    })

static inline void exponential_row(const struct row_kernel *k, const float *x, size_t n, struct part *parts,
                                   float *y) {
    float max = k->fault == MAXIMUM_FROM_ZERO || k->fault == NO_MAXIMUM ? 0 : -INFINITY;
    for (size_t i = 0; i < n && k->fault != NO_MAXIMUM; i++)
        max = k->fault == MAXIMUM_MISSES_A_PLACE && i == k->place ? max : fmaxf(max, x[i]);
    max = max == -INFINITY && k->op == LOGSUMEXP && k->fault != UNGUARDED_MASK ? 0 : max;
    float sum = k->way == ONLINE ? REDUCE(join_online, 0, x[i] != x[i] ? NAN : 1, x[i]).value
                                 : REDUCE(join_sums, 0, exp_of_difference(k, x[i], max)).value;
    sum = k->way == ONLINE && n == 1 && !isfinite(x[0]) ? exp_of_difference(k, x[0], max) : sum;
    float log_sum = kernel_function(k, log((double)sum)), whole = KEEP(max + log_sum), scale = KEEP(1 / sum);
    if (k->op == LOGSUMEXP)
        *y = k->way == BY_LOGSUMEXP ? REDUCE(join_logs, -INFINITY, x[i]).value : whole;
    for (size_t i = 0; i < n && k->op == LOG_SOFTMAX; i++)
        y[i] = KEEP(k->way == BY_LOGSUMEXP ? x[i] - whole : KEEP(x[i] - max) - log_sum);
    for (size_t i = 0; i < n && k->op == SOFTMAX; i++) {
        float term = exp_of_difference(k, x[i], k->way == BY_LOGSUMEXP ? whole : max);
        y[i] = k->way == BY_LOGSUMEXP
                   ? term
                   : KEEP((k->fault == NARROWS_STAGE ? kept_in(k->format, term) : term) * scale);
    }
}

// Each block of 64 adds the prefix before it to its own prefixes, which are taken in the kernel's order.
static inline void cumsum_row(const struct row_kernel *k, const float *x, size_t n, struct part *parts,
                              float *y) {
    size_t block = k->order == FORWARD ? 1 : k->order == BLOCKED ? 64 : 12;
    for (size_t i = 0; i < n; i++) {
        size_t start = i - i % block;
        parts[i].value = times_taken(k, i, n) ? x[i] * (float)times_taken(k, i, n) : 0;
        struct part own = fold(k, join_sums, parts + start, i - start + 1, k->order);
        y[i] = start ? join_sums(k, (struct part){y[start - 1]}, own).value : own.value;
    }
}

static inline float averaged(const struct row_kernel *k, float sum, size_t n) {
    size_t count = k->fault == PADDED_COUNT ? (n + k->width - 1) / k->width * k->width : n;
    return KEEP(k->order % 2 ? sum / KEEP((float)count) : sum * KEEP(1 / KEEP((float)count)));
}

// `centre` is the mean, and `value` the mean square around it.
static inline struct part moments_row(const struct row_kernel *k, const float *x, size_t n,
                                      struct part *parts) {
    size_t divisor = n - (k->fault == SAMPLE_VARIANCE);
    if ((k->way == ONLINE || k->way == BY_EXP2) && (k->op == VAR || k->op == LAYER_NORM)) {
        struct part total = REDUCE(join_welford, 0, x[i] - x[i], x[i], 1);
        return (struct part){averaged(k, total.value, divisor), total.centre};
    }
    float mean = k->op == RMS_NORM   ? 0
                 : k->way == BY_EXP2 ? REDUCE(join_sums, 0, averaged(k, x[i], n)).value
                                     : averaged(k, REDUCE(join_sums, 0, x[i]).value, n);
    float centre = k->fault == ONE_PASS ? 0 : mean;
    float square =
        k->op == MEAN
            ? 0
            : averaged(k, REDUCE(join_sums, 0, KEEP(KEEP(x[i] - centre) * KEEP(x[i] - centre))).value,
                       divisor);
    return (struct part){k->fault == ONE_PASS ? square - mean * mean : square, mean};
}

static inline float element_of(const struct row_kernel *k, const void *array, size_t i) {
    uint32_t code = k->format ? ((const uint16_t *)array)[i] : ((const uint32_t *)array)[i];
    return KEEP(kept_in(k->operands_via, k->format == IN_BF16 ? bf(code)
                                         : k->format          ? hf(code)
                                                              : from_bits(code)));
}

static inline void normalise(const struct row_kernel *k, struct part moments, const float *x,
                             const void *weight, const void *bias, size_t n, float eps, float *y) {
    eps = KEEP(k->fault == OWN_EPS ? 1e-5f : eps);
    float scale = k->fault == EPS_OUTSIDE ? 1 / (sqrtf(moments.value) + eps)
                                          : kernel_function(k, 1 / sqrt((double)KEEP(moments.value + eps)));
    for (size_t i = 0; i < n; i++) {
        float w = element_of(k, weight, k->fault == WRAPS_WEIGHTS ? i % k->width : i),
              b = bias ? element_of(k, bias, i) : 0;
        float normal = KEEP(KEEP(x[i] - moments.centre) * scale), slope = KEEP(scale * w);
        normal = k->fault == NARROWS_STAGE ? kept_in(k->format, normal) : normal;
        y[i] = KEEP(k->way == SCALED_FIRST ? KEEP(x[i] * slope) + KEEP(b - KEEP(moments.centre * slope))
                                           : KEEP(normal * w) + b);
    }
}

static inline size_t results_in_a_row(enum kernel_op op, size_t n) {
    return op == LOGSUMEXP || op == AMAX || op == MEAN || op == VAR ? 1 : n;
}

static inline void write_row(const struct row_kernel *k, const float *y, size_t count, size_t first,
                             void *out) {
    for (size_t i = 0; i < count - (k->fault == LEAVES_TAIL ? count % k->width : 0); i++) {
        uint32_t code = k->format == IN_BF16 ? (k->fault == CHOPS ? chop_bf(y[i]) : to_bf(y[i]))
                        : k->format          ? (k->fault == CHOPS ? chop_hf(y[i]) : to_hf(y[i]))
                                             : to_bits(y[i]);
        code +=
            k->fault == OFF_IN_A_COLUMN && i == k->place % count && isnormal(y[i]) ? (uint32_t)k->width : 0;
        if (k->format)
            ((uint16_t *)out)[first + i] = (uint16_t)code;
        else
            ((uint32_t *)out)[first + i] = code;
    }
}

static inline void run_row_kernel(const struct row_kernel *k, const void *rows, const void *weight,
                                  const void *bias, size_t m, size_t n, float eps, void *out) {
    float *x = (float *)calloc(2 * n + 1, sizeof *x), *y = x + n + 1;
    struct part *parts = (struct part *)calloc(n + 1, sizeof *parts);
    size_t count = results_in_a_row(k->op, n);
    for (size_t row = 0; row < m; row++) {
        for (size_t i = 0; i < n + (k->fault == READS_PAST_THE_END); i++)
            x[i] = element_of(k, rows, (k->fault == WRAPS_ROWS ? row % k->width : row) * n + i);
        if (k->op <= LOGSUMEXP)
            exponential_row(k, x, n, parts, y);
        else if (k->op == AMAX)
            *y = REDUCE(join_maxima, -INFINITY, k->fault == MAXIMUM_FROM_ZERO && x[i] < 0 ? 0 : x[i]).value;
        else if (k->op == CUMSUM)
            cumsum_row(k, x, n, parts, y);
        else if (k->op <= VAR)
            *y = k->op == MEAN ? moments_row(k, x, n, parts).centre : moments_row(k, x, n, parts).value;
        else
            normalise(k, moments_row(k, x, n, parts), x, weight, bias, n, eps, y);
        write_row(k, y, count, row * count, out);
    }
    if (k->fault == WRITES_PAST_THE_END && m * count % k->width)
        write_row(k, y, 1, m * count, out);
    free(parts);
    free(x);
}
