/* Array kernels as a CPU library writes them, for the cpu suite. Each is inlined with constant formats, and
   its inner loop is left for the compiler to vectorise. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL static inline __attribute__((always_inline))
enum { WAYS = 32 };

/* y is the counter times the key. */
#define EACH_DRAW for (uint64_t i = 0, y = offset * key; i < n; i++, y += key)
KERNEL uint32_t squares(uint64_t y, uint64_t key) {
    uint64_t z = y + key, x = y * y + y;
    x = x >> 32 | x << 32;
    x = x * x + z;
    x = x >> 32 | x << 32;
    x = x * x + y;
    x = x >> 32 | x << 32;
    return (uint32_t)((x * x + z) >> 32);
}

KERNEL float drawn(uint32_t word, float low, float high) {
    return __builtin_fmaf((float)(int32_t)word, (high - low) * 0x1p-32f, (low + high) / 2);
}

/* WAYS running sums of term(i), then a tree over them. Every addition goes through keep(). */
#define SUM(Sum, total, term, keep)                                                                          \
    Sum total[WAYS] = {0};                                                                                   \
    size_t whole = n - n % WAYS;                                                                             \
    for (size_t start = 0; start < whole; start += WAYS)                                                     \
        _Pragma("GCC unroll 1") for (size_t way = 0; way < WAYS; way++) {                                    \
            size_t i = start + way;                                                                          \
            (total)[way] = keep((total)[way] + (term));                                                      \
        }                                                                                                    \
    _Pragma("GCC unroll 1") for (size_t i = whole; i < n; i++)(total)[i - whole] =                           \
        keep((total)[i - whole] + (term));                                                                   \
    for (size_t half = WAYS / 2; half; half /= 2)                                                            \
        _Pragma("GCC unroll 1") for (size_t way = 0; way < half; way++)(total)[way] =                        \
            keep((total)[way] + (total)[way + half]);

/* Unsigned keys that order as the values do, with the zeros equal and NaN above everything. `infinity` is 0
   for integers, and `sign` is 0 for unsigned ones. */
struct order {
    unsigned bytes, parts;
    uint64_t sign, infinity;
};

#define ORDER_bf16                                                                                           \
    { 2, 1, 0x8000, 0x7f80 }
#define ORDER_f16                                                                                            \
    { 2, 1, 0x8000, 0x7c00 }
#define ORDER_f32                                                                                            \
    { 4, 1, 0x80000000, 0x7f800000 }
#define ORDER_f64                                                                                            \
    { 8, 1, 1ull << 63, 0x7ffull << 52 }
#define ORDER_c64                                                                                            \
    { 4, 2, 0x80000000, 0x7f800000 }
#define ORDER_c128                                                                                           \
    { 8, 2, 1ull << 63, 0x7ffull << 52 }
#define ORDER_i8                                                                                             \
    { 1, 1, 0x80, 0 }
#define ORDER_i16                                                                                            \
    { 2, 1, 0x8000, 0 }
#define ORDER_i32                                                                                            \
    { 4, 1, 0x80000000, 0 }
#define ORDER_i64                                                                                            \
    { 8, 1, 1ull << 63, 0 }
#define ORDER_u8                                                                                             \
    { 1, 1, 0, 0 }
#define ORDER_u16                                                                                            \
    { 2, 1, 0, 0 }
#define ORDER_u32                                                                                            \
    { 4, 1, 0, 0 }
#define ORDER_u64                                                                                            \
    { 8, 1, 0, 0 }

KERNEL uint64_t key_at(struct order o, const void *x, size_t i, int descending) {
    uint64_t bits = o.bytes == 1   ? ((const uint8_t *)x)[i]
                    : o.bytes == 2 ? ((const uint16_t *)x)[i]
                    : o.bytes == 4 ? ((const uint32_t *)x)[i]
                                   : ((const uint64_t *)x)[i];
    uint64_t size = bits & ~o.sign, ones = ~0ull >> (64 - 8 * o.bytes), negate = -(uint64_t)(bits != size);
    uint64_t key = !o.infinity         ? bits ^ o.sign
                   : size > o.infinity ? ones
                                       : o.sign + ((size ^ negate) - negate);
    return descending ? ones - key : key;
}

