// The definition of a quantiser's verdicts: first on a block's scale, and then on each code under that scale.
#pragma once
#include "checks/blocks/blocks.h"

enum {
    QUANTIZE_WRONG_SCALE = FIRST_OWN_CAUSE,
    QUANTIZE_NAN_LOST,
    QUANTIZE_NAN_INVENTED,
    QUANTIZE_ZERO_SIGN,
    QUANTIZE_INPUT_FLUSHED,
    QUANTIZE_TIE,
    QUANTIZE_NEIGHBOUR,
    QUANTIZE_GROSS,
};

struct quantizer {
    const struct check *check;
    struct scaling scaling;
    struct encoding source;
};

struct quantizer quantizer_of(const struct check *check, double tensor_scale);

// The bits of the first of `count` elements with the largest magnitude. A NaN is larger than any number.
uint32_t largest_of(struct encoding source, const void *x, uint64_t start, uint64_t count);

struct scale_verdict {
    struct ruling whole;   // a cause that holds for the block as a whole, such as a lost NaN
    uint32_t missed, near; // a bit for each rule
    uint32_t want[SCALE_RULES];
    bool
        codes_are_free; // they make no difference to what the block stands for, or no contract speaks of them
    double divisor;     // otherwise finite, and perhaps 0
    double largest;
};

struct scale_verdict judge_scale(const struct quantizer *q, uint32_t largest, uint32_t scale);
struct ruling judge_code(const struct quantizer *q, const struct scale_verdict *scale, uint32_t x,
                         uint32_t code);

// The code that is exact for an input, or a NaN's.
uint32_t right_code(const struct quantizer *q, double divisor, uint32_t x);
