// An encloser says, in binary64 and with proof, where the true values of a block of inputs lie.
#pragma once
#include "enumerators/block.h"

// Equal ends are the value itself, which may be a signed zero or an infinity. Two NaNs are NaN. Other ends
// hold a finite number strictly between them, so (1, 1 + 2^-52) is just above 1, and (2^500, inf) is huge.
// Only (-inf, inf) says nothing at all.
struct enclosures {
    _Alignas(64) double low[BLOCK], high[BLOCK];
};

struct true_values {
    struct enclosures ends;
    bool uniform; // the first lane stands for all, and the others are not filled in
};

static inline void spread_uniform(struct true_values *values) {
    if (!values->uniform)
        return;
    double low = values->ends.low[0], high = values->ends.high[0];
    for (int i = 0; i < BLOCK; i++) {
        values->ends.low[i] = low;
        values->ends.high[i] = high;
    }
    values->uniform = false;
}

// It serves one check, and ignores the contract but for the sign of an exact zero sum when rounding down.
// Each thread has a scratch of its own, which lasts as long as the encloser.
struct encloser {
    void *(*scratch_new)(const struct encloser *);
    void (*scratch_free)(void *scratch);

    // In a `counted` block the last operand counts up from a multiple of BLOCK, and the others stay.
    // `uniform` is false on entry.
    void (*enclose)(const struct encloser *, void *scratch, const struct block *, bool counted,
                    struct true_values *values);

    // Optional: a slower try at the listed lanes, which leaves the others alone. All lanes are filled in.
    void (*refine)(const struct encloser *, void *scratch, const struct block *, const uint16_t *lanes,
                   uint32_t count, struct true_values *values);

    void (*free)(struct encloser *);

    // Optional: as `enclose`, where min and max take +0 to be below -0. NULL if that changes nothing.
    void (*enclose_reversed)(const struct encloser *, void *scratch, const struct block *, bool counted,
                             struct true_values *values);
};
