#include "enumerators/sample.h"

static uint64_t word(uint64_t seed, uint64_t i) {
    return (uint64_t)seeded_word(seed, 2 * i) << 32 | seeded_word(seed, 2 * i + 1);
}

// Random bits that end in a run, as a tie or its neighbour does. Half have an exponent at an end of the
// range, or that of 1.
static uint64_t edge_code(struct encoding e, uint64_t bits, uint64_t choices) {
    uint32_t fraction = e.kind == KIND_FLOAT ? e.fraction_bits : e.width - 1;
    uint64_t run = (UINT64_C(1) << (choices & 1 ? fraction : (choices >> 8) % (fraction + 1))) - 1;
    const uint64_t endings[] = {0, run & 1, run - run / 2, run};
    uint64_t code = (bits & all_bits(e) & ~run) | endings[choices >> 1 & 3];
    if (e.kind != KIND_FLOAT || choices & 8)
        return code;
    uint64_t field = ((UINT64_C(1) << exponent_bits(e)) - 1) << fraction;
    const uint64_t exponents[] = {0, one_code(e), field - min_normal_code(e), field};
    return (code & ~field) | exponents[choices >> 4 & 3];
}

uint64_t sample_size(const struct space *space, uint64_t wanted) {
    struct domain d = space->domain;
    return space->count <= wanted
               ? space->count
               : wanted + (d.arity == 2 && d.operand.width == 16 ? 1 << 2 * SPECIAL_BITS : 0);
}

uint64_t sample_index(const struct space *space, uint64_t wanted, uint64_t k) {
    struct domain d = space->domain;
    // A prime permutes any smaller count.
    if (space->count <= wanted)
        return k * UINT64_C(2654435761) % space->count;
    // A space of pairs that is not exhaustive starts with the special ones.
    if (k >= wanted) {
        struct operands x = specials(d, k - wanted);
        return space_is_exhaustive(space) ? x.a << d.operand.width | x.b : k - wanted;
    }
    const struct segment *segment = &space->segments[k % (uint64_t)space->segment_count];
    if (!space_is_exhaustive(space) || k % 4 == 0)
        return segment->start +
               word(d.seed, 8 * k) % (segment->count < space->count ? segment->count : space->count);
    uint64_t index = 0;
    for (uint64_t i = 0; i < d.arity; i++)
        index = index << d.operand.width |
                edge_code(d.operand, word(d.seed, 8 * k + 2 * i), word(d.seed, 8 * k + 2 * i + 1));
    return index >> d.operand.padding;
}
