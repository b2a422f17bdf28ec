#include "enumerators/sample.h"
#include "enumerators/draws.h"

static uint64_t word(uint64_t seed, uint64_t i) {
    return (uint64_t)seeded_word(seed, 2 * i) << 32 | seeded_word(seed, 2 * i + 1);
}

static bool indexes_by_code(const struct space *space) {
    return space->segments[0].kind == INPUTS_ALL && !space->domain.packed;
}

uint64_t sample_size(const struct space *space, uint64_t wanted) {
    struct domain d = space->domain;
    bool has_special_pairs = d.arity == 2 && d.operand.width == 16 &&
                             space->segments[0].kind != INPUTS_WITHIN && !space->words.repeat_bits;
    return space->count <= wanted ? space->count : wanted + (has_special_pairs ? 1 << 2 * SPECIAL_BITS : 0);
}

uint64_t sample_index(const struct space *space, uint64_t wanted, uint64_t k) {
    struct domain d = space->domain;
    // A prime permutes any smaller count.
    if (space->count <= wanted)
        return k * UINT64_C(2654435761) % space->count;
    // A space of pairs that is not exhaustive starts with the special ones.
    if (k >= wanted) {
        struct operands x = specials(d, k - wanted);
        return indexes_by_code(space) ? x.a << d.operand.width | x.b : k - wanted;
    }
    const struct segment *segment = &space->segments[k % (uint64_t)space->segment_count];
    if (!indexes_by_code(space) || k % 4 == 0)
        return segment->start +
               word(d.seed, 8 * k) % (segment->count < space->count ? segment->count : space->count);
    uint64_t index = 0;
    for (uint64_t i = 0; i < d.arity; i++)
        index = index << d.operand.width |
                edge_code(d.operand, word(d.seed, 8 * k + 2 * i), word(d.seed, 8 * k + 2 * i + 1));
    return index >> d.operand.padding;
}
