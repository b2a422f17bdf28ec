/* matmul, attention and conv2d in plain C, with switches for the order of their sums and for one fault. Tests
   and benchmarks include it, and so do subjects. */
#pragma once
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum storage { IN_BF16, IN_F16, IN_F32, IN_TF32 };
enum sum_order { FORWARD, BACKWARD, PAIRWISE, BLOCKED, ONLINE };

/* `at` is a fault's width, place, length or format. */
enum matrix_fault {
    NO_FAULT,
    DROPS_TAIL,
    DROPS_TERM,
    DOUBLES_TERM,
    DROPS_AT_LENGTH,
    WRAPS_INDEX,
    NARROW_SUM,
    NARROW_PARTS,
    NARROW_OPERANDS,
    NARROW_PRODUCTS,
    FLUSHES_INPUTS,
    CHOPS_RESULT,
    SKIPS_LAST_COLUMNS,
    REPEATS_ROW,
    WRITES_PAST,
    /* matmul */
    SKIPS_ZEROS,
    READS_OLD,
    SCALES_OLD,
    DROPS_SCALE,
    SHARES_Y,
    /* attention */
    NO_MAXIMUM,
    STALE_MAXIMUM,
    NO_RESCALE,
    NARROW_WEIGHTS,
    NARROW_SCORES,
    SEES_NEXT,
    HIDES_DIAGONAL,
    SKIPS_DIAGONAL_TILE,
    WRONG_HEAD,
    UNMASKED_TAIL,
    LEADING_NAN,
    PADDED_TOTAL,
    ROUGH_EXP,
    /* conv2d */
    FLIPS,
    WRAPS_ROWS,
    CLAMPS_EDGE,
    NO_DILATION,
    SWAPS_STRIDES,
    FIRST_GROUP,
    GROUP_BIAS,
};

struct matrix_kernel {
    enum storage format;
    enum sum_order order;
    enum matrix_fault fault;
    size_t at;
};

