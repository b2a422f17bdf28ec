// The screen of a quantiser's codes. It rounds each quotient in binary32, and passes a code that it is sure
// is exact. checks/blocks/quantizer.h judges the others. It is built once for each instruction set.
#pragma once
#include "checks/screen/isa_names.h"
#include "formats/block_format.h"

enum { SCREENED_AT_ONCE = 1024 }; // a whole number of any format's blocks

// Some blocks of a case, with each element in a lane. The source is bf16, f16 or f32.
struct block_lanes {
    _Alignas(64) uint32_t wide_x[SCREENED_AT_ONCE]; // as binary32
    uint32_t wide_codes[SCREENED_AT_ONCE];
    uint32_t doubts[SCREENED_AT_ONCE];
    uint8_t unpacked[SCREENED_AT_ONCE];
    uint32_t largest[SCREENED_AT_ONCE / 16]; // each block's magnitude, in the source's own bits

    struct encoding source;
    const void *x;
    const uint8_t *codes;
    uint32_t count;
    bool is_widened;
};

// Most of a walk from a 16-bit format is elements that are too small to show, beside a block's largest. Pairs
// of codes are for a positive element and a negative one.
struct plain_elements {
    uint16_t small_end, largest; // magnitudes; those below the first are small
    uint16_t small_codes[2], largest_codes[2];
};

// How a quotient becomes a code. Pairs are for a positive quotient and a negative one.
struct code_rounding {
    uint32_t fraction_bits, lowest_field; // the second is that of the least normal element, in binary32
    uint32_t limits[2];                   // as the bits of binary32
    float thresholds[2];                  // a greater fraction of a step rounds away from zero
    uint32_t away_if_equal[2], away_if_odd;
    bool is_nearest, is_float;
    uint32_t sign_bit, zero_code, all_bits;
};

struct quantize_loops {
    // Given `source`, `x` and `count`, which is whole blocks, sets `codes` and `largest`. Says if those of
    // all blocks are the same.
    bool (*load)(const struct block_format *block, enum packing packing, const uint8_t *bytes,
                 struct block_lanes *lanes);
    // The quick half: whether every element from `start` on is plain, and has its code.
    bool (*all_plain)(const struct plain_elements *plain, uint32_t start, uint32_t count,
                      const struct block_lanes *lanes);
    // Sets the doubts of finite elements from `start` on, and says if there are any. `factor` is from
    // screen_factor.
    bool (*screen)(const struct code_rounding *rounding, float factor, uint32_t start, uint32_t count,
                   struct block_lanes *lanes);
};

extern const struct quantize_loops quantize_loops_plain, quantize_loops_avx2, quantize_loops_avx512;
