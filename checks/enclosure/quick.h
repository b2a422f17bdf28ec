// The quick half: which results are plainly exact. It serves rounding to nearest even, and says no when in
// doubt. A miss is any value but 0. Rounding is monotonic, so a code that both ends round to is right for all
// between them.
#pragma once
#include "checks/enclosure/batch.h"

PORTABLE uint32_t f32_misses(double low, double high, uint32_t got, uint32_t any_nan) {
    uint32_t below = f32_bits((float)low), above = f32_bits((float)high);
    // An enclosure's NaN has bits of its own, which say nothing of those that a contract may demand.
    uint32_t nan = (below & 0x7fffffff) > 0x7f800000,
             any_will_do = ((got & 0x7fffffff) > 0x7f800000) & any_nan;
    return ((below != got) | (above != got) | nan) & !(nan & any_will_do);
}

// `scale` puts the format's subnormals on binary32's, so that a code is the top of a binary32 pattern. Each
// midpoint is a binary32 number, so ends that round to one side of it lie on that side.
struct narrowing {
    double scale;
    uint32_t shift, sign_shift, top, any_nan;
};

PORTABLE uint32_t narrow_misses(struct narrowing n, double low, double high, uint32_t got) {
    uint32_t below = f32_bits((float)(low * n.scale)), above = f32_bits((float)(high * n.scale));
    int32_t first = (int32_t)(below & 0x7fffffff), second = (int32_t)(above & 0x7fffffff);
    uint32_t half = 1u << (n.shift - 1), size = got & ~(1u << n.sign_shift);
    int32_t least = (int32_t)(((uint32_t)smaller(first, second) + half - 1) >> n.shift),
            most = (int32_t)(((uint32_t)larger(first, second) + half) >> n.shift);
    uint32_t sign = got >> n.sign_shift;
    uint32_t for_number = ((uint32_t)smaller(least, (int32_t)n.top) ^ size) |
                          ((uint32_t)smaller(most, (int32_t)n.top) ^ size) | (below >> 31 ^ sign) |
                          (above >> 31 ^ sign);
    uint32_t for_nan = (size > n.top ? 1 - n.any_nan : 1) | sign >> 1;
    return first > 0x7f800000 ? for_nan : for_number;
}

PORTABLE uint32_t integer_misses(double low, double high, double got) {
    return !((low > got - 0.5) & (high < got + 0.5));
}

PORTABLE double integer_value(struct enclosure_rules r, uint32_t code) {
    return (double)(int32_t)((code ^ r.sign) ^ 0x80000000) + (0x1p31 - r.sign);
}

// A miss, for a code that a clamp would change, or that an overflow would give in place of another.
PORTABLE uint32_t clamp_misses(struct enclosure_rules r, uint32_t got) {
    uint32_t size = got & ~r.sign;
    return (size < r.least_kept ? size : 0) | (size > r.greatest ? size : 0) |
           ((got ^ size) & (-r.zeroes_negatives | (size < r.one_zero ? r.sign : 0)));
}
