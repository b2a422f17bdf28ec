// Array kernels with one fault each, and right ones. None shares code with conform.
#pragma once
#include "subjects.h"

static inline uint32_t word_at(uint64_t counter, uint64_t key) {
    uint64_t y = counter * key, z = y + key, x = y;
    for (int round = 0; round < 3; round++) {
        x = x * x + (round == 1 ? z : y);
        x = x << 32 | x >> 32;
    }
    return (uint32_t)((x * x + z) >> 32);
}

static inline float draw_at(uint64_t counter, uint64_t key, float low, float high) {
    return fmaf((float)(int32_t)word_at(counter, key), (high - low) * 0x1p-32f, (low + high) / 2);
}

static inline float sum_bf(const uint16_t *x, size_t from, size_t to) {
    float total = 0;
    for (size_t i = from; i < to; i++)
        total += bf(x[i]);
    return total;
}

static inline uint32_t narrow_sum_bf(const uint16_t *x, size_t n) {
    uint32_t total = 0;
    for (size_t i = 0; i < n; i++)
        total = to_bf(bf(total) + bf(x[i]));
    return total;
}

// With NaN above everything.
static inline int less_hf(uint16_t a, uint16_t b) {
    return hf(a) < hf(b) || (hf(a) == hf(a) && hf(b) != hf(b));
}

static inline int greater_hf(uint16_t a, uint16_t b) {
    return less_hf(b, a);
}

static inline int not_greater_hf(uint16_t a, uint16_t b) {
    return !less_hf(b, a);
}

static inline int less_bits(uint16_t a, uint16_t b) {
    return a < b;
}

static inline int less_plain(uint16_t a, uint16_t b) {
    return hf(a) < hf(b);
}

static inline int32_t first_of(const uint16_t *x, size_t n, int (*before)(uint16_t, uint16_t)) {
    size_t best = 0;
    for (size_t i = 1; i < n; i++)
        best = before(x[i], x[best]) ? i : best;
    return (int32_t)best;
}

// Keeps the first k in order. `out` may be null.
static inline void insert_all(const uint16_t *x, size_t n, size_t k, uint16_t *out, int32_t *indices,
                              int (*before)(uint16_t, uint16_t)) {
    for (size_t i = 0; i < n; i++) {
        size_t place = i < k ? i : k;
        for (; place && before(x[i], x[indices[place - 1]]); place--)
            if (place < k)
                indices[place] = indices[place - 1];
        if (place < k)
            indices[place] = (int32_t)i;
    }
    for (size_t j = 0; out && j < k; j++)
        out[j] = x[indices[j]];
}
