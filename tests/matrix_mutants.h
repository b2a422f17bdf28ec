/* Numbered mutants of the kernels in matrix_kernels.h, and one way to call them all. */
#pragma once
#include "matrix_kernels.h"

enum matrix_setup { MATMUL, CAUSAL, MASKED, CONV2D, SETUPS };

static const char *const setup_ops[SETUPS] = {"matmul", "attention", "attention", "conv2d"};
static const char *const setup_terms[SETUPS] = {"batched; beta", "causal; grouped", "mask boolean; scales",
                                                "bias"};

struct matrix_mutant {
    enum matrix_setup setup;
    struct matrix_kernel kernel;
};

enum { ANY = 7, BF16 = 1 << IN_BF16, F16 = 1 << IN_F16, F32 = 1 << IN_F32, POWERS = 1 };

/* Each row gives `count` mutants, whose `at` is drawn from `least` to `most`, or is a power of two between
 * them. */
static const struct mutant_row {
    enum matrix_setup setup;
    enum matrix_fault fault;
    unsigned count, formats, least, most, powers;
} mutant_rows[] = {
    {MATMUL, DROPS_TAIL, 7, ANY, 2, 128, POWERS},
    {MATMUL, DROPS_TERM, 12, ANY, 0, 1000},
    {MATMUL, DOUBLES_TERM, 12, ANY, 0, 1000},
    {MATMUL, DROPS_AT_LENGTH, 16, ANY, 1, 272},
    {MATMUL, WRAPS_INDEX, 4, ANY, 256, 65536, POWERS},
    {MATMUL, NARROW_SUM, 3, ANY, IN_BF16, IN_BF16},
    {MATMUL, NARROW_SUM, 3, ANY, IN_F16, IN_F16},
    {MATMUL, NARROW_SUM, 3, ANY, IN_TF32, IN_TF32},
    {MATMUL, NARROW_PARTS, 3, ANY, IN_BF16, IN_BF16},
    {MATMUL, NARROW_PARTS, 3, ANY, IN_F16, IN_F16},
    {MATMUL, NARROW_OPERANDS, 2, F16 | F32, IN_BF16, IN_BF16},
    {MATMUL, NARROW_OPERANDS, 2, BF16 | F32, IN_F16, IN_F16},
    {MATMUL, NARROW_OPERANDS, 1, F32, IN_TF32, IN_TF32},
    {MATMUL, NARROW_PRODUCTS, 3, ANY, IN_BF16, IN_BF16},
    {MATMUL, NARROW_PRODUCTS, 3, ANY, IN_F16, IN_F16},
    {MATMUL, FLUSHES_INPUTS, 1, F16},
    {MATMUL, CHOPS_RESULT, 3, ANY},
    {MATMUL, SKIPS_LAST_COLUMNS, 6, ANY, 4, 256, POWERS},
    {MATMUL, REPEATS_ROW, 8, ANY, 1, 4096},
    {MATMUL, WRITES_PAST, 4, ANY, 2, 64, POWERS},
    {MATMUL, SKIPS_ZEROS, 3, ANY},
    {MATMUL, READS_OLD, 3, ANY},
    {MATMUL, SCALES_OLD, 3, ANY},
    {MATMUL, DROPS_SCALE, 3, ANY},
    {MATMUL, SHARES_Y, 3, ANY},

    {CAUSAL, SEES_NEXT, 3, ANY},
    {CAUSAL, HIDES_DIAGONAL, 3, ANY},
    {CAUSAL, SKIPS_DIAGONAL_TILE, 6, ANY, 8, 256, POWERS},
    {CAUSAL, WRONG_HEAD, 3, ANY},
    {CAUSAL, NO_MAXIMUM, 3, ANY},
    {CAUSAL, STALE_MAXIMUM, 6, ANY, 4, 128, POWERS},
    {CAUSAL, NO_RESCALE, 6, ANY, 4, 128, POWERS},
    {CAUSAL, DROPS_TERM, 8, ANY, 0, 250},
    {CAUSAL, DOUBLES_TERM, 8, ANY, 0, 66},
    {CAUSAL, NARROW_WEIGHTS, 3, ANY, IN_BF16, IN_BF16},
    {CAUSAL, NARROW_WEIGHTS, 3, ANY, IN_F16, IN_F16},
    {CAUSAL, NARROW_SCORES, 3, ANY, IN_BF16, IN_BF16},
    {CAUSAL, NARROW_SCORES, 3, ANY, IN_F16, IN_F16},
    {CAUSAL, NARROW_OPERANDS, 1, F32, IN_TF32, IN_TF32},
    {CAUSAL, REPEATS_ROW, 4, ANY, 1, 256},
    {MASKED, DROPS_TAIL, 6, ANY, 2, 64, POWERS},
    {MASKED, DROPS_AT_LENGTH, 8, ANY, 2, 72},
    {MASKED, DOUBLES_TERM, 4, ANY, 64, 500},
    {MASKED, UNMASKED_TAIL, 5, ANY, 4, 64, POWERS},
    {MASKED, LEADING_NAN, 3, ANY},
    {MASKED, PADDED_TOTAL, 6, ANY, 256, 8192, POWERS},
    {MASKED, ROUGH_EXP, 6, ANY, 256, 8192, POWERS},
    {MASKED, NARROW_SUM, 3, ANY, IN_BF16, IN_BF16},
    {MASKED, NARROW_SUM, 3, ANY, IN_F16, IN_F16},
    {MASKED, CHOPS_RESULT, 3, ANY},
    {MASKED, WRITES_PAST, 2, ANY, 2, 16, POWERS},

    {CONV2D, FLIPS, 3, ANY, 1, 3},
    {CONV2D, WRAPS_ROWS, 3, ANY},
    {CONV2D, CLAMPS_EDGE, 3, ANY, 1, 3},
    {CONV2D, NO_DILATION, 3, ANY, 1, 3},
    {CONV2D, SWAPS_STRIDES, 3, ANY},
    {CONV2D, FIRST_GROUP, 3, ANY},
    {CONV2D, GROUP_BIAS, 3, ANY},
    {CONV2D, DROPS_TAIL, 6, ANY, 2, 64, POWERS},
    {CONV2D, DROPS_TERM, 8, ANY, 0, 300},
    {CONV2D, DOUBLES_TERM, 8, ANY, 0, 300},
    {CONV2D, NARROW_SUM, 3, ANY, IN_BF16, IN_BF16},
    {CONV2D, NARROW_SUM, 3, ANY, IN_F16, IN_F16},
    {CONV2D, NARROW_PARTS, 3, ANY, IN_F16, IN_F16},
    {CONV2D, NARROW_OPERANDS, 1, F32, IN_TF32, IN_TF32},
    {CONV2D, NARROW_OPERANDS, 2, BF16 | F32, IN_F16, IN_F16},
    {CONV2D, NARROW_PRODUCTS, 3, ANY, IN_F16, IN_F16},
    {CONV2D, FLUSHES_INPUTS, 1, F16},
    {CONV2D, CHOPS_RESULT, 3, ANY},
    {CONV2D, SKIPS_LAST_COLUMNS, 4, ANY, 4, 64, POWERS},
    {CONV2D, REPEATS_ROW, 4, ANY, 1, 62},
    {CONV2D, SKIPS_ZEROS, 3, ANY},
};

