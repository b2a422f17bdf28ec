// The thorough screen's shortcut for bf16 sums in which one term is under 2^-23 of the other, as in four
// fifths of all additions. Rounded to odd in binary32, such a sum is the number beside the larger term. So
// every true result of a part has the same remainder, and a result that is one code off has one of two
// errors.
#pragma once
#include "checks/screen/evidence.h"

// So many lanes of a counted block are judged together.
enum { PART = 256 };

// The true results of a part: the first one's position, and whether their codes count up or stay.
struct dwarfed {
    uint32_t position;
    uint16_t step;
};

// `fixed` is a or the product, and `moving` is the first lane's code of the other term. The results must be
// normal and short of overflow.
PORTABLE bool find_dwarfed(double fixed, uint16_t moving, struct dwarfed *d) {
    float first = f32_of((uint32_t)moving << 16), last = f32_of((uint32_t)(moving + PART - 1) << 16);
    double size = f64_magnitude(fixed);
    d->step = size < f64_magnitude(first) * 0x1p-23;
    d->position = f32_bits(d->step ? first : (float)fixed) + ((fixed < 0) == (first < 0) ? 1 : -1u);
    return size > 0 && f32_bits(first) & F32_INFINITY && (d->step || f64_magnitude(last) < size * 0x1p-23) &&
           (d->position >> 16 & 0x7fff) + d->step * (PART - 1) < 0x7f7f;
}

// A wrong result's verdict and error, if it is so many codes above the true result's.
struct miss {
    uint16_t above, verdict, size;
    uint32_t key;
};

PORTABLE struct miss miss_by(struct rules r, uint16_t rest, int above, uint16_t cause) {
    uint32_t key = f32_bits((float)(above * 0x10000 - rest)) & ~F32_SIGN;
    return (struct miss){(uint16_t)above, verdict_of(cause | bound_evidence(r, key), r.allowance),
                         size_of_key(r.format, key), key};
}

// Gives the verdicts and sizes, and a key that no error exceeds. Declines unless every result is within one
// code of the right one, and the farther ones lie in the binades of their true results.
PORTABLE bool judge_dwarfed(struct rules r, struct dwarfed d, const uint16_t *got, uint16_t *restrict verdict,
                            uint16_t *restrict size, uint32_t *worst_key) {
    uint16_t first = (uint16_t)(d.position >> 16), rest = (uint16_t)d.position;
    uint16_t up = rest_rounds_up(r.rounder, first, rest), unexplained = 0, present = 0;
    struct miss near = miss_by(r, rest, 1 - up, CAUSE_BIT(NEIGHBOUR)),
                far = miss_by(r, rest, up ? 2 : -1, CAUSE_BIT(GROSS));
    for (uint16_t i = 0; i < (uint16_t)PART; i++) {
        uint16_t code = (uint16_t)(first + (i & (uint16_t)-d.step)), above = (uint16_t)(got[i] - code);
        uint16_t is_near = mask16_if(above == near.above), is_far = mask16_if(above == far.above);
        unexplained |= (uint16_t) ~(mask16_if(above < 2) | is_far) | (is_far & (got[i] ^ code) & 0xff80);
        present |= verdict[i] = (is_near & near.verdict) | (is_far & far.verdict);
        size[i] = near.size ^ (is_far & (near.size ^ far.size));
    }
    *worst_key = present & CAUSE_BIT(GROSS) ? far.key : present ? near.key : 0;
    return !unexplained;
}
