// All 2^48 triples, with subject and screen in one kernel: through memory they would take four times as long.
// The screen's operands are the subject's xor a zero that arrives with the launch, so no compiler can know
// that the two compute the same thing. Results that are not exact are queued for the host, as they are.
#pragma once
#include "checks/screen/evidence.h"
#include "kernels/gpu/warp.cuh"

#ifdef __CUDA_ARCH__
PORTABLE bool either_is_nan(uint32_t x, uint32_t y) {
    uint32_t is;
    asm("{ .reg .pred p; setp.nan.f32 p, %1, %2; selp.u32 %0, 1, 0, p; }" : "=r"(is) : "r"(x), "r"(y));
    return is;
}
#endif

// A block takes a run of b's, and a thread every 256th c with each of them, so that work on one operand is
// shared by a whole row of results.
template <class Result, Result (*subject)(struct conform_call), uint32_t fraction_bits, uint32_t lanes,
          bool clamps, bool flushes>
PORTABLE void sweep_triples(const struct triples_job &job) {
    struct rules r = job.rules;
    r.screen = SCREEN_FMA;
    r.format = {KIND_FLOAT, 16, fraction_bits};
    r.clamp.active = clamps;
    struct batch_tally *tally = (struct batch_tally *)job.tally;
    void *scratch = (uint64_t *)job.scratch + blockIdx.x * GPU_THREADS + threadIdx.x;
    uint64_t first = job.index + (uint64_t)blockIdx.x * TRIPLES_BLOCK;
    struct sample *sample = sample_near((struct sample *)job.samples, job.stratum_bits, first);
    uint32_t sample_place = sample->index - first < TRIPLES_BLOCK ? (uint32_t)(sample->index - first) : ~0u;
    uint32_t sample_c = ~sample_place ? sample_place / lanes % 65536 : ~0u, exact = 0;

    struct operands start = digits_of(3, 16, first / lanes);
    auto operands_in = [&](uint32_t i, uint32_t c) {
        struct operands low = operands_of(start.a, (uint32_t)start.b + i / lanes, c);
        return i % lanes ? high_lane_of(3, 16, low) : low;
    };
    auto veiled = [&](uint64_t code, int veil) {
        return (uint32_t)(flushes ? flush(r.format, code) : code) ^ job.zeros[veil];
    };
    uint32_t a[lanes], b[TRIPLES_ROW];
#pragma unroll
    for (uint32_t i = 0; i < TRIPLES_ROW; i++) {
        a[i % lanes] = shifted_into_place(r.format, veiled(operands_in(i, 0).a, 0));
        b[i] = at_true_scale(r.format, veiled(operands_in(i, 0).b, 0));
    }

#pragma unroll 1
    for (uint32_t c = threadIdx.x; c < 65536; c += GPU_THREADS) {
        // The second look has its own veil, or the first would have to keep all its values for it.
        auto odd = [&](uint32_t i, int look) {
            return fma_to_odd(a[i % lanes], b[i],
                              shifted_into_place(r.format, veiled(operands_in(i, c).c, look)));
        };
        uint32_t got[TRIPLES_ROW], differs = 0; // in their upper halves
        bool doubtful = c == sample_c;
#pragma unroll
        for (uint32_t i = 0; i < TRIPLES_ROW; i += 2) {
            struct operands x = operands_in(i, c), y = operands_in(i + 1, c);
            if (lanes == 2)
                x = operands_of(x.a | y.a << 16, x.b | y.b << 16, x.c | y.c << 16);
            uint32_t result = subject({x.a, x.b, x.c, 0, scratch, {}}), truth[] = {odd(i, 0), odd(i + 1, 0)};
            got[i] = result << 16;
            got[i + 1] = lanes == 2 ? result : subject({y.a, y.b, y.c, 0, scratch, {}}) << 16;
#pragma unroll
            for (int k = 0; k < 2; k++) {
                uint32_t want = nearest_on_top(r.format, truth[k]);
                differs |= got[i + k] ^ (clamps ? (uint32_t)clamped(r, (uint16_t)(want >> 16)) << 16 : want);
            }
            doubtful |= either_is_nan(truth[0], truth[1]);
        }
        exact += TRIPLES_ROW;
        if (differs < 1 << 16 && !doubtful)
            continue;
        bool overflowed = false;
#pragma unroll
        for (uint32_t i = 0; i < TRIPLES_ROW; i++) {
            uint16_t result = (uint16_t)(got[i] >> 16), want = code_of_odd(r.format, odd(i, 1));
            uint32_t place = (i / lanes << 16 | c) * lanes + i % lanes;
            bool wrong = mismatch(r, result, clamps ? clamped(r, want) : want);
            if (place == sample_place)
                *sample = {first + place, result, bits_if(wrong, VERDICT_UNSETTLED), 1};
            if (!wrong)
                continue;
            exact--;
            atomic_word slot = atomicAdd(&tally->counts.unsettled, (atomic_word)1);
            overflowed = slot >= UNSETTLED_CAPACITY;
            if (!overflowed)
                tally->unsettled[slot] = (first + place - job.batch_start) << 16 | result;
        }
        if (overflowed)
            break;
    }
    count(tally, COUNTER_EXACT, exact);
}
