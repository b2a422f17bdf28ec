#include "checks/error_map.h"
#include "checks/enclosure/rank.h"
#include "formats/real.h"
#include <math.h>

void reach_merge(struct reach *into, struct reach from) {
    *into = (struct reach){MAX(into->below, from.below), MAX(into->above, from.above)};
}

void failing_codes_add(struct failing_codes *codes, uint32_t cell, uint32_t first, uint32_t last,
                       uint32_t count) {
    reach_merge(&codes->cells[cell], (struct reach){~first, last});
    codes->count += count;
}

void failing_codes_merge(struct failing_codes *into, const struct failing_codes *from) {
    into->count += from->count;
    for (size_t i = 0; i < G_N_ELEMENTS(into->cells); i++)
        reach_merge(&into->cells[i], from->cells[i]);
}

void error_map_reach(struct error_map *error_map, struct encoding operand, uint32_t arity, int cause,
                     struct operands x) {
    for (int i = 0; i < (arity == 1 ? 1 : REACHES); i++) {
        uint32_t binade = reach_binade(operand, arity, x, i);
        reach_merge(&error_map->reaches[cause][i], (struct reach){BINADES - binade, binade + 1});
    }
}

void error_map_place(struct error_map *error_map, struct encoding operand, uint32_t arity, struct inexact r) {
    bool within = r.verdict & VERDICT_WITHIN;
    uint32_t cell = cell_of(operand, arity, r.x);
    error_map->cells[within][cell]++;
    if (within)
        return;
    uint64_t hash = scrambled(input_key(operand, arity, r.x));
    error_map->sketch[hash % SKETCH_SLOTS] = MAX(error_map->sketch[hash % SKETCH_SLOTS], sketch_rank(hash));
    error_map->cell_digests[cell] += cell_digest_of(r.index, r.got);
    error_map_reach(error_map, operand, arity, bin_of(r.verdict), r.x);
    if (arity == 1)
        failing_codes_add(&error_map->failing_codes, cell, (uint32_t)r.x.a, (uint32_t)r.x.a, 1);
}

void error_map_add(struct error_map *error_map, struct encoding operand, uint32_t arity, struct inexact r) {
    uint32_t cell = cell_of(operand, arity, r.x);
    error_map_place(error_map, operand, arity, r);
    error_map->histogram[bucket_of(r.error_size)]++;
    if (arity == 1)
        error_map->worst[cell] = MAX(error_map->worst[cell], r.error_size);
    uint16_t term = digest_term(digest_salt(r.index % DIGEST_RUN), (uint16_t)r.got);
    error_map->digest += run_weight(r.index) * (term + DIGEST_PRESENCE + (r.got >> 16) * DIGEST_HIGH_WEIGHT);
}

static bool maps_own_codes(const struct domain *d) {
    return d->arity == 1 || (domain_is_uniform(d) && d->operand.kind == KIND_FLOAT && d->operand.width <= 32);
}

struct encoding error_map_encoding(const struct domain *d) {
    return maps_own_codes(d) ? d->operand : (struct encoding){KIND_FLOAT, 32, 23};
}

void error_map_add_input(struct error_map *error_map, const struct domain *d, struct inexact r) {
    struct encoding e = error_map_encoding(d);
    uint64_t *const operands[] = {&r.x.a, &r.x.b, &r.x.c};
    for (uint32_t i = 0; i < MIN(d->arity, 3) && !maps_own_codes(d); i++)
        *operands[i] = real_round(e, real_decode(d->operands[i], *operands[i]), ROUND_ZERO);
    error_map_add(error_map, e, d->arity, r);
}

void error_map_merge(struct error_map *into, const struct error_map *from, uint64_t weight) {
    into->digest += from->digest * weight;
    failing_codes_merge(&into->failing_codes, &from->failing_codes);
    for (int i = 0; i < CAUSE_COUNT * REACHES; i++)
        reach_merge(&into->reaches[i / REACHES][i % REACHES], from->reaches[i / REACHES][i % REACHES]);
    for (int i = 0; i < ERROR_BUCKETS; i++)
        into->histogram[i] += from->histogram[i];
    for (int i = 0; i < 2 * MAP_CELLS; i++)
        into->cells[i / MAP_CELLS][i % MAP_CELLS] += from->cells[i / MAP_CELLS][i % MAP_CELLS];
    for (int i = 0; i < MAP_CELLS; i++)
        into->cell_digests[i] += from->cell_digests[i] * (uint32_t)weight;
    for (int i = 0; i < SKETCH_SLOTS; i++)
        into->sketch[i] = MAX(into->sketch[i], from->sketch[i]);
    for (int i = 0; i < 2 * BINADES; i++)
        into->worst[i] = MAX(into->worst[i], from->worst[i]);
}

// Through its rank, which a screen can be sure of.
uint16_t size_of_error(double ulps) {
    int64_t size =
        (int64_t)(f64_bits(error_of_rank(rank_of_error(ulps) + SIZE_LEAD)) >> 45) - ((1023 - 127) << 7);
    return ulps > 0 ? (uint16_t)CLAMP(size, 1, UINT16_MAX) : 0;
}

double error_of_size(uint32_t size) {
    return size ? ldexp(128 + size % 128, (int)size / 128 - 127 - 7) : 0;
}
