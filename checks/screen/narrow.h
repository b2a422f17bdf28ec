// From binary32 to a narrow format, with integer operations only.
//
// A position places a value on the format's number line: the sign in bit 31, then a code in fixed point with
// spare_bits() fraction bits, the last of them sticky. For bf16 that is the binary32 pattern itself.
#pragma once
#include "checks/screen/wide.h"

PORTABLE int32_t infinity_position(struct encoding format) {
    return (int32_t)infinity_code(format) << spare_bits(format);
}

// Not for NaN. Finite values beyond the format's range come out just short of infinity.
PORTABLE int32_t magnitude_position(struct encoding format, int32_t magnitude) {
    if (!rebias(format))
        return magnitude;
    int32_t lowest = (int32_t)(rebias(format) >> 23) + 1, field = larger(smaller(magnitude >> 23, lowest), 1);
    int32_t unshifted = magnitude - ((field - 1) << 23), shift = smaller(lowest - field, 30);
    int32_t position = unshifted >> shift;
    position |= position << shift != unshifted ? 1 : 0;
    return smaller(position, infinity_position(format) - (magnitude < (int32_t)F32_INFINITY ? 1 : 0));
}

// A position in two 16-bit halves, so that vector code takes twice as many at a time: the code with its sign,
// and the spare bits.
PORTABLE uint16_t position_code(struct encoding format, uint32_t position) {
    if (!rebias(format))
        return (uint16_t)(position >> spare_bits(format));
    return (uint16_t)((position & ~F32_SIGN) >> spare_bits(format) |
                      (position & F32_SIGN) >> (32 - format.width));
}

PORTABLE uint16_t position_rest(struct encoding format, uint32_t position) {
    return (uint16_t)(position & ((1u << spare_bits(format)) - 1));
}

PORTABLE bool rest_rounds_up(struct rounder r, uint16_t code, uint16_t rest) {
    uint16_t change =
        bits_if((uint16_t)(code & r.deciding_bit) != 0, r.threshold_if_set ^ r.threshold_if_clear);
    return rest > (uint16_t)(r.threshold_if_clear ^ change);
}

PORTABLE uint16_t narrow(struct rules r, uint32_t wide) {
    uint32_t position =
        (uint32_t)magnitude_position(r.format, (int32_t)(wide & ~F32_SIGN)) | (wide & F32_SIGN);
    bool nan = f32_of(wide) != f32_of(wide);
    uint32_t spare = spare_bits(r.format);
    if (r.round == ROUND_EVEN) {
        // Just under a half, and the last bit: shorter than the thresholds, for the mode that matters most.
        position += (1u << (spare - 1)) - 1 + (position >> spare & 1);
        return position_code(r.format, nan ? (uint32_t)nan_code(r.format) << spare : position);
    }
    position = nan ? (uint32_t)nan_code(r.format) << spare : position;
    uint16_t code = position_code(r.format, position);
    return (uint16_t)(code + (rest_rounds_up(r.rounder, code, position_rest(r.format, position)) ? 1 : 0));
}
