// A thread's part of the error map. Neighbouring results mostly share a cell, so a thread adds them together.
#pragma once
#include "kernels/gpu/rules.cuh"

struct mapper {
    atomic_word digest, buckets; // a byte for each bucket
    uint32_t cell, in_cell, cell_digest;
};

// Reading first is only a filter: a stale value is a smaller one.
PORTABLE void raise_to(uint32_t *word, uint32_t value) {
    if (value > *word)
        atomicMax(word, value);
}

PORTABLE void leave_cell(struct mapper &s, struct error_map *error_map) {
    if (s.in_cell)
        atomicAdd(&error_map->cells[s.cell / MAP_CELLS][s.cell % MAP_CELLS], (atomic_word)s.in_cell);
    if (s.cell_digest)
        atomicAdd(&error_map->cell_digests[s.cell], s.cell_digest);
    s.in_cell = s.cell_digest = 0;
}

// The host adds an unsettled result's cell and reach, once it knows its class.
PORTABLE void error_map_result(struct mapper &s, const struct screen_job &job, struct rules r, uint64_t index,
                               struct operands x, uint16_t got, uint16_t verdict, uint16_t size) {
    struct error_map *error_map = &((struct batch_tally *)job.tally)->error_map;
    uint32_t arity = screen_arity(r);
    for (int i = 0; i < (arity == 1 ? 1 : REACHES) && verdict < VERDICT_WITHIN; i++) {
        uint32_t binade = reach_binade(r.operand, arity, x, i);
        raise_to(&error_map->reaches[bin_of(verdict)][i].below, BINADES - binade);
        raise_to(&error_map->reaches[bin_of(verdict)][i].above, binade + 1);
    }
    if (verdict < VERDICT_WITHIN) {
        uint64_t hash = scrambled(input_key(r.operand, arity, x));
        raise_to(&error_map->sketch[hash % SKETCH_SLOTS], sketch_rank(hash));
    }
    if (!job.detailed)
        return;
    uint32_t cell = cell_of(r.operand, arity, x);
    s.digest += run_weight(index) * (digest_term(digest_salt(index % DIGEST_RUN), got) + DIGEST_PRESENCE);
    s.buckets += (atomic_word)1 << 8 * bucket_of(size);
    if (arity == 1)
        raise_to(&error_map->worst[cell], size);
    cell += verdict & VERDICT_WITHIN ? MAP_CELLS : 0;
    if (cell != s.cell)
        leave_cell(s, error_map);
    s.cell = cell;
    s.in_cell += !(verdict & VERDICT_UNSETTLED);
    s.cell_digest += verdict < VERDICT_WITHIN ? cell_digest_of(index, got) : 0;
}

// Every thread of the warp must call this.
PORTABLE void finish_error_map(struct mapper &s, const struct screen_job &job) {
    struct error_map *error_map = &((struct batch_tally *)job.tally)->error_map;
    leave_cell(s, error_map);
    atomic_word digest = 0;
    for (int shift = 0; shift < 64; shift += 16)
        digest += (atomic_word)warp_sum((uint16_t)(s.digest >> shift)) << shift;
    if (threadIdx.x % warpSize == 0)
        atomicAdd(&error_map->digest, digest);
#pragma unroll 1
    for (int bucket = 0; bucket < ERROR_BUCKETS; bucket++) {
        uint32_t n = warp_sum((uint8_t)(s.buckets >> 8 * bucket));
        if (n && threadIdx.x % warpSize == 0)
            atomicAdd(&error_map->histogram[bucket], (atomic_word)n);
    }
}
