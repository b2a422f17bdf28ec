// Where an enclosure lies among the numbers of a format, and the right result that follows.
#pragma once
#include "checks/enclosure/rules.h"

enum {
    PLACE_STICKY = 1, // neither a number of the format nor a midpoint
    PLACE_NEGATIVE = 8,
    PLACE_NAN = 16,
    PLACE_INFINITE = 32,
    PLACE_UNKNOWN = 64,         // not even its sign is known
    PLACE_AROUND_CODE = 2048,   // it straddles just one number, which is no edge of a binade
    PLACE_STRADDLES = 128,      // a number of the format or a midpoint lies inside
    PLACE_CLAMPED = 256,        // the clamped value is the truth
    PLACE_PAST = 512,           // above the largest number, before any clamp
    PLACE_NEGATIVE_ZERO = 1024, // that is the right result, but for a clamp at zero
};

static const uint64_t F64_MAGNITUDE = ~(UINT64_C(1) << 63), F64_INFINITY = UINT64_C(0x7ff) << 52;

PORTABLE int64_t smaller64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

PORTABLE int64_t larger64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

// A magnitude's whole halves of a step, counted from zero, and whether any of it is left over.
struct halves {
    int64_t count, rest;
};

PORTABLE struct halves halves_of(struct enclosure_rules r, int64_t bits) {
    int64_t least = r.least_exponent + 1023, field = smaller64(bits >> 52, least);
    uint64_t aligned = (uint64_t)bits - ((uint64_t)(field - 1) << 52),
             shift = (uint64_t)smaller64(51 - (int64_t)r.fraction_bits + least - field, 63),
             count = aligned >> shift;
    return (struct halves){smaller64((int64_t)count, 2 * (int64_t)r.largest + 2),
                           bits ? (int64_t)(aligned - (count << shift)) : 0};
}

// In halves, the end nearer zero and the one farther from it.
struct place {
    uint32_t near, far, flags;
};

// The far end is open, so the binary64 number before it is in the same half as all that lies just below it.
PORTABLE struct place place_of(struct enclosure_rules r, double low, double high) {
    int64_t first = (int64_t)(f64_bits(low) & F64_MAGNITUDE),
            second = (int64_t)(f64_bits(high) & F64_MAGNITUDE);
    int64_t open = low < high ? 1 : 0, near = smaller64(first, second), far = larger64(first, second);
    struct halves inner = halves_of(r, near), outer = halves_of(r, far - open);
    int64_t negative = (int64_t)(f64_bits(low + high) >> 60 & PLACE_NEGATIVE);
    int64_t flags = open | (inner.rest ? PLACE_STICKY : 0) | negative |
                    (near > (int64_t)F64_INFINITY ? PLACE_NAN : 0) |
                    (near == (int64_t)F64_INFINITY ? PLACE_INFINITE : 0) |
                    ((low < 0 ? PLACE_UNKNOWN : 0) & (high > 0 ? PLACE_UNKNOWN : 0));
    return (struct place){(uint32_t)inner.count, (uint32_t)outer.count, (uint32_t)flags};
}

PORTABLE uint32_t mask_if(bool condition) {
    return -(uint32_t)condition;
}

PORTABLE uint32_t least_of(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

// Past the largest number it is one more than that number's code.
PORTABLE uint32_t rounded_size(struct enclosure_rules r, uint32_t halves, uint32_t flags) {
    uint32_t capped = least_of(halves, 2 * r.largest + 1),
             index = (capped & 3) << 1 | (flags & (PLACE_STICKY | PLACE_NEGATIVE)) | (halves - capped);
    uint32_t size = least_of((capped >> 1) + (r.rounds_up >> index & 1), r.ceiling);
    return flags & PLACE_INFINITE ? r.largest + 1 : size;
}

PORTABLE uint32_t signed_code(struct enclosure_rules r, uint32_t size, uint32_t flags) {
    return size | (r.sign & mask_if(flags & PLACE_NEGATIVE) & mask_if(size >= r.one_zero));
}

PORTABLE uint32_t by_sign(const uint32_t codes[2], uint32_t flags) {
    uint32_t positive = codes[0], negative = codes[1];
    return flags & PLACE_NEGATIVE ? negative : positive;
}

PORTABLE uint32_t unclamped_code(struct enclosure_rules r, uint32_t size, uint32_t flags) {
    uint32_t code = size > r.largest ? by_sign(r.overflow, flags) : signed_code(r, size, flags);
    return flags & PLACE_NAN ? r.nan : code;
}

PORTABLE uint32_t wanted_code(struct enclosure_rules r, uint32_t size, uint32_t flags) {
    uint32_t kept = least_of(size, r.greatest) & mask_if(size >= r.least_kept),
             number = signed_code(r, kept, flags) & mask_if(!(flags & PLACE_NEGATIVE * r.zeroes_negatives)),
             past =
                 flags & PLACE_INFINITE ? by_sign(r.want_infinity, flags) : by_sign(r.want_overflow, flags);
    uint32_t code = size > r.largest ? past : number;
    return flags & PLACE_NAN ? r.want_nan : code;
}

// Of a finite code. The second term is the smaller one just for subnormals.
PORTABLE double value_of_code(struct enclosure_rules r, uint64_t code) {
    uint64_t least = (uint64_t)(r.least_exponent + 1023) << 52;
    double normal =
               f64_of(((code & ~(uint64_t)r.sign) << (52 - r.fraction_bits)) + least - (UINT64_C(1) << 52)),
           subnormal = 2 * normal - f64_of(least), size = subnormal < normal ? subnormal : normal;
    return code & r.sign ? -size : size;
}
