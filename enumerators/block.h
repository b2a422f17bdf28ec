// A run of consecutive inputs and their results, sized to stay in a CPU's first-level cache.
#pragma once
#include "enumerators/space.h"

enum { BLOCK = CODE_RUN };

union lanes {
    _Alignas(64) uint16_t u16[BLOCK];
    uint32_t u32[BLOCK];
    uint64_t u64[BLOCK];
};

// Each operand is in its own storage width.
struct block {
    union lanes a, b, c, result;
};

// One build of block.c for each instruction set.
typedef void block_fill_function(const struct space *space, uint64_t start, struct block *block);
block_fill_function block_fill_plain, block_fill_avx2, block_fill_avx512;

static inline struct operands space_block_operands(const struct space *space, const struct block *block,
                                                   int i) {
    const struct domain *d = &space->domain;
    return operands_of(load_bits(&block->a, storage_bytes(d->operands[0]), (uint64_t)i),
                       d->arity > 1 ? load_bits(&block->b, storage_bytes(d->operands[1]), (uint64_t)i) : 0,
                       d->arity > 2 ? load_bits(&block->c, storage_bytes(d->operands[2]), (uint64_t)i) : 0);
}

// The same for one operand, or for several of 16 bits.
static inline struct operands block_operands(const struct block *block, uint32_t arity, struct encoding e,
                                             int i) {
    return operands_of(load_bits(&block->a, storage_bytes(e), (uint64_t)i), arity > 1 ? block->b.u16[i] : 0,
                       arity > 2 ? block->c.u16[i] : 0);
}