static inline uint32_t bits_of_float(float x) {
    uint32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline float float_of_bits(uint32_t bits) {
    float x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* The last place of 0.5 is that of f16's subnormal numbers. */
static inline float kept_in(size_t format, float x) {
    uint32_t bits = bits_of_float(x), dropped = format == IN_BF16 ? 16 : 13;
    if (format == IN_F32 || isnan(x))
        return x;
    if (format == IN_F16 && (fabsf(x) < 0x1p-14f || fabsf(x) >= 65520))
        return copysignf(fabsf(x) < 1 ? fabsf(x) + 0.5f - 0.5f : INFINITY, x);
    return float_of_bits((bits + (1u << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped << dropped);
}

static inline float kept_if(const struct matrix_kernel *h, enum matrix_fault fault, float x) {
    return h->fault == fault ? kept_in(h->at, x) : x;
}

static inline float element_of(enum storage format, const void *array, size_t i) {
    if (format == IN_F32)
        return ((const float *)array)[i];
    uint32_t code = ((const uint16_t *)array)[i], size = (code & 0x7fff) << 13;
    if (format == IN_BF16)
        return float_of_bits(code << 16);
    return copysignf(size >> 23 == 31 ? float_of_bits(size | 0x7f800000) : float_of_bits(size) * 0x1p112f,
                     float_of_bits(code << 16));
}

/* The caller frees it. */
static inline float *operand_of(const struct matrix_kernel *h, const void *array, size_t count) {
    float *copy = (float *)calloc(count, sizeof *copy);
    for (size_t i = 0; i < count; i++) {
        float x = kept_if(h, NARROW_OPERANDS, element_of(h->format, array, i));
        copy[i] = h->fault == FLUSHES_INPUTS && fabsf(x) < 0x1p-14f ? 0 : x;
    }
    return copy;
}

static inline void put_result(const struct matrix_kernel *h, void *array, size_t i, float x) {
    uint32_t kept = h->fault != CHOPS_RESULT || isnan(x) ? ~0u : h->format == IN_BF16 ? ~0xffffu : ~0x1fffu;
    x = kept_in(h->format, float_of_bits(bits_of_float(x) & kept));
    uint32_t top = bits_of_float(x) >> 16,
             half = (top & 0x8000) | (bits_of_float(x * 0x1p-112f) >> 13 & 0x7fff);
    if (h->format == IN_F32)
        ((float *)array)[i] = x;
    else
        ((uint16_t *)array)[i] = (uint16_t)(isnan(x) ? 0x7fff : h->format == IN_BF16 ? top : half);
}

static inline void put_row(const struct matrix_kernel *h, void *array, size_t row, size_t rows,
                           const float *results, size_t count) {
    size_t written = h->fault == SKIPS_LAST_COLUMNS && count > h->at ? count / h->at * h->at : count;
    for (size_t i = 0; i < written; i++)
        put_result(h, array, row * count + i, results[i]);
    if (h->fault == WRITES_PAST && row + 1 == rows && count % h->at == h->at - 1)
        put_result(h, array, rows * count, 0);
}

static inline size_t row_read(const struct matrix_kernel *h, size_t row) {
    return row - (h->fault == REPEATS_ROW && row == h->at);
}

/* How many times a kernel counts term i of n. */
static inline float times_counted(const struct matrix_kernel *h, size_t i, size_t n) {
    switch (h->fault) {
    case DROPS_TAIL: return i < n / h->at * h->at;
    case DROPS_TERM: return i != h->at;
    case DOUBLES_TERM: return 1.0f + (float)(i == h->at);
    case DROPS_AT_LENGTH: return n != h->at || i + 1 < n;
    default: return 1;
    }
}

static inline size_t term_read(const struct matrix_kernel *h, size_t i) {
    return h->fault == WRAPS_INDEX ? i % h->at : i;
}

/* It may overwrite the terms. */
static inline float sum_in_order(const struct matrix_kernel *h, float *terms, size_t n) {
    float sum = 0;
    if (h->order == PAIRWISE) {
        for (size_t step = 1; step < n; step *= 2)
            for (size_t i = 0; i + step < n; i += 2 * step)
                terms[i] += terms[i + step];
        return n ? terms[0] : 0;
    }
    for (size_t start = 0, block = h->order == BLOCKED || h->fault == NARROW_PARTS ? 32 : n; start < n;
         start += block) {
        float part = 0;
        for (size_t i = start; i < start + block && i < n; i++)
            part = kept_if(h, NARROW_SUM, part + terms[h->order == BACKWARD ? n - 1 - i : i]);
        sum += n > block ? kept_if(h, NARROW_PARTS, part) : part;
    }
    return sum;
}

static inline float dot_in_order(const struct matrix_kernel *h, const float *x, const float *y, size_t y_step,
                                 size_t n, float *terms) {
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        float times = times_counted(h, i, n), factor = x[term_read(h, i)];
        if (times != 0 && !(h->fault == SKIPS_ZEROS && factor == 0))
            terms[count++] = times * kept_if(h, NARROW_PRODUCTS, factor * y[i * y_step]);
    }
    return sum_in_order(h, terms, count);
}

static inline void kernel_matmul(struct matrix_kernel kernel, const void *x, const void *y, size_t batch,
                                 size_t m, size_t n, size_t k, float scale, float beta, void *out) {
    const struct matrix_kernel *h = &kernel;
    float *a = operand_of(h, x, batch * m * k), *b = operand_of(h, y, batch * k * n);
    float *results = (float *)calloc(n + k, sizeof *results);
    for (size_t row = 0; row < batch * m; row++) {
        for (size_t j = 0; j < n; j++) {
            float sum = dot_in_order(h, a + row_read(h, row) * k,
                                     b + (h->fault == SHARES_Y ? 0 : row / m) * k * n + j, n, k, results + n);
            float old =
                beta != 0 || h->fault == READS_OLD ? beta * element_of(h->format, out, row * n + j) : 0;
            results[j] = h->fault == SCALES_OLD ? scale * (sum + old)
                                                : (h->fault == DROPS_SCALE ? 1 : scale) * sum + old;
        }
        put_row(h, out, row, batch * m, results, n);
    }
    free(a), free(b), free(results);
}

struct attention_call {
    const void *query, *key, *value;
    const uint8_t *mask; /* may be NULL */
    size_t batch, heads, kv_heads, m, n, k;
    float scale;
    int causal;
};

static inline int key_is_seen(const struct matrix_kernel *h, const struct attention_call *c, size_t row,
                              size_t j) {
    size_t i = row % c->m, end = i + 1 + (h->fault == SEES_NEXT) - (h->fault == HIDES_DIAGONAL);
    if (h->fault == SKIPS_DIAGONAL_TILE && i && i % h->at == 0)
        end = i;
    if (c->causal && j >= end)
        return 0;
    return !c->mask || c->mask[(row / c->m / c->heads * c->m + i) * c->n + j] ||
           (h->fault == UNMASKED_TAIL && j >= c->n / h->at * h->at);
}

static inline float weight_of(const struct matrix_kernel *h, float score, float max) {
    if (score == -INFINITY && !(h->fault == LEADING_NAN && max == -INFINITY))
        return 0;
    float weight = h->order == FORWARD ? expf(score - max) : exp2f((score - max) * 1.44269504f);
    return h->fault == ROUGH_EXP ? weight * (1 + sinf(score) / (float)h->at) : weight;
}

/* In blocks of keys, with a running maximum. */
static inline void attend_online(const struct matrix_kernel *h, const float *scores, const float *values,
                                 size_t n, size_t k, float *results) {
    float max = -INFINITY, total = 0;
    memset(results, 0, k * sizeof *results);
    for (size_t start = 0; start < n; start += 4) {
        float next = max;
        for (size_t j = start; j < start + 4 && j < n; j++)
            next = fmaxf(next, scores[j]);
        float shrink = weight_of(h, max, next);
        total *= shrink;
        for (size_t c = 0; c < k && !(h->fault == NO_RESCALE && start >= h->at); c++)
            results[c] *= shrink;
        for (size_t j = start; j < start + 4 && j < n; j++) {
            float weight = weight_of(h, scores[j], next);
            total += weight;
            for (size_t c = 0; c < k; c++)
                results[c] += weight * values[j * k + c];
        }
        max = next;
    }
    for (size_t c = 0; c < k; c++)
        results[c] /= total;
}

static inline void attend_in_passes(const struct matrix_kernel *h, float *scores, const float *values,
                                    size_t n, size_t k, float *terms, float *results) {
    float max = h->fault == NO_MAXIMUM ? 0 : -INFINITY;
    for (size_t j = 0;
         j < n && h->fault != NO_MAXIMUM && !(h->fault == STALE_MAXIMUM && j >= h->at && max > -INFINITY);
         j++)
        max = fmaxf(max, scores[j]);
    for (size_t j = 0; j < n; j++) {
        float weight = weight_of(h, scores[j], max);
        terms[j] = weight * times_counted(h, j, n);
        scores[j] = kept_if(h, NARROW_WEIGHTS, weight);
    }
    float total = sum_in_order(h, terms, n) + (h->fault == PADDED_TOTAL ? 1 / (float)h->at : 0);
    for (size_t c = 0; c < k; c++)
        results[c] = dot_in_order(h, scores, values + c, k, n, terms) / total;
}

static inline void kernel_attention(struct matrix_kernel kernel, struct attention_call c, void *out) {
    const struct matrix_kernel *h = &kernel, plain = {h->format, h->order};
    size_t rows = c.batch * c.heads * c.m, n = c.n, k = c.k;
    float *q = operand_of(h, c.query, rows * k), *keys = operand_of(h, c.key, c.batch * c.kv_heads * n * k);
    float *v = operand_of(h, c.value, c.batch * c.kv_heads * n * k),
          *scores = (float *)calloc(2 * n + 2 * k, sizeof *scores);
    float *terms = scores + n, *results = terms + n + k;
    for (size_t row = 0; row < rows; row++) {
        size_t head = row / c.m % c.heads,
               kv_head = h->fault == WRONG_HEAD ? head % c.kv_heads : head / (c.heads / c.kv_heads);
        size_t first = (row / c.m / c.heads * c.kv_heads + kv_head) * n * k;
        for (size_t j = 0; j < n; j++)
            scores[j] = key_is_seen(h, &c, row, j)
                            ? kept_if(h, NARROW_SCORES,
                                      c.scale * dot_in_order(&plain, q + row_read(h, row) * k,
                                                             keys + first + j * k, 1, k, terms))
                            : -INFINITY;
        if (h->order == ONLINE)
            attend_online(h, scores, v + first, n, k, results);
        else
            attend_in_passes(h, scores, v + first, n, k, terms, results);
        put_row(h, out, row, rows, results, k);
    }
    free(q), free(keys), free(v), free(scores);
}

struct conv_call {
    const void *x, *weight, *bias;
    size_t batch, channels, filters, groups;
    size_t in[2], kernel[2], stride[2], padding[2], dilation[2]; /* down, and then across */
};

static inline size_t conv_outputs(const struct conv_call *c, int axis) {
    return (c->in[axis] + 2 * c->padding[axis] - (c->kernel[axis] - 1) * c->dilation[axis] - 1) /
               c->stride[axis] +
           1;
}

static inline long conv_place(const struct matrix_kernel *h, const struct conv_call *c, int axis,
                              size_t output, size_t tap) {
    int faulty = h->at >> axis & 1;
    tap = h->fault == FLIPS && faulty ? c->kernel[axis] - 1 - tap : tap;
    long place = (long)(output * c->stride[axis ^ (h->fault == SWAPS_STRIDES)] +
                        tap * (h->fault == NO_DILATION && faulty ? 1 : c->dilation[axis])) -
                 (long)c->padding[axis];
    if (h->fault == CLAMPS_EDGE && faulty)
        return place < 0 ? 0 : place < (long)c->in[axis] ? place : (long)c->in[axis] - 1;
    return place;
}

static inline void gather_patch(const struct matrix_kernel *h, const struct conv_call *c, const float *image,
                                size_t pixel, float *patch) {
    size_t taps = c->kernel[0] * c->kernel[1], across = conv_outputs(c, 1), pixels = c->in[0] * c->in[1];
    for (size_t tap = 0; tap < taps; tap++) {
        long row = conv_place(h, c, 0, pixel / across, tap / c->kernel[1]),
             column = conv_place(h, c, 1, pixel % across, tap % c->kernel[1]);
        size_t place = (size_t)(row * (long)c->in[1] + column);
        int inside =
            (size_t)row < c->in[0] && (h->fault == WRAPS_ROWS ? place < pixels : (size_t)column < c->in[1]);
        for (size_t channel = 0; channel < c->channels / c->groups; channel++)
            patch[channel * taps + tap] = inside ? image[channel * pixels + place] : 0;
    }
}

static inline void kernel_conv2d(struct matrix_kernel kernel, struct conv_call c, void *out) {
    const struct matrix_kernel *h = &kernel;
    size_t each = c.channels / c.groups, length = each * c.kernel[0] * c.kernel[1],
           filters = c.filters / c.groups;
    size_t pixels = conv_outputs(&c, 0) * conv_outputs(&c, 1), size = each * c.in[0] * c.in[1];
    float *x = operand_of(h, c.x, c.batch * c.groups * size),
          *w = operand_of(h, c.weight, c.filters * length);
    float *patch = (float *)calloc(2 * length + filters * pixels, sizeof *patch),
          *results = patch + 2 * length;
    for (size_t image = 0; image < c.batch * c.groups; image++) {
        size_t group = image % c.groups;
        for (size_t pixel = 0; pixel < pixels; pixel++) {
            gather_patch(h, &c, x + (h->fault == FIRST_GROUP ? image - group : image) * size, pixel, patch);
            for (size_t f = 0; f < filters; f++)
                results[f * pixels + pixel] =
                    dot_in_order(h, w + row_read(h, group * filters + f) * length, patch, 1, length,
                                 patch + length) +
                    element_of(h->format, c.bias, h->fault == GROUP_BIAS ? f : group * filters + f);
        }
        for (size_t f = 0; f < filters; f++)
            put_row(h, out, image * filters + f, c.batch * c.filters, results + f * pixels, pixels);
    }
    free(x), free(w), free(patch);
}