/* The index rides below the key, so one minimum finds both. For formats of up to 32 bits. */
KERNEL void first_of_rows(struct order o, const void *x, size_t m, size_t n, int32_t *indices,
                          int descending) {
    for (size_t row = 0; row < m; row++) {
        uint64_t best = ~0ull;
        for (size_t i = 0; i < n; i++) {
            uint64_t packed = key_at(o, x, row * n + i, descending) << 32 | i;
            best = packed < best ? packed : best;
        }
        indices[row] = (int32_t)(uint32_t)best;
    }
}

static inline void *allocated(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory)
        abort();
    return memory;
}

/* Least significant byte first, with half a key at a time above each index. */
__attribute__((noinline, unused)) static void radix_argsort(struct order o, const void *x, size_t n,
                                                            int32_t *indices, int descending) {
    uint64_t *memory = (uint64_t *)allocated(2 * n * sizeof *memory), *from = memory, *to = memory + n;
    for (size_t i = 0; i < n; i++)
        from[i] = i;
    for (unsigned part = o.parts; part--;)
        for (unsigned byte = 0; byte < o.bytes; byte++) {
            size_t next[256] = {0}, start = 0;
            for (size_t i = 0; i < n && byte % 4 == 0; i++)
                from[i] = key_at(o, x, (uint32_t)from[i] * o.parts + part, descending) >> 8 * byte << 32 |
                          (uint32_t)from[i];
            for (size_t i = 0; i < n; i++)
                next[from[i] >> (32 + byte % 4 * 8) & 255]++;
            for (size_t digit = 0; digit < 256; digit++) {
                start += next[digit];
                next[digit] = start - next[digit];
            }
            for (size_t i = 0; i < n; i++)
                to[next[from[i] >> (32 + byte % 4 * 8) & 255]++] = from[i];
            to = from;
            from = to == memory ? memory + n : memory;
        }
    for (size_t i = 0; i < n; i++)
        indices[i] = (int32_t)(uint32_t)from[i];
    free(memory);
}

KERNEL void gather(struct order o, const void *x, const int32_t *indices, size_t count, void *out) {
    size_t size = (size_t)o.bytes * o.parts;
    for (size_t i = 0; i < count; i++)
        memcpy((char *)out + i * size, (const char *)x + (size_t)indices[i] * size, size);
}

KERNEL void radix_sort(struct order o, const void *x, size_t n, void *out, int descending) {
    int32_t *indices = (int32_t *)allocated(n * sizeof *indices);
    radix_argsort(o, x, n, indices, descending);
    gather(o, x, indices, n, out);
    free(indices);
}

KERNEL int comes_after(struct order o, const void *x, size_t i, size_t j, int descending) {
    for (unsigned part = 0; part < o.parts; part++) {
        uint64_t p = key_at(o, x, i * o.parts + part, descending),
                 q = key_at(o, x, j * o.parts + part, descending);
        if (p != q)
            return p > q;
    }
    return i > j;
}

static inline void sift_down(struct order o, const void *x, int32_t *heap, size_t size, size_t at,
                             int descending) {
    int32_t moving = heap[at];
    for (size_t child; (child = 2 * at + 1) < size; at = child) {
        child +=
            child + 1 < size && comes_after(o, x, (size_t)heap[child + 1], (size_t)heap[child], descending);
        if (!comes_after(o, x, (size_t)heap[child], (size_t)moving, descending))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moving;
}

/* A heap of the best k so far, with the worst of them on top. */
__attribute__((noinline, unused)) static void heap_topk(struct order o, const void *x, size_t n, size_t k,
                                                        void *out, int32_t *heap, int descending) {
    for (size_t i = k; i--;) {
        heap[i] = (int32_t)i;
        sift_down(o, x, heap, k, i, descending);
    }
    for (size_t i = k; i < n; i++)
        if (comes_after(o, x, (size_t)heap[0], i, descending)) {
            heap[0] = (int32_t)i;
            sift_down(o, x, heap, k, 0, descending);
        }
    for (size_t size = k; --size;) {
        int32_t last = heap[0];
        heap[0] = heap[size];
        heap[size] = last;
        sift_down(o, x, heap, size, 0, descending);
    }
    gather(o, x, heap, k, out);
}
