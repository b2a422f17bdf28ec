// A screened block's part of the error map. Built once for each instruction set, as block.c is.
#include "checks/error_map.h"
#include "checks/screen/isa_names.h"

// In a walk of every input, so many in a row lie in one cell, except among the smallest integers.
enum { SPAN = 512 };
_Static_assert((int)BLOCK == (int)DIGEST_RUN, "a block has one weight");

static struct operands operands_in(const struct mapped_block *s, int i) {
    return block_operands(s->block, screen_arity(*s->rules), s->rules->operand, i);
}

static void add_each(const struct mapped_block *s, int from, int to, struct error_map *error_map) {
    for (int i = from; i < to; i++)
        if (s->verdicts->verdict[i])
            error_map_add(error_map, s->rules->operand, screen_arity(*s->rules),
                          (struct inexact){s->start + (uint64_t)i, s->block->result.u16[i], operands_in(s, i),
                                           s->verdicts->verdict[i], s->verdicts->error_size[i]});
}

static bool is_reached(const struct mapped_block *s, const struct reach *reaches, int i) {
    uint32_t arity = screen_arity(*s->rules);
    for (int which = 0; which < (arity == 1 ? 1 : REACHES); which++) {
        uint32_t binade = reach_binade(s->rules->operand, arity, operands_in(s, i), which);
        if (reaches[which].below < BINADES - binade || reaches[which].above <= binade)
            return false;
    }
    return true;
}

// Sizes only rise, or only fall, along the block, so a cause's first and last results bound the rest.
static void add_reaches(const struct mapped_block *s, struct error_map *error_map) {
    for (int cause = 0; cause < CAUSE_COUNT; cause++) {
        if (!s->verdicts->counts[cause] || (is_reached(s, error_map->reaches[cause], 0) &&
                                            is_reached(s, error_map->reaches[cause], BLOCK - 1)))
            continue;
        uint16_t verdict = verdict_of_bin(cause), last = 0, from_end = 0;
        for (int i = 0; i < BLOCK; i++) {
            uint16_t mask = bits_if(s->verdicts->verdict[i] == verdict, 0xffff);
            last = MAX(last, (uint16_t)(i & mask));
            from_end = MAX(from_end, (uint16_t)((BLOCK - 1 - i) & mask));
        }
        error_map_reach(error_map, s->rules->operand, screen_arity(*s->rules), cause,
                        operands_in(s, BLOCK - 1 - from_end));
        error_map_reach(error_map, s->rules->operand, screen_arity(*s->rules), cause, operands_in(s, last));
    }
}

static uint16_t count_from(const uint16_t *sizes, uint16_t least) {
    uint16_t count = 0;
    for (int i = 0; i < BLOCK; i++)
        count += sizes[i] >= least;
    return count;
}

// Takes the lanes in pairs, which spares widening them.
static uint32_t failing_terms(const uint32_t *got, const uint32_t *failing, int from) {
    uint32_t sum = 0, salt = (uint32_t)from * CELL_SALT;
    for (int i = 0; i < SPAN / 2; i++, salt += 2 * CELL_SALT)
        sum += cell_term(0, ((got[i] & 0xffff) + salt) & (uint32_t)((int32_t)(failing[i] << 16) >> 16)) +
               cell_term(0, ((got[i] >> 16) + salt + CELL_SALT) & (uint32_t)((int32_t)failing[i] >> 16));
    return sum;
}

static void add_cell(const struct mapped_block *s, int from, const uint16_t *sizes,
                     struct error_map *error_map) {
    const uint16_t *verdict = s->verdicts->verdict + from;
    union {
        _Alignas(64) uint16_t lanes[SPAN];
        uint32_t pairs[SPAN / 2];
    } fails;
    uint16_t failing = 0, within = 0, largest = 0;
    uint32_t arity = screen_arity(*s->rules), cell = cell_of(s->rules->operand, arity, operands_in(s, from));
    for (int i = 0; i < SPAN; i++)
        failing -= fails.lanes[i] = mask16_if((int16_t)(verdict[i] << 2) > 0);
    for (int i = 0; i < SPAN && s->verdicts->present & VERDICT_WITHIN; i++)
        within += verdict[i] >= VERDICT_WITHIN;
    error_map->cells[0][cell] += failing;
    error_map->cells[1][cell] += within;
    if (failing)
        error_map->cell_digests[cell] += (uint32_t)run_weight(s->start) *
                                         failing_terms(s->block->result.u32 + from / 2, fails.pairs, from);
    if (arity != 1)
        return;
    for (int i = from; i < from + SPAN; i++)
        largest = MAX(largest, sizes[i]);
    error_map->worst[cell] = MAX(error_map->worst[cell], largest);
}
_Static_assert(VERDICT_WITHIN << 2 == 0x8000, "a shift makes it the sign");

// Keeps the sizes of the inexact results, and returns the largest. The terms are summed less 2^15, as a dot
// product of signed 16-bit numbers, which is one instruction.
static uint16_t add_digest(const struct mapped_block *s, uint16_t *restrict sizes,
                           struct error_map *error_map) {
    const uint16_t *verdict = s->verdicts->verdict, *got = s->block->result.u16;
    uint16_t largest = 0, salt = 0;
    int32_t negated = 0;
    for (int i = 0; i < BLOCK; i++, salt += digest_salt(1)) {
        uint16_t mask = mask16_if((int16_t)verdict[i] > 0);
        negated += (int16_t)(digest_term(salt, got[i]) ^ 0x8000) * (int16_t)mask;
        sizes[i] = s->verdicts->error_size[i] & mask;
        largest = MAX(largest, sizes[i]);
    }
    int64_t inexact = BLOCK - s->verdicts->exact;
    error_map->digest += run_weight(s->start) * (uint64_t)(inexact * (DIGEST_PRESENCE + 0x8000) - negated);
    return largest;
}

void FOR_ISA(block_error_map)(const struct mapped_block *s, struct error_map *error_map) {
    struct encoding e = s->rules->operand;
    if (!s->counted || (e.kind != KIND_FLOAT &&
                        binade_of(e, operands_in(s, 0).a) != binade_of(e, operands_in(s, BLOCK - 1).a))) {
        add_each(s, 0, BLOCK, error_map);
        return;
    }
    add_reaches(s, error_map);
    if (!s->detailed)
        return;
    _Alignas(64) uint16_t sizes[BLOCK];
    uint16_t largest = add_digest(s, sizes, error_map), left = BLOCK - s->verdicts->exact;
    for (int from = 0; from < BLOCK; from += SPAN)
        add_cell(s, from, sizes, error_map);
    // From the top down, until every result is placed.
    for (int bucket = bucket_of(largest), above = 0; left; bucket--) {
        int here = bucket ? count_from(sizes, bucket_start(bucket)) - above : left;
        error_map->histogram[bucket] += (uint64_t)here;
        above += here;
        left -= (uint16_t)here;
    }
}
