#include "checks/screen/quantize_block.h"

enum { SIZE = 0x7fffffff, ONE = 127 << 23 };

static void widen_bf16(const uint16_t *restrict x, size_t count, uint32_t *restrict wide) {
    for (size_t i = 0; i < count; i++)
        wide[i] = (uint32_t)x[i] << 16;
}

// Infinities and NaNs become large numbers, and the screen is not asked about their blocks.
static void widen_f16(const uint16_t *restrict x, size_t count, uint32_t *restrict wide) {
    for (size_t i = 0; i < count; i++) {
        int32_t size = x[i] & 0x7fff;
        uint32_t subnormal = f32_bits((float)size * 0x1p-24f),
                 normal = (uint32_t)(size << 13) + ((127 - 15) << 23);
        wide[i] = (uint32_t)(x[i] & 0x8000) << 16 | (size < 0x400 ? subnormal : normal);
    }
}

PORTABLE void find_largest(const void *x, uint32_t width, size_t blocks, size_t length,
                           uint32_t *restrict largest) {
    for (size_t block = 0; block < blocks; block++) {
        int16_t narrow = 0;
        int32_t wide = 0;
        if (width == 16)
#pragma GCC unroll 1
            for (size_t i = 0; i < length; i++) {
                int16_t size = (int16_t)(((const uint16_t *)x)[block * length + i] & 0x7fff);
                narrow = (int16_t)(size > narrow ? size : narrow);
            }
        else
#pragma GCC unroll 1
            for (size_t i = 0; i < length; i++)
                wide = larger(wide, (int32_t)(((const uint32_t *)x)[block * length + i] & SIZE));
        largest[block] = (uint32_t)(narrow | wide);
    }
}

static bool load(const struct block_format *b, enum packing packing, const uint8_t *bytes,
                 struct block_lanes *lanes) {
    uint32_t blocks = lanes->count / b->length, differences = 0;
    // A constant length makes a block one vector or a few.
    if (b->length == 16)
        find_largest(lanes->x, lanes->source.width, blocks, 16, lanes->largest);
    else if (b->length == 32)
        find_largest(lanes->x, lanes->source.width, blocks, 32, lanes->largest);
    else
        find_largest(lanes->x, lanes->source.width, blocks, b->length, lanes->largest);
    if (packing)
        blocks_unpack(b, packing, bytes, lanes->count, lanes->unpacked);
    lanes->codes = packing ? lanes->unpacked : bytes;
    lanes->is_widened = false;
    for (size_t i = 0; i < blocks; i++)
        differences |= lanes->largest[i] ^ lanes->largest[0];
    return !differences;
}

static bool all_plain(const struct plain_elements *plain, uint32_t start, uint32_t count,
                      const struct block_lanes *lanes) {
    const struct plain_elements p = *plain;
    const int16_t *x = (const int16_t *)lanes->x + start;
    const uint8_t *codes = lanes->codes + start;
    uint16_t wrong = 0;
    for (size_t i = 0; i < count; i++) {
        int16_t size = (int16_t)(x[i] & 0x7fff);
        uint16_t small = x[i] < 0 ? p.small_codes[1] : p.small_codes[0];
        uint16_t largest = x[i] < 0 ? p.largest_codes[1] : p.largest_codes[0];
        uint16_t want = size < (int16_t)p.small_end ? small : UINT16_MAX;
        wrong |= (uint16_t)((size == (int16_t)p.largest ? largest : want) ^ codes[i]);
    }
    return !wrong;
}

static void widen(struct block_lanes *lanes) {
    const uint8_t *restrict codes = lanes->codes;
    uint32_t *restrict wide = lanes->wide_codes;
    if (lanes->source.width == 32)
        memcpy(lanes->wide_x, lanes->x, lanes->count * sizeof *lanes->wide_x);
    else
        (lanes->source.fraction_bits == 7 ? widen_bf16 : widen_f16)(lanes->x, lanes->count, lanes->wide_x);
    for (size_t i = 0, count = lanes->count; i < count; i++)
        wide[i] = codes[i];
    lanes->is_widened = true;
}

// A size whose quotient would be under about 2^-30 is raised to that, which rounds alike and cannot
// underflow. A factor that is no power of two is within 3u of the reciprocal, and the product adds u, for u =
// 2^-24. So a quotient is in doubt if it is within 8u of its size from where the answer changes.
static bool screen(const struct code_rounding *rounding, float factor, uint32_t start, uint32_t count,
                   struct block_lanes *lanes) {
    const struct code_rounding r = *rounding;
    if (!lanes->is_widened)
        widen(lanes);
    const uint32_t *restrict x = lanes->wide_x + start, *restrict codes = lanes->wide_codes + start;
    uint32_t *restrict doubts = lanes->doubts + start;
    uint32_t factor_bits = f32_bits(factor), any = 0, integer = r.is_float ? 0 : UINT32_MAX;
    int32_t least = (int32_t)(ONE + ((127 - 30) << 23) - (int64_t)(factor_bits & SIZE));
    float scale = f32_of(factor_bits & SIZE), margin = factor_bits << 9 ? 0x1p-21f : 0,
          middle = r.is_nearest ? 0 : 0.5f;
    for (size_t i = 0, whole = count / 16 * 16; i < whole; i++) {
        int32_t size = (int32_t)(x[i] & SIZE);
        uint32_t negative = (uint32_t)((int32_t)(x[i] ^ factor_bits) >> 31);
        int32_t product = (int32_t)f32_bits(f32_of((uint32_t)(size ? larger(size, least) : 0)) * scale);
        int32_t quotient = smaller(product, (int32_t)(negative ? r.limits[1] : r.limits[0]));
        uint32_t field = (uint32_t)larger(quotient >> 23, (int32_t)r.lowest_field);
        float steps = f32_of((uint32_t)quotient) * f32_of((254 + r.fraction_bits - field) << 23);
        int32_t below = (int32_t)steps;
        float fraction = steps - (float)below, threshold = negative ? r.thresholds[1] : r.thresholds[0];
        uint32_t if_equal =
            (negative ? r.away_if_equal[1] : r.away_if_equal[0]) | (r.away_if_odd & (uint32_t)below);
        uint32_t away = fraction > threshold ? 1 : fraction == threshold ? if_equal : 0;
        uint32_t magnitude = ((field - r.lowest_field) << r.fraction_bits) + (uint32_t)below + away;
        uint32_t flip = negative & integer;
        uint32_t want = (((magnitude ^ flip) - flip + r.zero_code) & r.all_bits) | (negative & r.sign_bit);
        // To nearest the answer changes at a half, and otherwise at a whole step.
        float distance = __builtin_fabsf(__builtin_fabsf(fraction - 0.5f) - middle);
        distance = fraction < 0.25f && middle > 0 ? fraction : distance;
        doubts[i] = (want ^ codes[i]) | (distance < steps * margin ? 1 : 0);
        any |= doubts[i];
    }
    return any;
}

const struct quantize_loops FOR_ISA(quantize_loops) = {load, all_plain, screen};
