// A screened block's part of the error map. Built once for each instruction set, as block.c is.
#include "checks/error_map.h"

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

static uint32_t failing_terms(const struct mapped_block *s, int from) {
    const uint16_t *verdict = s->verdicts->verdict + from, *got = s->block->result.u16 + from;
    uint32_t sum = 0, salt = (uint32_t)from * CELL_SALT;
    _Alignas(64) int16_t failing[SPAN];
    for (int i = 0; i < SPAN; i++)
        failing[i] = (int16_t)bits_if((uint16_t)(verdict[i] - 1) < VERDICT_WITHIN - 1, 0xffff);
    for (int i = 0; i < SPAN; i++, salt += CELL_SALT)
        sum += cell_term(0, got[i] + salt) & (uint32_t)failing[i];
    return sum;
}

// Returns the largest size. 16-bit sums of the terms and of their high bytes give the whole sum, half a span
// at a time.
static uint16_t add_span(const struct mapped_block *s, int from, uint16_t *restrict sizes,
                         struct error_map *error_map) {
    const uint16_t *verdict = s->verdicts->verdict + from, *got = s->block->result.u16 + from;
    uint16_t inexact = 0, within = 0, largest = 0;
    uint64_t sum = 0;
    for (int half = 0; half < SPAN; half += SPAN / 2) {
        uint16_t whole = 0, high = 0, place = (uint16_t)(from + half);
        for (int i = half; i < half + SPAN / 2; i++, place++) {
            uint16_t mask = bits_if(verdict[i] != 0, 0xffff),
                     term = digest_term(digest_salt(place), got[i]) & mask;
            whole += term;
            high += term >> 8;
            inexact -= mask;
            sizes[i] = s->verdicts->error_size[from + i] & mask;
            largest = MAX(largest, sizes[i]);
        }
        sum += ((uint32_t)high << 8) + (uint16_t)(whole - (high << 8));
    }
    for (int i = 0; i < SPAN && s->verdicts->present & VERDICT_WITHIN; i++)
        within += verdict[i] >= VERDICT_WITHIN;
    uint32_t arity = screen_arity(*s->rules), cell = cell_of(s->rules->operand, arity, operands_in(s, from));
    error_map->digest += run_weight(s->start) * (sum + (uint64_t)inexact * DIGEST_PRESENCE);
    error_map->cells[0][cell] += inexact - within;
    error_map->cells[1][cell] += within;
    if (inexact > within)
        error_map->cell_digests[cell] += (uint32_t)run_weight(s->start) * failing_terms(s, from);
    if (arity == 1)
        error_map->worst[cell] = MAX(error_map->worst[cell], largest);
    return largest;
}

void BLOCK_ERROR_MAP(const struct mapped_block *s, struct error_map *error_map) {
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
    uint16_t largest = 0, left = BLOCK - s->verdicts->exact;
    for (int from = 0; from < BLOCK; from += SPAN) {
        uint16_t size = add_span(s, from, sizes + from, error_map);
        largest = MAX(largest, size);
    }
    // From the top down, until every result is placed.
    for (int bucket = bucket_of(largest), above = 0; left; bucket--) {
        int here = bucket ? count_from(sizes, bucket_start(bucket)) - above : left;
        error_map->histogram[bucket] += (uint64_t)here;
        above += here;
        left -= (uint16_t)here;
    }
}
