// Screens a tile of results and poisons it for the next launch.
#include "checks/screen/one.h"
#include "kernels/gpu/error_map.cuh"

// Each slot keeps the larger value and passes the smaller on, so the slots end with the largest few in any
// order of arrival. Reading the last one first is only a filter: a stale value is a smaller one.
PORTABLE void keep_earliest(atomic_word *slots, atomic_word packed_result) {
    atomic_word moving = ~packed_result;
    if (moving < slots[WITNESSES_PER_BIN - 1])
        return;
    for (int i = 0; i < WITNESSES_PER_BIN && moving; i++) {
        atomic_word old = atomicMax(&slots[i], moving);
        moving = old < moving ? old : moving;
    }
}

// AMD's compiler takes several times as long over the unrolled loop.
#ifdef __HIPCC_RTC__
enum { UNROLLED_GROUPS = 1 };
#else
enum { UNROLLED_GROUPS = GROUPS };
#endif

// Whether this thread's results are the right answers to the bit. Some other NaN is left for examine().
PORTABLE bool all_identical(struct chunk chunk, struct rules r) {
    const uint16_t *results = (const uint16_t *)chunk.results + tile_start();
    uint32_t differs = 0;
#pragma unroll UNROLLED_GROUPS
    for (uint32_t group = 0; group < GROUPS; group++) {
        uint4 got = *(const uint4 *)(results + place_in_tile(group, 0));
        const uint32_t pairs[] = {got.x, got.y, got.z, got.w};
#pragma unroll
        for (uint32_t k = 0; k < GROUP; k += 2) {
            uint32_t low = right_answer(r, operands_at(chunk, r, false, place_in_tile(group, k)));
            uint32_t high = right_answer(r, operands_at(chunk, r, false, place_in_tile(group, k + 1)));
            differs |= pairs[k / 2] ^ (low | high << 16);
        }
    }
    return !differs;
}

struct findings {
    uint32_t exact, referrals, bins;
    uint8_t counts[BIN_COUNT];
    struct mapper mapper;
};

PORTABLE void examine(const struct screen_job &job, struct rules r, struct sample *sample,
                      struct findings &found) {
    struct batch_tally *tally = (struct batch_tally *)job.tally;
    atomic_word worst = 0;
#pragma unroll 1
    for (uint32_t i = 0; i < GROUPS * GROUP; i++) {
        uint32_t place = place_in_tile(i / GROUP, i % GROUP), offset = job.offset + tile_start() + place;
        uint16_t got = ((const uint16_t *)job.chunk.results)[tile_start() + place];
        struct operands x = operands_at(job.chunk, r, job.chunk.a != 0, place);
        bool referred = mismatch(r, got, right_answer(r, x)) != 0;
        struct screening s = {0, 0};
        if (referred || job.thorough)
            s = screen_one(r, x, got);
        found.referrals += referred;
        found.exact += !s.verdict;
        if (!s.verdict)
            continue;
        if (sample && sample->index == job.index + tile_start() + place)
            sample->verdict = s.verdict;
        error_map_result(found.mapper, job, r, job.index + tile_start() + place,
                         FLUSHES ? given_operands(job.chunk, r, job.chunk.a != 0, place) : x, got, s.verdict,
                         size_of_key(r.format, s.error_key));
        atomic_word packed_result = (atomic_word)offset << 16 | got,
                    rank = (atomic_word)s.error_key << 32 | ~offset << 16 | got;
        worst = s.error_key && rank > worst ? rank : worst;
        if (s.verdict & VERDICT_UNSETTLED) {
            atomic_word slot = atomicAdd(&tally->counts.unsettled, (atomic_word)1);
            if (slot < UNSETTLED_CAPACITY)
                tally->unsettled[slot] = packed_result;
            continue;
        }
        int bin = bin_of(s.verdict);
        if (bin < CAUSE_COUNT && tally->counts.listed <= MOST_LISTED) {
            atomic_word slot = atomicAdd(&tally->counts.listed, (atomic_word)1);
            if (slot < MOST_LISTED)
                tally->listed[slot] = (atomic_word)bin << 48 | packed_result;
        }
        found.counts[bin] = found.bins >> bin & 1 ? found.counts[bin] + 1 : 1;
        found.bins |= 1u << bin;
        if (found.counts[bin] <= WITNESSES_PER_BIN)
            keep_earliest(tally->counts.first[bin], packed_result);
    }
    atomic_word *span = &tally->worst[(job.offset + tile_start()) >> WORST_SPAN_BITS];
    if (worst > *span) {
        atomicMax(span, worst);
        atomic_word place = worst >> 32 << 32 | ~(uint32_t)(span - tally->worst);
        if (place > tally->counts.worst_span)
            atomicMax(&tally->counts.worst_span, place);
    }
}

// The audit's sample, if it is among this thread's inputs.
PORTABLE struct sample *take_sample(const struct screen_job &job) {
    if (!job.samples)
        return 0;
    uint64_t first = job.index + tile_start();
    struct sample *sample = sample_near((struct sample *)job.samples, job.stratum_bits, first);
    uint64_t place = sample->index - first;
    if (place >= GPU_TILE || (uint32_t)place / GROUP % GPU_THREADS != threadIdx.x)
        return 0;
    sample->got = ((const uint16_t *)job.chunk.results)[tile_start() + place];
    sample->verdict = 0;
    sample->taken = 1;
    return sample;
}

extern "C" __global__ void __launch_bounds__(GPU_THREADS, 4) conform_screen(struct screen_job job) {
    struct rules r = specialised(job.rules);
    struct batch_tally *tally = (struct batch_tally *)job.tally;
    bool counted = r.operand.width <= 32 && !job.chunk.a;
    bool clean = counted && all_identical(job.chunk, r) && !job.thorough;
    struct sample *sample = take_sample(job);
    struct findings found;
    found.exact = clean ? GROUPS * GROUP : 0;
    found.referrals = found.bins = 0;
    found.mapper = {0, 0, 0, 0, 0};
    if (!clean)
        examine(job, r, sample, found);

    count(tally, COUNTER_EXACT, found.exact);
    if (warp_sum(found.referrals | found.bins)) {
        count(tally, COUNTER_REFERRALS, found.referrals);
        if (job.detailed)
            finish_error_map(found.mapper, job);
#pragma unroll 1
        for (int bin = 0; bin < BIN_COUNT; bin++)
            count(tally, bin, found.bins >> bin & 1 ? found.counts[bin] : 0);
    }
    // On counted operands a thread of the subject's stores its groups in order, so the last one shows whether
    // it finished. Poisoning the others would be a quarter of the sweep's memory traffic.
    poison_tile(job.chunk, counted ? GROUPS - 1 : 0);
}
