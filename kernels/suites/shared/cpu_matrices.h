/* Matrix kernels for the cpu suite. They work on binary32 copies of their operands, with inner loops that the
   compiler can vectorise. */
#include <math.h>
#include <stdlib.h>

#define WIDENED(copy, array, count, widen)                                                                   \
    float *copy = (float *)malloc((count) * sizeof(float));                                                  \
    for (size_t i = 0; i < (count); i++)                                                                     \
        (copy)[i] = widen((array)[i]);

#define NARROW_EACH(results, count, narrow)                                                                  \
    for (size_t i = 0; i < (count); i++)                                                                     \
        out[i] = narrow((results)[i]);

static inline void add_multiple(float *__restrict sums, float factor, const float *__restrict terms,
                                size_t step, size_t count) {
    for (size_t i = 0; i < count; i++)
        sums[i] += factor * terms[i * step];
}

/* The caller frees the results of each of these. */
static inline float *multiplied(const float *x, const float *y, size_t m, size_t n, size_t k) {
    float *sums = (float *)calloc(m * n, sizeof *sums);
    for (size_t i = 0; i < m; i++)
        for (size_t l = 0; l < k; l++)
            add_multiple(sums + i * n, x[i * k + l], y + l * n, 1, n);
    return sums;
}

/* An online softmax over the first `seen` keys. */
static inline void attend(const float *query, const float *key, const float *value, size_t seen, size_t k,
                          float scale, float *sums) {
    float max = -INFINITY, total = 0;
    for (size_t j = 0; j < seen; j++) {
        float score = 0;
        for (size_t l = 0; l < k; l++)
            score += query[l] * key[j * k + l];
        score *= scale;
        if (score > max) {
            float shrink = expf(max - score);
            for (size_t l = 0; l < k; l++)
                sums[l] *= shrink;
            total *= shrink;
            max = score;
        }
        float weight = expf(score - max);
        total += weight;
        add_multiple(sums, weight, value + j * k, 1, k);
    }
    for (size_t l = 0; l < k; l++)
        sums[l] /= total;
}

/* `heads` counts those of the whole batch, and `group` of them share their keys. */
static inline float *attended_causally(const float *query, const float *key, const float *value, size_t heads,
                                       size_t group, size_t m, size_t n, size_t k, float scale) {
    float *sums = (float *)calloc(heads * m * k, sizeof *sums);
    for (size_t row = 0; row < heads * m; row++) {
        size_t first = row / m / group * n * k;
        attend(query + row * k, key + first, value + first, row % m < n ? row % m + 1 : n, k, scale,
               sums + row * k);
    }
    return sums;
}

struct axis {
    size_t in, out, kernel, stride, padding, dilation;
};

/* Adds one channel's share. Each tap meets only the outputs for which it lies inside the image. */
static inline void correlate(const float *image, const float *taps, struct axis down, struct axis across,
                             float *sums) {
    for (size_t s = 0; s < across.kernel; s++) {
        size_t reach = s * across.dilation, first = 0, end = across.out;
        while (first < end && first * across.stride + reach < across.padding)
            first++;
        while (first < end && (end - 1) * across.stride + reach >= across.padding + across.in)
            end--;
        for (size_t r = 0; r < down.kernel && first < end; r++)
            for (size_t i = 0; i < down.out; i++) {
                size_t row = i * down.stride + r * down.dilation - down.padding;
                if (row < down.in)
                    add_multiple(sums + i * across.out + first, taps[r * across.kernel + s],
                                 image + (row * across.in + first * across.stride + reach - across.padding),
                                 across.stride, end - first);
            }
    }
}

static inline float *convolved(const float *x, const float *weight, const float *bias, size_t batch,
                               size_t channels, size_t filters, size_t groups, struct axis down,
                               struct axis across) {
    size_t pixels = down.out * across.out, each = channels / groups;
    float *sums = (float *)malloc(batch * filters * pixels * sizeof *sums);
    for (size_t plane = 0; plane < batch * filters; plane++) {
        size_t filter = plane % filters, first = plane / (filters / groups) * each;
        for (size_t i = 0; i < pixels; i++)
            sums[plane * pixels + i] = bias[filter];
        for (size_t c = 0; c < each; c++)
            correlate(x + (first + c) * down.in * across.in,
                      weight + (filter * each + c) * down.kernel * across.kernel, down, across,
                      sums + plane * pixels);
    }
    return sums;
}
