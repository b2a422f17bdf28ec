#pragma once
#include "kernels/gpu/jobs.h"

// Every thread of the warp must call this.
PORTABLE uint32_t warp_sum(uint32_t x) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(~0u, x);
#elif defined(__HIPCC_RTC__)
    for (int distance = warpSize / 2; distance; distance /= 2)
        x += __shfl_xor(x, distance);
    return x;
#else
    for (int distance = warpSize / 2; distance; distance /= 2)
        x += __shfl_xor_sync(~0u, x, distance);
    return x;
#endif
}

// This too.
PORTABLE void count(struct batch_tally *tally, int counter, uint32_t n) {
    n = warp_sum(n);
    if (n && threadIdx.x % warpSize == 0)
        atomicAdd(&tally->counts.counters[blockIdx.x % COUNTER_COPIES][counter], (atomic_word)n);
}
