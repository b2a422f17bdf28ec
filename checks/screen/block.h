// The screens for a CPU, a block at a time. block.c is built once for each instruction set.
#pragma once
#include "checks/screen/error_map.h"
#include "checks/screen/fill.h"
#include "enumerators/block.h"

struct block_verdicts {
    _Alignas(64) uint16_t verdict[BLOCK];
    // Meaningless where the verdict is exact, or if worst_key is 0. It may be 0 within the worst so far.
    uint32_t error_key[BLOCK];
    uint16_t error_size[BLOCK]; // meaningless where the verdict is exact
    uint32_t worst_key;         // no key is larger; it may be 0 if no error exceeds the worst so far
    uint16_t present;           // every bit that any verdict has
    uint16_t exact, counts[BIN_COUNT];
};

// Gives a counted block's unclamped answers, or declines.
typedef bool block_counted_function(const struct rules *rules, const struct block *block,
                                    uint16_t *restrict want);
block_counted_function block_counted_plain, block_counted_avx2, block_counted_avx512;

// Gives a counted block's verdicts but for their counts, or declines.
typedef bool classify_near_function(const struct rules *rules, const struct block *block, double worst_so_far,
                                    struct block_verdicts *restrict verdicts);
classify_near_function classify_near_plain, classify_near_avx2, classify_near_avx512;

struct block_screens {
    block_counted_function *answer_counted;
    void (*flush_operands)(const struct rules *rules, struct block *block);
    // In a counted block the last operand counts up from a multiple of its length, and the others stay.
    bool (*all_exact)(const struct rules *rules, const struct block *block, bool counted);
    void (*classify)(const struct rules *rules, const struct block *block, bool counted, double worst_so_far,
                     struct block_verdicts *verdicts);
    uint32_t (*count_matches)(const struct rules *fault_model, const struct block *block);
    void (*fill_answers)(const struct fill_rule *rule, uint64_t counter, union lanes *want);
    bool (*fill_reaches)(struct encoding e, const union lanes *want, int64_t steps);
    const struct array_loops *arrays; // checks/screen/array_block.h
    const struct quantize_loops *quantize;
};

extern const struct block_screens block_screens_plain, block_screens_avx2, block_screens_avx512;

struct mapped_block {
    const struct rules *rules;
    const struct block *block;
    const struct block_verdicts *verdicts; // none is unsettled
    uint64_t start;
    bool counted; // the last operand counts up through the block
    bool detailed;
};

typedef void block_error_map_function(const struct mapped_block *block, struct error_map *error_map);
block_error_map_function block_error_map_plain, block_error_map_avx2, block_error_map_avx512;
