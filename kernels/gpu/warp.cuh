#pragma once
#include "formats/portable.h"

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
