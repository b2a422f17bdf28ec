/* Loops around Arm's vector instructions, for the cpu suite. */
#ifdef __aarch64__
#include <arm_fp16.h>
#include <arm_neon.h>
#include <sys/auxv.h>

/* Bits of FPCR. */
enum { MODE_rn = 0, MODE_ru = 1 << 22, MODE_rd = 2 << 22, MODE_rz = 3 << 22, MODE_EBF = 1 << 13 };

/* Loads and stores do not move past these, so neither does the arithmetic between a load and a store. */
static inline void set_fpcr(uint64_t fpcr) {
    __asm__ volatile("msr fpcr, %0" : : "r"(fpcr) : "memory");
}
static inline uint64_t enter_mode(uint64_t mode) {
    uint64_t before;
    __asm__ volatile("mrs %0, fpcr" : "=r"(before));
    if (mode)
        set_fpcr(before | mode);
    return before;
}
#define IN_MODE(mode, ...)                                                                                   \
    uint64_t fpcr = enter_mode(mode);                                                                        \
    __VA_ARGS__;                                                                                             \
    if (mode)                                                                                                \
    set_fpcr(fpcr)

/* No macro tells of this feature, and qemu 10 leaves it out of AT_HWCAP2. Linux lets a program read the
 * register. */
static inline int has_ebf16(void) {
    uint64_t features = 0;
    if (getauxval(AT_HWCAP) & HWCAP_CPUID)
        __asm__ volatile("mrs %0, ID_AA64ISAR1_EL1" : "=r"(features));
    return (features >> 44 & 15) >= 2; /* its field BF16 */
}

/* The constant size lets a whole vector be one load or store. */
static inline void copy_lanes(void *to, const void *from, size_t bytes, size_t whole) {
    if (bytes >= whole)
        memcpy(to, from, whole);
    else
        memcpy(to, from, bytes);
}

/* In the expression, LOAD gives the next vector of an array. */
#define LOAD(Vector, array)                                                                                  \
    ({                                                                                                       \
        Vector loaded;                                                                                       \
        memset(&loaded, 0, sizeof loaded);                                                                   \
        copy_lanes(&loaded, (array) + i, (n - i) * sizeof *(array), sizeof loaded);                          \
        loaded;                                                                                              \
    })
#define HALVES(array) LOAD(float16x8_t, array)
#define EACH_VECTOR(mode, expression)                                                                        \
    IN_MODE(                                                                                                 \
        mode, for (size_t i = 0; i < n;) {                                                                   \
            __typeof__(expression) result = expression;                                                      \
            copy_lanes(out + i, &result, (n - i) * sizeof *out, sizeof result);                              \
            i += sizeof result / sizeof *out;                                                                \
        })

#ifdef __ARM_FEATURE_BF16_VECTOR_ARITHMETIC
static inline bfloat16x8_t narrow_both_halves(float32x4x2_t x) {
    return vcvtq_high_bf16_f32(vcvtq_low_bf16_f32(x.val[0]), x.val[1]);
}

/* The next `width` elements of a row, as one part of a vector. The other parts are NaN, which must not leak.
 */
static inline bfloat16x8_t part_of_row(const uint16_t *row, size_t left, size_t part, size_t width) {
    uint16_t lanes[8];
    for (size_t i = 0; i < 8; i++)
        lanes[i] = i / width != part ? 0x7fc0 : i % width < left ? row[i % width] : 0;
    return vreinterpretq_bf16_u16(vld1q_u16(lanes));
}

static inline float32x4_t step_vbfdotq_f32(float32x4_t sums, const uint16_t *x, const uint16_t *y,
                                           size_t left, size_t lane) {
    return vbfdotq_f32(sums, part_of_row(x, left, lane, 2), part_of_row(y, left, lane, 2));
}

/* The lanes are a 2 by 2 matrix, in row order. */
static inline float32x4_t step_vbfmmlaq_f32(float32x4_t sums, const uint16_t *x, const uint16_t *y,
                                            size_t left, size_t lane) {
    return vbfmmlaq_f32(sums, part_of_row(x, left, lane / 2, 4), part_of_row(y, left, lane % 2, 4));
}

/* Each row is a chain of instructions in one lane, and the rows and their lengths take the lanes in turn. */
#define EACH_ROW(mode, rows, step, width)                                                                    \
    IN_MODE(                                                                                                 \
        mode, for (size_t row = 0; row < (rows); row++) {                                                    \
            size_t lane = (row + n) % 4;                                                                     \
            float32x4_t sums = vdupq_n_f32(NAN);                                                             \
            sums[lane] = out[row];                                                                           \
            for (size_t i = 0; i < n; i += (width))                                                          \
                sums = step(sums, x + row * n + i, y + row * n + i, n - i, lane);                            \
            out[row] = sums[lane];                                                                           \
        })
#endif
#endif
