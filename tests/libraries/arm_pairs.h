// BFDOT as Arm's manual describes it, in doubles. It shares no code with conform's model.
#pragma once
#include "../subjects.h"

static inline double kept(double x) {
    return fabs(x) < 0x1p-126 ? 0 : x;
}

// Rounds to odd, flushes, and overflows to infinity. `lost` is what the double itself could not hold.
static inline float odd_sum(double a, double b) {
    double sum = a + b, part = sum - a, lost = (a - (sum - part)) + (b - part);
    if (!(fabs(sum) < 0x1p128) && !(fabs(sum) == 0x1p128 && lost * sum < 0))
        return (float)sum;
    float near = fabs(sum) > 0x1.fffffep127 ? (float)copysign(0x1.fffffep127, sum) : (float)sum;
    double rest = sum - near + lost;
    if (rest != 0 && !(to_bits(near) & 1))
        near = nextafterf(near, rest > 0 ? INFINITY : -INFINITY);
    return (float)kept(near);
}

static inline float odd_pair(float sum, double first, double second) {
    return odd_sum(kept(sum), odd_sum(odd_sum(first, 0), odd_sum(second, 0)));
}

// With FPCR.EBF. The products' sum is rounded to odd as a double, so that narrowing it rounds once.
static inline float fused_pair(float sum, double a, double b) {
    double pair = a + b, part = pair - a, lost = (a - (pair - part)) + (b - part);
    uint64_t bits;
    memcpy(&bits, &pair, sizeof bits);
    if (isfinite(pair) && lost != 0 && !(bits & 1))
        pair = nextafter(pair, lost > 0 ? INFINITY : -INFINITY);
    return sum + (float)pair;
}

#define AS_IS(x) ((double)(x))
#define PAIRS(step, read)                                                                                    \
    for (size_t i = 0; i < n; i += 2)                                                                        \
    *out =                                                                                                   \
        step(*out, read(bf(x[i])) * read(bf(y[i])), i + 1 < n ? read(bf(x[i + 1])) * read(bf(y[i + 1])) : 0)
