#include "enumerators/block.h"

// A block never spans two values of the leading operands, so this is a broadcast and a count.
static void fill_all(struct domain d, uint64_t first, struct block *restrict block) {
    struct operands x = family_operands(d, FAMILY_ALL, first);
    if (d.operand.width == 32) {
        for (uint32_t i = 0; i < BLOCK; i++)
            block->a.u32[i] = (uint32_t)x.a + i;
        return;
    }
    uint16_t *last = d.arity == 1 ? block->a.u16 : block->b.u16, value = (uint16_t)first;
    if (d.arity == 2)
        for (int i = 0; i < BLOCK; i++)
            block->a.u16[i] = (uint16_t)x.a;
    for (int i = 0; i < BLOCK; i++)
        last[i] = value++;
}

PORTABLE void fill_narrow(struct domain d, enum family family, uint32_t arity, uint64_t first,
                          struct block *restrict block) {
    d.arity = arity;
    for (uint32_t i = 0; i < BLOCK; i++) {
        struct operands x = family_operands(d, family, first + i);
        block->a.u16[i] = (uint16_t)x.a;
        block->b.u16[i] = (uint16_t)x.b;
        block->c.u16[i] = (uint16_t)x.c;
    }
}

static void fill_any(struct domain d, enum family family, uint64_t first, struct block *restrict block) {
    if (d.arity > 1) {
        fill_narrow(d, family, d.arity, first, block);
        return;
    }
    for (uint32_t i = 0; i < BLOCK; i++)
        store_bits(&block->a, storage_bytes(d.operand), i, family_operands(d, family, first + i).a);
}

void BLOCK_FILL(const struct space *space, uint64_t start, struct block *block) {
    const struct segment *segment = space_segment(space, start);
    struct domain d = space->domain;
    uint64_t first = start - segment->start;
    // Naming the large families as constants lets the compiler vectorise each.
    switch (segment->family) {
    case FAMILY_ALL: fill_all(d, first, block); break;
    case FAMILY_SPECIAL_ROWS: fill_narrow(d, FAMILY_SPECIAL_ROWS, 2, first, block); break;
    case FAMILY_CLOSE_PAIRS: fill_narrow(d, FAMILY_CLOSE_PAIRS, 2, first, block); break;
    case FAMILY_HALF_ULP: fill_narrow(d, FAMILY_HALF_ULP, 3, first, block); break;
    case FAMILY_PRODUCT_TIES: fill_narrow(d, FAMILY_PRODUCT_TIES, 3, first, block); break;
    case FAMILY_CANCELLATION: fill_narrow(d, FAMILY_CANCELLATION, 3, first, block); break;
    default: fill_any(d, segment->family, first, block);
    }
}