/* The formats of a row take turns, from the one that `turn` chooses. */
static inline struct matrix_mutant mutant_of_row(const struct mutant_row *row, unsigned number, unsigned turn,
                                                 uint64_t random) {
    unsigned left = row->formats, span = row->most - row->least + 1;
    for (unsigned skipped = (number + turn) % (unsigned)__builtin_popcount(left); skipped; skipped--)
        left &= left - 1;
    size_t at = row->least + (span == row->count ? number : random % span);
    if (row->powers)
        at =
            (size_t)row->least << (row->count > 1 ? number * (unsigned)__builtin_ctz(row->most / row->least) /
                                                        (row->count - 1)
                                                  : 0);
    int online = row->fault == NO_RESCALE || row->fault == LEADING_NAN;
    return (struct matrix_mutant){
        row->setup, {(enum storage)__builtin_ctz(left), online ? ONLINE : FORWARD, row->fault, at}};
}

/* Returns 0 past the last. */
static inline int matrix_mutant_numbered(unsigned number, struct matrix_mutant *mutant) {
    const struct mutant_row *row = mutant_rows, *end = row + sizeof mutant_rows / sizeof *row;
    uint64_t random = (number + 1) * UINT64_C(0x9e3779b97f4a7c15) >> 33;
    for (; row < end && number >= row->count; row++)
        number -= row->count;
    if (row < end)
        *mutant = mutant_of_row(row, number, 0, random);
    return row < end;
}

/* The operands, sizes and scalars are in the order in which conform gives them. */
static inline void call_matrix_kernel(struct matrix_mutant mutant, const void *const *operands, size_t m,
                                      size_t n, size_t k, const double *scalars, void *out) {
    size_t s[11];
    for (size_t i = 0; i < (mutant.setup == CONV2D ? 11 : mutant.setup == MATMUL ? 1 : 3); i++)
        s[i] = (size_t)scalars[i];
    if (mutant.setup == MATMUL)
        kernel_matmul(mutant.kernel, operands[0], operands[1], s[0], m, n, k, (float)scalars[1],
                      (float)scalars[2], out);
    else if (mutant.setup == CONV2D)
        kernel_conv2d(mutant.kernel,
                      (struct conv_call){operands[0],
                                         operands[1],
                                         operands[2],
                                         s[0],
                                         k,
                                         s[1],
                                         s[10],
                                         {m, n},
                                         {s[2], s[3]},
                                         {s[4], s[5]},
                                         {s[6], s[7]},
                                         {s[8], s[9]}},
                      out);
    else
        kernel_attention(mutant.kernel,
                         (struct attention_call){operands[0], operands[1], operands[2],
                                                 mutant.setup == MASKED ? (const uint8_t *)operands[3] : NULL,
                                                 s[0], s[1], s[2], m, n, k, (float)scalars[4],
                                                 mutant.setup == CAUSAL},
                         out);
}
