// Block formats as data: a run of small elements that share one scale.
#pragma once
#include "formats/format.h"
#include "formats/real.h"

enum { LONGEST_BLOCK = 128, MOST_CODES = 256 };

// How a block's scale follows from its largest magnitude. formats/block_scale.c defines each.
enum scale_rule {
    SCALE_ANY, // any one of the format's, throughout
    SCALE_FLOOR,
    SCALE_CEIL,
    SCALE_EVEN,
    SCALE_RCEIL,
    SCALE_TOSA,
    SCALE_NEAREST,
    SCALE_CLAMPED,
    SCALE_CLAMPED_RCEIL,
    SCALE_RULES
};

// Where a quotient goes that lies midway between two elements.
enum tie_rule { TIE_USUAL, TIE_EVEN, TIE_AWAY, TIE_ZERO, TIE_UP, TIE_RULES };

// Byte j of a block holds code j; or codes 2j and 2j + 1, in either order; or j, and above it j + length / 2.
enum packing { PACKING_NONE, PACKING_LOW_FIRST, PACKING_HIGH_FIRST, PACKING_HALVES, PACKINGS };

extern const char *const scale_rule_names[SCALE_RULES + 1], *const tie_rule_names[TIE_RULES + 1],
                                                                *const packing_names[PACKINGS + 1];

// An element stands for its own value, times the block's scale, times the tensor's if there is one.
struct block_format {
    struct encoding element, scale;
    const char *scale_name; // of the scale's format
    uint32_t length;
    double target;  // the element that the largest magnitude should become; signed, if that keeps its sign
    uint32_t rules; // a bit for each enum scale_rule that it takes
    enum tie_rule ties;
    double step;       // an integer element's value is (code - zero_code) * step
    int32_t zero_code; // likewise
    double least_amax; // the clamped rules raise a smaller maximum to this, times the tensor's scale
    bool has_tensor_scale;
    bool narrows_last; // elements are divided by the scale in binary32, before that is narrowed
};

const struct format *block_scale_format(const struct block_format *block);

// 2^power, for a normal binary64 number.
static inline double two_to(int32_t power) {
    return f64_of((uint64_t)(1023 + power) << 52);
}

// The same as real_value of real_decode, for up to 32 bits, without a call of the C library.
static inline double narrow_value(struct encoding e, uint64_t bits) {
    struct real x = real_decode(e, bits);
    if (x.class > REAL_FINITE)
        return real_value(x);
    double size = (double)(int64_t)(x.significand >> 32) * two_to(x.exponent - 31);
    return x.negative ? -size : size;
}

// Exact, as is the product of an element, a scale and a binary32 tensor scale.
double block_element_value(const struct block_format *block, uint32_t code);
double block_scale_value(const struct block_format *block, uint32_t code);

static inline uint32_t block_bytes(const struct block_format *block, enum packing packing) {
    return packing ? block->length / 2 : block->length;
}

// Where element i of a block lies among its bytes.
struct code_place {
    uint32_t byte, shift, mask;
};
struct code_place code_place_of(const struct block_format *block, enum packing packing, uint32_t i);

// From a byte for each of a block's codes to its bytes.
void block_pack(const struct block_format *block, enum packing packing, const uint8_t *restrict codes,
                uint8_t *restrict bytes);

// The same the other way, for `count` codes that are whole blocks.
void blocks_unpack(const struct block_format *block, enum packing packing, const uint8_t *restrict bytes,
                   size_t count, uint8_t *restrict codes);

static inline void block_unpack(const struct block_format *block, enum packing packing,
                                const uint8_t *restrict bytes, uint8_t *restrict codes) {
    blocks_unpack(block, packing, bytes, block->length, codes);
}
