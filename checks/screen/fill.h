// fill_random's right answers, for a CPU's vector code and for a GPU.
#pragma once
#include "checks/screen/narrow.h"

struct fill_rule {
    struct rules narrowing; // its format is the result's
    uint64_t key;
    float scale, bias;
};

PORTABLE uint32_t fill_f32(struct fill_rule r, uint32_t word) {
    return f32_bits(fused_f32((float)(int32_t)word, r.scale, r.bias));
}

PORTABLE uint32_t fill_answer(struct fill_rule r, uint64_t counter) {
    uint32_t word = squares32(counter, r.key);
    if (r.narrowing.format.kind != KIND_FLOAT)
        return word;
    uint32_t wide = fill_f32(r, word);
    return r.narrowing.format.width == 32 ? wide : narrow(r.narrowing, wide);
}
